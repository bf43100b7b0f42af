"""The practice sheet: each passage by itself, with its reason, its steps and a tempo ladder."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from core.difficulty.passages import Kind
from core.engraving.batch import BatchEngraver
from core.engraving.system import SYSTEM_WIDTH, EngravingRequest
from core.model.bar_range import BarRange
from core.remedies.advice.adviser import Adviser
from core.remedies.marked_passages import describe_bars, landing, sheet_passages
from core.remedies.tempo_ladder import Rung, tempo_ladder
from core.support.errors import HardbarsError
from core.support.text import capitalised
from gui.common.theme import INK, QUIET
from gui.pages import phrases
from gui.pages.layout import Block, OnSheet, paragraph
from gui.pages.music import SystemBlock, music_blocks
from gui.pages.text import font, write
from gui.pdf.alternatives import alternatives
from gui.pdf.excerpts import engrave_excerpts, fingering_of
from gui.pdf.options import PrintOptions
from gui.state.sheet import Look, Sheet

_EXERCISE = Sheet(look=Look.PLAIN)


class PracticeSheet:
    def __init__(
        self, sheet: Sheet, options: PrintOptions, engraver: BatchEngraver, page_height: float
    ) -> None:
        analysis = sheet.analysis
        self._passages = sheet_passages(analysis, sheet.annotations)
        if options.ranges:
            found = {passage.bars: passage for passage in self._passages}
            chosen = (
                found.get(bars) or describe_bars(analysis, bars, Kind.COMMENTED)
                for bars in options.ranges
            )
            self._passages = tuple(filter(None, chosen))
        if not self._passages:
            raise HardbarsError("Those bars have no notes to practise.")
        ranges = [passage.bars for passage in self._passages]
        self._landings = [landing(analysis.score, bars) for bars in ranges]
        engraved = [
            BarRange(bars.first, end.bar) if end else bars
            for bars, end in zip(ranges, self._landings, strict=True)
        ]
        fingering = fingering_of(sheet)
        landings = frozenset(number for number, end in enumerate(self._landings) if end)
        adviser = Adviser(analysis, sheet.player, fingering)
        self._steps = [adviser.steps(passage) for passage in self._passages]
        exercises = {
            step.exercise.source: EngravingRequest(step.exercise.source, large=options.large)
            for steps in self._steps
            for step in steps
            if step.exercise
        }
        with engraver.aside(list(exercises.values())):
            self._ladders = [tempo_ladder(analysis, bars, sheet.player.level) for bars in ranges]
            self._music = engrave_excerpts(sheet, engraved, options, engraver, fingering, landings)
            self._easier = alternatives(sheet, ranges, options, engraver)
        self.sheet, self._page_height = self._music.sheet, page_height
        self._exercises = {
            source: engraver.engrave(each).systems for source, each in exercises.items()
        }

    def entries(self) -> Iterator[tuple[str, list[Block]]]:
        """The name and the blocks of each passage."""
        for number, passage in enumerate(self._passages):
            bars = capitalised(passage.name(self.sheet.analysis.score.bars))
            name = f"{number + 1}. {bars} · level {passage.level:.1f}"
            yield name, [*self._passage(number, name), *self._work(number)]

    def _passage(self, number: int, name: str) -> Iterator[Block]:
        yield from paragraph(name, font(34, bold=True), space_above=46, keep_with_previous=False)
        yield from paragraph(phrases.passage_text(self._passages[number]), font(27), space_above=2)
        end, systems = self._landings[number], self._music.numbered(number)
        if end and len(systems) > 1 and len(systems[-1].boxes) == 1:
            systems.pop()  # one chord is not worth a line, and the steps name it
        for block in music_blocks(systems, self.sheet, self._page_height):
            block.keep_with_previous = True
            if end and isinstance(block, SystemBlock) and not block.system.is_engraved:
                block.end_at(self.sheet.analysis.score.written_ids(end.notes))
            yield block

    def _work(self, number: int) -> Iterator[Block]:
        bars = self._passages[number].bars
        if easier := self._easier.get(bars):
            easier[0].keep_with_previous = False
            yield from easier
        for letter, step in zip(ascii_lowercase, self._steps[number], strict=False):
            text = f"{letter})  {step.text}"
            yield from paragraph(text, font(27), space_above=14, keep_with_previous=False)
            for system in self._exercises[step.exercise.source] if step.exercise else ():
                yield OnSheet(SystemBlock(system, _EXERCISE, self._page_height), _EXERCISE)
        yield _Ladder(self._ladders[number])


class _Ladder(Block):
    height = 96.0
    keep_with_previous = True

    def __init__(self, rungs: Sequence[Rung]) -> None:
        self._rungs = rungs

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        for number, rung in enumerate(self._rungs):
            x = SYSTEM_WIDTH * number / len(self._rungs)
            painter.setPen(QPen(INK, 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(x + 2, 32, 38, 38), 5, 5)
            percent, level = f"{rung.tempo:.0%}", f"level {rung.level:.1f}"
            above, below = (
                (rung.metronome, f"{percent} · {level}") if rung.metronome else (percent, level)
            )
            write(painter, x + 52, 47, above, font(23))
            write(painter, x + 52, 76, below, font(21), QUIET)
