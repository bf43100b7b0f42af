"""Reads each system before it is handed out, and puts right what a pianist would misread.

A head on the wrong line is moved, and a missing accidental is added. A system that would still be
misread is drawn again in our own notation.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from core.engraving.check import PageCheck
from core.engraving.galleys import Typesetter, names_in
from core.engraving.misreading import Fault, Misreading
from core.engraving.sight_reading import sight_read
from core.engraving.svg import Names, to_system
from core.engraving.svg_tree import Page
from core.engraving.system import EngravingRequest, PageDisagrees, Style, System
from core.model.score import Score

_ROUNDS = 4  # moving a head can call for an accidental, and one accidental for another


@dataclass(frozen=True)
class _Proof:
    system: System
    bars: range  # the positions of those that it should show
    measures: list[str]  # their ids
    misreadings: list[Misreading]

    @property
    def wrong_pitches(self) -> list[Misreading]:
        return [each for each in self.misreadings if each.fault in (Fault.PLACE, Fault.ACCIDENTAL)]

    @property
    def needs_redrawing(self) -> bool:
        """Our notation has the pianist's notes alone, so it cannot help with a singer's."""
        return bool(self.bars) and any(each.is_played for each in self.misreadings)


def proofread(
    typesetter: Typesetter,
    request: EngravingRequest,
    score: Score,
    on_drawn: Callable[[System], object] = lambda _: None,
) -> Iterator[System]:
    """The systems in order. From the first that needs mending, all wait until the last is drawn.

    `on_drawn` is shown each system at once. Raises PageDisagrees if most would be misread.
    """
    reader, proofs, sent = _Reader(request, score), list[_Proof](), 0
    for proof in reader.first_proofs(typesetter):
        on_drawn(proof.system)
        if sent == len(proofs) and not (proof.wrong_pitches or proof.needs_redrawing):
            sent += 1
            yield proof.system
        proofs.append(proof)
    excerpts = groupby(proofs, key=lambda proof: proof.system.excerpt)
    proofs = [each for _, lines in excerpts for each in reader.corrected(typesetter, list(lines))]
    if 2 * sum(proof.needs_redrawing for proof in proofs) > len(proofs) and not request.excerpts:
        raise PageDisagrees(f"{request.source.path.name} could not be drawn.")
    for proof in proofs[sent:]:
        system = proof.system
        if proof.needs_redrawing:
            redrawn = typesetter.redrawn(score, proof.bars)
            system = replace(redrawn, index=system.index, excerpt=system.excerpt)
        yield system


class _Reader:
    _check: PageCheck  # from the first galley on

    def __init__(self, request: EngravingRequest, score: Score) -> None:
        self._request, self._score = request, score
        self._names: Names = names_in(request.source)

    def first_proofs(self, typesetter: Typesetter) -> Iterator[_Proof]:
        for excerpt, galleys in groupby(typesetter.galleys(), key=lambda galley: galley.excerpt):
            for index, galley in enumerate(galleys):
                if (excerpt, index) == (0, 0):
                    self._check = PageCheck(self._score, self._score.notes, galley.transposing)
                if index == 0:
                    due = self._bars_of(excerpt)
                page = Page(galley.svg)
                stop = due.stop if galley.is_last else min(self._bar_after(page), due.stop)
                yield self._proof(page, range(due.start, stop), index, excerpt)
                due = range(max(stop, due.start), due.stop)

    def corrected(self, typesetter: Typesetter, lines: list[_Proof]) -> list[_Proof]:
        """The lines of one excerpt, with their wrong pitches put right as far as they can be."""
        excerpt = lines[0].system.excerpt
        for _ in range(_ROUNDS):
            if stale := [index for index, line in enumerate(lines) if line.wrong_pitches]:
                wrong = [each for line in lines for each in line.wrong_pitches]
                again = typesetter.corrected(
                    wrong, [lines[index].measures for index in stale], excerpt
                )
                for index, svg in zip(stale, again, strict=True):
                    lines[index] = self._proof(Page(svg), lines[index].bars, index, excerpt)
        return lines

    def _bars_of(self, excerpt: int) -> range:
        if not self._request.excerpts:
            return range(len(self._score.bars))
        first, last = map(self._check.position, self._request.excerpts[excerpt])
        return range(first, last + (excerpt not in self._request.landings))

    def _bar_after(self, page: Page) -> int:
        drawn = (self._names.bar(measure.get("id", "")) for measure in page.measures)
        return max((self._check.position(bar) + 1 for bar in drawn if bar is not None), default=0)

    def _proof(self, page: Page, due: range, index: int, excerpt: int) -> _Proof:
        misreadings = self._check.misreadings(sight_read(page, self._names), due)
        ids = [measure.get("id", "") for measure in page.measures] or [""]
        system = replace(to_system(page, self._names, Style.WRITTEN), index=index, excerpt=excerpt)
        return _Proof(system, due, ids, misreadings)
