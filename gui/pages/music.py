"""A system on the page: its heat, bar levels, passage brackets and ringed notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from core.engraving.geometry import BarBox, NoteHead
from core.engraving.system import MARGIN, PAGE_WIDTH, SYSTEM_WIDTH, PageInk, System
from gui.common.theme import QUIET
from gui.pages.brackets import LABEL_SIZE, bracket_colour, brackets_over
from gui.pages.fingers import paint_fingers
from gui.pages.heat import LEVEL_SIZE, ground, hatch, level_pen
from gui.pages.ink import vector_ink
from gui.pages.layout import Block, room
from gui.pages.remarks import RemarkRow, remark_rows
from gui.pages.rings import paint_ring
from gui.pages.text import font, width_of, write
from gui.state.sheet import Look, Sheet

if TYPE_CHECKING:
    from core.model.score import Hand

Ink = Callable[[QPainter, System], None]

_LANE = 57.0  # above the heat, for passage brackets and their reasons
_LEVELS = 30.0
_AIR = 8.0  # between the levels and the music, whose top row may be fingers or chord symbols
_STAFF_PADDING = 26.0
_HEAD = 18.0  # about a note head's width


def music_blocks(
    systems: Iterable[System], sheet: Sheet, page_height: float, ink: Ink = vector_ink
) -> Iterator[Block]:
    for system in systems:
        block = SystemBlock(system.in_grey() if sheet.grey else system, sheet, page_height, ink)
        yield block
        yield from remarks_under(block, sheet)


def remarks_under(block: SystemBlock, sheet: Sheet) -> Iterator[RemarkRow]:
    remarks = (each for each in sheet.annotations if not each.is_only_rings)
    spans = [
        (each, block.span(*each.bars)) for each in remarks if block.holds(each.first, each.last)
    ]
    # An excerpt can open in the middle of a commented range.
    new_from_bar = block.bars.start if block.system.index else 0
    return remark_rows(spans, new_from_bar, is_tight=isinstance(block.system.ink, PageInk))


class SystemBlock(Block):
    def __init__(
        self, system: System, sheet: Sheet, page_height: float, ink: Ink = vector_ink
    ) -> None:
        self.system = system
        self._ink = ink
        self._end: float | None = None
        self._top = (
            _LANE if sheet.has_brackets else 4 - _LEVELS if sheet.look is Look.PLAIN else 16.0
        )
        by_hand = sheet.shading is not None and sheet.shading.is_by_hand
        self._foot = _LEVELS if sheet.bands and by_hand else 0.0  # the left hand's band
        around = self.music_top + self._foot
        # A full score's system can be taller than the page.
        self._scale = min(1.0, (room(page_height) - around) / system.height)
        self.height = around + system.height * self._scale
        self.boxes = [(box, sheet.bars_in(box)) for box in system.boxes]
        self.bars = (
            range(self.boxes[0][1].start, self.boxes[-1][1].stop) if self.boxes else range(0)
        )

    @property
    def music_top(self) -> float:
        return self._top + _LEVELS + _AIR

    def column(self, box: BarBox) -> QRectF:
        """A bar from its level down to the foot of the system."""
        left, right = box.left * self._scale, box.right * self._scale
        return QRectF(left, self._top, right - left, self.height - self._top)

    def holds(self, first: int, last: int) -> bool:
        return self.bars.start <= last and first < self.bars.stop

    def span(self, first: int, last: int) -> QRectF:
        """The part of a range of bars that this system holds; null if none."""
        area = QRectF()
        for box, bars in self.boxes:
            if bars.start <= last and first < bars.stop:
                area = area.united(self.column(box))
        return area

    def heads(self, written_ids: frozenset[int]) -> Iterator[QPointF]:
        for box in self.system.boxes:
            yield from (self._point(head) for head in box.heads if head.written_id in written_ids)

    def every_head(self) -> Iterator[tuple[int, QPointF]]:
        for box in self.system.boxes:
            yield from ((head.written_id, self._point(head)) for head in box.heads)

    def end_at(self, written_ids: frozenset[int]) -> None:
        """Paint nothing after these notes, if they are here."""
        if last := max((point.x() for point in self.heads(written_ids)), default=None):
            later = (
                point.x() - _HEAD for _, point in self.every_head() if point.x() > last + _HEAD
            )
            self._end = min([last + 3 * _HEAD, *later])

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        if self._end:
            painter.setClipRect(QRectF(-MARGIN, 0, MARGIN + self._end, self.height))
        if sheet.has_heat and self.bars:
            if sheet.shading and not sheet.shading.view.is_off:
                self._paint_heat(painter, sheet)
            self.paint_rings(painter, sheet)
            if sheet.has_brackets:
                self._paint_passages(painter, sheet)
            if not isinstance(self.system.ink, PageInk):  # whose margin may hold its own
                box = self.system.boxes[0]  # the number stands clear of its bracket
                self.paint_bar_number(
                    painter, box.left * self._scale - 9, self._y(box.staves[0].top) - 20, sheet
                )
        painter.translate(0, self.music_top)
        painter.scale(self._scale, self._scale)
        paint_fingers(painter, self.system, sheet)
        self._ink(painter, self.system)

    @property
    def _space(self) -> float:
        """Between two lines of a staff."""
        return self.system.staff_space * self._scale

    def _point(self, head: NoteHead) -> QPointF:
        return QPointF(head.x * self._scale, self._y(head.y))

    def _y(self, system_y: float) -> float:
        return self.music_top + system_y * self._scale

    def _paint_heat(self, painter: QPainter, sheet: Sheet) -> None:
        assert sheet.shading is not None
        band = QRectF(-MARGIN, self._top, PAGE_WIDTH, _LEVELS)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # no seams between bars
        for box, bars in self.boxes:
            for area, hand in self.heat_areas(box, bars.start, sheet):
                colour = sheet.shading.colour(bars.start, hand)
                if not sheet.bands:
                    painter.fillRect(area, ground(colour))
                painter.fillRect(area if sheet.bands else area & band, colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        for box, bars in self.boxes:
            area, label = self.column(box), sheet.shading.label(bars.start)
            if bars.start in sheet.analysis.score.doubts:
                hatch(painter, QRectF(area.x(), area.y(), area.width(), _LEVELS))
            right = min(area.right(), self._end or area.right())
            if width_of(label, font(LEVEL_SIZE)) < right - area.left() - 9:
                write(
                    painter,
                    area.left() + 9,
                    self._top + 22,
                    label,
                    font(LEVEL_SIZE),
                    level_pen(sheet),
                )

    def heat_areas(
        self, box: BarBox, bar: int, sheet: Sheet
    ) -> Iterator[tuple[QRectF, Hand | None]]:
        assert sheet.shading is not None
        area = self.column(box)
        if sheet.bands:
            upper, lower = sheet.shading.hands_on(bar, (0, 1))
            yield QRectF(area.x(), area.top(), area.width(), _LEVELS), upper
            yield QRectF(area.x(), area.bottom() - self._foot, area.width(), self._foot), lower
            return
        staves = sheet.played_staves(box, self.system.style)
        edges = [
            area.top() if staves[0] == box.staves[0] else self._y(staves[0].top - _STAFF_PADDING),
            *(self._y((above.bottom + below.top) / 2) for above, below in pairwise(staves)),
            area.bottom()
            if staves[-1] == box.staves[-1]
            else self._y(staves[-1].bottom + _STAFF_PADDING),
        ]
        hands = sheet.shading.hands_on(bar, [staff.number for staff in staves])
        for (top, bottom), hand in zip(pairwise(edges), hands, strict=True):
            yield QRectF(area.x(), top, area.width(), bottom - top), hand

    def paint_bar_number(
        self, painter: QPainter, right: float, baseline: float, sheet: Sheet
    ) -> None:
        number = str(sheet.analysis.score.bars.label[self.bars.start])[:5]
        write(painter, right, baseline, number, font(28, italic=True, serif=True), QUIET, align=1.0)

    def paint_rings(self, painter: QPainter, sheet: Sheet) -> None:
        for remark in sheet.annotations:
            if remark.notes and self.holds(remark.first, remark.last):
                for centre in self.heads(frozenset(remark.notes)):
                    paint_ring(painter, remark.kind, centre, self._space, sheet)

    def _paint_passages(self, painter: QPainter, sheet: Sheet) -> None:
        y, face, limit = self._top - 7, font(LABEL_SIZE), SYSTEM_WIDTH
        here = brackets_over(self.bars, sheet)
        for turn, bracket in reversed(list(enumerate(here))):
            span, labels = self.span(*bracket.bars), bracket.labels
            bracket.paint_line(painter, span, y, self.bars, sheet)
            if bracket.bars.first in self.bars:
                # A label near the right edge slides left, as far as its neighbour allows.
                floor = self._midway(here[turn - 1].bars.last, span.left()) if turn else 0.0
                text = next((t for t in labels if width_of(t, face) <= limit - floor), labels[-1])
                x = max(min(span.left() + 2, limit - width_of(text, face)), floor)
                write(painter, x, y - 10, text, face, bracket_colour(sheet))
                limit = x - 16

    def _midway(self, bar: int, x: float) -> float:
        return (self.span(bar, bar).right() + x) / 2
