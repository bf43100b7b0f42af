"""Reads each system before it is handed out, and puts right what a pianist would misread.

A head on the wrong line is moved, and a missing accidental is added. A system that would still be
misread is drawn again in our own notation.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml import etree

from core.engraving.check import Fault, Misreading, PageCheck
from core.engraving.layout import Layout
from core.engraving.mei import ID, MEI, transposing_staves, written_step
from core.engraving.sight_reading import sight_read
from core.engraving.svg import Names, to_system
from core.engraving.svg_tree import Page
from core.engraving.system import EngravingRequest, PageDisagrees, Style, System
from core.notation.timeline import LETTERS
from core.readers.read import read_source
from core.support.markup import Element

_ROUNDS = 4  # moving a head can call for an accidental, and one accidental for another
_SIGNS = {-3: "tf", -2: "ff", -1: "f", 0: "n", 1: "s", 2: "x", 3: "ts"}


@dataclass(frozen=True)
class Proof:
    system: System
    bars: range  # the positions of those that it should show
    opening: str  # the id of its first measure
    closing: str  # and of its last
    misreadings: list[Misreading]

    @property
    def wrong_pitches(self) -> list[Misreading]:
        return [each for each in self.misreadings if each.fault in (Fault.PLACE, Fault.ACCIDENTAL)]


def proofread(layout: Layout, mei: Element, request: EngravingRequest) -> Iterator[System]:
    """`layout` has been loaded with `mei`."""
    score = read_source(request.source, request.overrides)
    check = PageCheck(score, score.notes, transposing_staves(mei))
    for excerpt in layout.each_excerpt():
        due = range(len(score.bars))
        if request.excerpts:
            first, last = map(check.position, request.excerpts[excerpt])
            due = range(first, last + 1)
        redrawn = 0
        for index, proof in enumerate(corrected_proofs(layout, mei, check, due)):
            system = proof.system
            # Our notation has the pianist's notes alone, so it cannot help with a singer's.
            if proof.bars and any(each.is_played for each in proof.misreadings):
                redrawn += 1
                if 2 * redrawn > len(layout) and not request.excerpts:
                    raise PageDisagrees(f"{request.source.path.name} could not be drawn.")
                from core.engraving.own_notation import redrawn_line

                system = redrawn_line(score, proof.bars, request)
            yield replace(system, index=index, excerpt=excerpt)


def _proofs(layout: Layout, check: PageCheck, due: range) -> Iterator[Proof]:
    """Of each system as it stands. `due` are the positions of the bars that the layout holds."""
    for index in range(len(layout)):
        page, stop = layout.page(index), due.stop
        if index < len(layout) - 1:
            drawn = (layout.names.bar(measure.get("id", "")) for measure in page.measures)
            stop = max((check.position(bar) + 1 for bar in drawn if bar is not None), default=0)
        yield _proof(page, layout.names, check, range(due.start, stop))
        due = range(max(stop, due.start), due.stop)


def corrected_proofs(layout: Layout, mei: Element, check: PageCheck, due: range) -> Iterator[Proof]:
    """Corrections mean loading the whole piece again, so from the first of them all must wait."""
    lines: list[Proof] = []
    sent = 0
    for proof in _proofs(layout, check, due):
        if sent == len(lines) and not proof.wrong_pitches:
            sent += 1
            yield proof
        lines.append(proof)
    for _ in range(_ROUNDS):
        if stale := [index for index, line in enumerate(lines) if line.wrong_pitches]:
            _correct(mei, layout.names, [each for line in lines for each in line.wrong_pitches])
            again = layout.with_breaks(mei, [line.opening for line in lines], lines[-1].closing)
            for index in stale:
                page = again.page_with(lines[index].opening)
                lines[index] = _proof(page, layout.names, check, lines[index].bars)
    yield from lines[sent:]


def _proof(page: Page, names: Names, check: PageCheck, due: range) -> Proof:
    misreadings = check.misreadings(sight_read(page, names), due)
    ids = [measure.get("id", "") for measure in page.measures] or [""]
    return Proof(to_system(page, names, Style.WRITTEN), due, ids[0], ids[-1], misreadings)


def _correct(mei: Element, names: Names, wrong: list[Misreading]) -> None:
    notes = {names.note(note.get(ID, "")): note for note in mei.iter(f"{MEI}note")}
    signed: dict[tuple[int, int, int], int] = {}
    for each in wrong:
        note, place = notes[each.written_id], (each.bar, each.staff, each.step)
        if each.fault is Fault.PLACE:
            _move(note, -each.steps_too_high)
        elif signed.get(place) != each.alteration and each.alteration in _SIGNS:
            signed[place] = each.alteration  # it serves the bar's later notes too
            etree.strip_elements(note, f"{MEI}accid")
            etree.strip_attributes(note, "accid", "accid.ges")
            etree.SubElement(note, f"{MEI}accid", accid=_SIGNS[each.alteration])


def _move(note: Element, steps: int) -> None:
    if (place := note.get("loc")) is not None:
        note.set("loc", str(int(place) + steps))
    octave, letter = divmod(written_step(note) + steps, 7)
    note.set("oct", str(octave))
    note.set("pname", LETTERS[letter].lower())
