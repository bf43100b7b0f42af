"""The open piece's pages in one column, in page units: what is where, and painting it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import inf

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.engraving.system import System
from gui.pages.header_footer import paint_foot, title_blocks
from gui.pages.layout import A4_HEIGHT, MARGIN, PAGE_WIDTH, TOP, Placed, paginate, paint_placed
from gui.pages.music import SystemBlock, music_blocks
from gui.pages.tiles import tiled_ink
from gui.state.sheet import Look, Sheet

GAP = 36.0
PITCH = A4_HEIGHT + GAP
_NEAR_HEAD = 20.0


class Pages:
    def __init__(self, systems: Sequence[System], sheet: Sheet) -> None:
        music = music_blocks(systems, sheet, A4_HEIGHT, tiled_ink)
        self._is_strip = sheet.look is not Look.FULL  # one long page, with no title or foot
        blocks = music if self._is_strip else chain(title_blocks(sheet), music)
        self._placed = paginate(blocks, inf if self._is_strip else A4_HEIGHT) if systems else []
        if self._is_strip:
            self._placed = [replace(placed, top=placed.top - TOP) for placed in self._placed]
        self._count = self._placed[-1].page + 1 if systems else 0
        self._page_height = (
            sum(p.block.height for p in self._placed) if self._is_strip else A4_HEIGHT
        )
        self.height = self._count * (self._page_height + GAP) + GAP
        # Each system with the corner that it paints from.
        self.rows = [
            (placed.block, QPointF(MARGIN, _top(placed)))
            for placed in self._placed
            if isinstance(placed.block, SystemBlock)
        ]

    def rows_in(self, area: QRectF) -> Iterator[tuple[SystemBlock, QPointF]]:
        for block, corner in self.rows:
            if corner.y() <= area.bottom() and area.top() <= corner.y() + block.height:
                yield block, corner

    def row_of(self, bar: int) -> int | None:
        row = bisect_right(self.rows, bar, key=lambda row: row[0].bars.start) - 1
        return row if row >= 0 and bar in self.rows[row][0].bars else None

    def bar_area(self, bar: int) -> QRectF | None:
        if (row := self.row_of(bar)) is None:
            return None
        block, corner = self.rows[row]
        area = block.span(bar, bar)
        return None if area.isNull() else area.translated(corner)

    def bar_at(self, point: QPointF) -> int | None:
        for block, corner in self.rows_in(QRectF(point, point)):
            for box, bars in block.boxes:
                if bars and block.column(box).contains(point - corner):
                    return bars.start
        return None

    def note_at(self, point: QPointF) -> int | None:
        """The `written_id` of the note whose head is under the point."""
        heads = [
            ((centre + corner - point).manhattanLength(), written_id)
            for block, corner in self.rows_in(QRectF(point, point))
            for written_id, centre in block.every_head()
        ]
        distance, written_id = min(heads, default=(_NEAR_HEAD, None))
        return written_id if distance < _NEAR_HEAD else None

    def bar_beside(self, bar: int, rows_down: int) -> int:
        """The bar straight above or below."""
        row, area = self.row_of(bar), self.bar_area(bar)
        if row is None or area is None or not 0 <= row + rows_down < len(self.rows):
            return bar
        block, corner = self.rows[row + rows_down]
        x = area.center().x() - corner.x()
        distances = ((abs(block.column(box).center().x() - x), b.start) for box, b in block.boxes)
        return min(distances, default=(0, bar))[1]

    def paint(self, painter: QPainter, area: QRectF, sheet: Sheet) -> None:
        last = min(int(area.bottom() // PITCH), self._count - 1)
        for page in range(0 if self._is_strip else max(int(area.top() // PITCH), 0), last + 1):
            paper = QRectF(0, GAP + page * PITCH, PAGE_WIDTH, self._page_height)
            painter.fillRect(paper.adjusted(-3, -1, 3, 6), QColor(0, 0, 0, 28))
            painter.fillRect(paper, Qt.GlobalColor.white)
            if paper.bottom() - 120 < area.bottom() and not self._is_strip:
                paint_foot(painter, sheet, page, paper.bottom())
        for placed in self._placed:
            if area.top() - placed.block.height <= _top(placed) <= area.bottom():
                paint_placed(painter, placed, sheet, GAP + placed.page * PITCH)


def _top(placed: Placed) -> float:
    return GAP + placed.page * PITCH + placed.top
