"""The practice sheet: each passage by itself, with its reason and a tempo ladder to tick off."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from core.engraving.system import SYSTEM_WIDTH, System
from core.remedies.drills import Drill
from gui.common.theme import INK, QUIET
from gui.common.widgets import capitalised
from gui.pages import phrases
from gui.pages.layout import Block, paragraph
from gui.pages.music import music_blocks
from gui.pages.text import font, write
from gui.state.sheet import Sheet


def drill_name(sheet: Sheet, number: int, drill: Drill) -> str:
    bars = phrases.bars_name(sheet.analysis, drill.first, drill.last)
    return f"{number + 1}. {bars} · level {drill.level:.1f}"


def drill_blocks(
    sheet: Sheet, name: str, drill: Drill, systems: Sequence[System], page_height: float
) -> Iterator[Block]:
    yield from paragraph(name, font(34, bold=True), space_above=46, keep_with_previous=False)
    if drill.reason:
        yield from paragraph(f"{capitalised(drill.reason)}.", font(27), space_above=2)
    for block in music_blocks(systems, sheet, page_height):
        block.keep_with_previous = True
        yield block
    yield _Ladder(drill)


class _Ladder(Block):
    height = 96.0
    keep_with_previous = True

    def __init__(self, drill: Drill) -> None:
        self._rungs = drill.ladder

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
