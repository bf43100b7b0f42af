"""A file's own notation in Verovio. It runs in the engraver's process, and checks nothing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from lxml import etree

from core.engraving import kern, musicxml
from core.engraving.clutter import remove_clutter
from core.engraving.cuts import Cutter
from core.engraving.fingers import add_fingers
from core.engraving.galleys import Galley, names_in
from core.engraving.layers import NoteTimes, mend_layers
from core.engraving.layout import Layout
from core.engraving.mei import ID, MEI, transposing_staves, written_step
from core.engraving.misreading import Fault, Misreading
from core.engraving.octave_lines import extend_octave_lines
from core.engraving.svg import Names
from core.engraving.system import EngravingRequest, System
from core.notation.timeline import LETTERS
from core.readers.formats import Format
from core.readers.kern.lines import kern_lines
from core.readers.musicxml.tree import musicxml_root
from core.readers.source import Source, naming
from core.support.markup import Element

if TYPE_CHECKING:
    from core.model.score import Score

Music = list[str] | Element  # kern's lines, or MusicXML's tree

_SIGNS = {-3: "tf", -2: "ff", -1: "f", 0: "n", 1: "s", 2: "x", 3: "ts"}


def parsed(source: Source) -> Music:
    content = source.content
    with naming(source.path):
        if content.format is Format.KERN:
            return kern_lines(content.data)
        root = musicxml_root(content.data)
    musicxml.label(root)
    return root


class VerovioTypesetter:
    """A `Typesetter`. It mends the music as it is made, and can then be laid out once."""

    def __init__(self, source: Source, music: Music) -> None:
        self._request = EngravingRequest(source)
        self.layout = layout = Layout(self._request, names_in(source))
        times: NoteTimes = {}
        if isinstance(music, list):
            self._mei = layout.to_mei(kern.repaired(music), "humdrum")
        else:
            times = musicxml.repair(music)
            self._mei = layout.to_mei(etree.tostring(music, encoding="unicode"), "musicxml")
        mend_layers(self._mei, times)
        extend_octave_lines(self._mei)
        remove_clutter(self._mei)

    def lay_out(self, request: EngravingRequest) -> None:
        """Excerpts wait until they are drawn."""
        self._request = request
        self.layout.aim_at(request)
        add_fingers(self._mei, request.fingers, self.layout.names)
        if not request.excerpts:
            self.layout.load(self._mei)

    def galleys(self) -> Iterator[Galley]:
        layout, transposing = self.layout, transposing_staves(self._mei)
        for excerpt in layout.each_excerpt(self._cutter) if self._request.excerpts else [0]:
            for index in range(len(layout)):
                yield Galley(layout.page(index), excerpt, index == len(layout) - 1, transposing)

    def corrected(
        self, wrong: list[Misreading], lines: list[list[str]], excerpt: int
    ) -> Iterator[str]:
        _correct(self._mei, self.layout.names, wrong)
        mei = self._cutter.cut(set(chain(*lines)), self.layout.landings.get(excerpt, ""))
        self.layout.load_lines(mei, lines)
        for line in lines:
            yield self.layout.page_with(line[0])

    def redrawn(self, score: Score, bars: range) -> System:
        from core.engraving.own_notation import redrawn_line

        return redrawn_line(score, bars, self._request)

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self._mei)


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
