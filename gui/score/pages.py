"""The open piece's pages in one column, in page units: what is where, and painting it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from math import inf

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.engraving.system import MARGIN, PAGE_WIDTH, System
from gui.pages.header_footer import paint_foot, title_blocks
from gui.pages.layout import A4_HEIGHT, TOP, Placed, paginate, paint_placed
from gui.pages.music import SystemBlock, music_blocks
from gui.pages.printed import PrintedPage, is_printed, picture_on_screen, printed_pages
from gui.pages.tiles import tiled_ink
from gui.state.sheet import Look, Sheet

GAP = 36.0
PITCH = A4_HEIGHT + GAP
_NEAR_HEAD = 20.0


class Pages:
    def __init__(self, systems: Sequence[System], sheet: Sheet) -> None:
        self._has_feet = sheet.look is Look.FULL and not is_printed(systems)
        self._placed, heights = _lay_out(systems, sheet) if systems else ([], [])
        *tops, self.height = accumulate((height + GAP for height in heights), initial=GAP)
        self._papers = [
            QRectF(0, top, PAGE_WIDTH, height) for top, height in zip(tops, heights, strict=True)
        ]
        # Each system with the corner that it paints from.
        self.rows: list[tuple[SystemBlock, QPointF]] = []
        for placed in self._placed:
            top = tops[placed.page] + placed.top
            if isinstance(placed.block, SystemBlock):
                self.rows.append((placed.block, QPointF(MARGIN, top)))
            elif isinstance(placed.block, PrintedPage):
                self.rows += [(row, QPointF(MARGIN, top + y)) for row, y in placed.block.rows]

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
        for page, paper in enumerate(self._papers):
            if paper.top() - GAP <= area.bottom() and area.top() <= paper.bottom() + GAP:
                painter.fillRect(paper.adjusted(-3, -1, 3, 6), QColor(0, 0, 0, 28))
                painter.fillRect(paper, Qt.GlobalColor.white)
                if self._has_feet and paper.bottom() - 120 < area.bottom():
                    paint_foot(painter, sheet, page, paper.bottom())
        for placed in self._placed:
            page_top = self._papers[placed.page].top()
            if area.top() - placed.block.height <= page_top + placed.top <= area.bottom():
                paint_placed(painter, placed, sheet, page_top)


def _lay_out(systems: Sequence[System], sheet: Sheet) -> tuple[list[Placed], list[float]]:
    """The blocks, and the height of each page."""
    if is_printed(systems):
        pages = list(printed_pages(systems, sheet, picture_on_screen))
        return [Placed(each, n, 0) for n, each in enumerate(pages)], [each.height for each in pages]
    music = music_blocks(systems, sheet, A4_HEIGHT, tiled_ink)
    if sheet.look is not Look.FULL:  # one long page, with no title
        placed = [replace(each, top=each.top - TOP) for each in paginate(music, inf)]
        return placed, [sum(each.block.height for each in placed)]
    placed = paginate(chain(title_blocks(sheet), music), A4_HEIGHT)
    return placed, [A4_HEIGHT] * (placed[-1].page + 1)
