"""A system on the page: its heat, bar levels, passage brackets and ringed notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtSvg import QSvgRenderer

from core.engraving.geometry import BarBox, NoteHead
from core.engraving.system import SYSTEM_WIDTH, System
from gui.common.theme import INK, QUIET
from gui.pages.layout import Block, room
from gui.pages.remarks import remark_blocks, remark_colour
from gui.pages.text import elided, font, width_of, write
from gui.state.sheet import Sheet

if TYPE_CHECKING:
    from core.model.score import Hand

Ink = Callable[[QPainter, System], None]

_LANE = 62.0  # above the heat, for passage brackets and their reasons
_LEVELS = 33.0
_STAFF_PADDING = 26.0
_PASSAGE = QColor("#a3322a")


def vector_ink(painter: QPainter, system: System) -> None:
    QSvgRenderer(system.ink.svg).render(painter, QRectF(0, 0, SYSTEM_WIDTH, system.height))


def music_blocks(
    systems: Iterable[System], sheet: Sheet, page_height: float, ink: Ink = vector_ink
) -> Iterator[Block]:
    for system in systems:
        block = SystemBlock(system.in_grey() if sheet.grey else system, sheet, page_height, ink)
        yield block
        here = (remark for remark in sheet.annotations if block.holds(remark.first, remark.last))
        spans = [(remark, block.span(remark.first, remark.last)) for remark in here]
        # An excerpt can open in the middle of a commented range.
        yield from remark_blocks(spans, block.bars.start if system.index else 0)


class SystemBlock(Block):
    def __init__(self, system: System, sheet: Sheet, page_height: float, ink: Ink) -> None:
        self.system = system
        self._ink = ink
        self._top = _LANE if sheet.brackets else 16.0
        by_hand = sheet.shading is not None and sheet.shading.is_by_hand
        self._foot = _LEVELS if sheet.bands and by_hand else 0.0  # the left hand's band
        around = self._top + _LEVELS + self._foot
        # A full score's system can be taller than the page.
        self._scale = min(1.0, (room(page_height) - around) / system.height)
        self.height = around + system.height * self._scale
        self.boxes = [(box, sheet.bars_in(box)) for box in system.boxes]
        self.bars = (
            range(self.boxes[0][1].start, self.boxes[-1][1].stop) if self.boxes else range(0)
        )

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

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        if sheet.shading is not None and self.bars:
            self._paint_heat(painter, sheet)
            self._paint_rings(painter, sheet)
            if sheet.brackets:
                self._paint_passages(painter, sheet)
            self._paint_bar_number(painter, sheet)
        painter.translate(0, self._top + _LEVELS)
        painter.scale(self._scale, self._scale)
        self._ink(painter, self.system)

    def _point(self, head: NoteHead) -> QPointF:
        return QPointF(head.x * self._scale, self._y(head.y))

    def _y(self, system_y: float) -> float:
        return self._top + _LEVELS + system_y * self._scale

    def _paint_heat(self, painter: QPainter, sheet: Sheet) -> None:
        assert sheet.shading is not None
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # no seams between bars
        for box, bars in self.boxes:
            for area, hand in self.heat_areas(box, bars.start, sheet):
                painter.fillRect(area, sheet.shading.colour(bars.start, hand))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        for box, bars in self.boxes:
            area, label = self.column(box), sheet.shading.label(bars.start)
            if width_of(label, font(24)) < area.width() - 9:
                write(painter, area.left() + 9, self._top + 25, label, font(24), INK)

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

    def _paint_bar_number(self, painter: QPainter, sheet: Sheet) -> None:
        box, bars = self.boxes[0]
        number = str(sheet.analysis.score.bars.label[bars.start])[:5]
        face = font(28, italic=True, serif=True)
        x, y = box.left * self._scale - 9, self._y(box.staves[0].top) - 20  # clear of a bracket
        write(painter, x, y, number, face, QUIET, align=1.0)

    def _paint_rings(self, painter: QPainter, sheet: Sheet) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for remark in sheet.annotations:
            if remark.notes and remark.first in self.bars:
                painter.setPen(QPen(remark_colour(remark.kind, sheet), 3))
                for centre in self.heads(frozenset(remark.notes)):
                    painter.drawEllipse(centre, 17, 15)

    def _paint_passages(self, painter: QPainter, sheet: Sheet) -> None:
        colour = INK if sheet.grey else _PASSAGE
        y = self._top - 7
        limit = SYSTEM_WIDTH
        ranked = enumerate(sheet.analysis.passages, start=1)
        here = [(rank, p) for rank, p in ranked if self.holds(p.first, p.last)]
        here.sort(key=lambda pair: pair[1].first)
        for place, (rank, passage) in reversed(list(enumerate(here))):
            area = self.span(passage.first, passage.last).adjusted(2, 0, -2, 0)
            line = [QPointF(area.left(), y), QPointF(area.right(), y)]
            if passage.first in self.bars:
                line.insert(0, QPointF(area.left(), y + 9))
                text, face = f"{rank}. {passage.reason}", font(23)
                # A reason near the right edge slides left, as far as its neighbour allows.
                floor = self._midway(here[place - 1][1].last, area.left()) if place else 0.0
                x = max(min(area.left(), limit - width_of(text, face)), floor)
                write(painter, x, y - 10, elided(text, face, limit - x + 1), face, colour)
                limit = x - 16
            if passage.last in self.bars:
                line.append(QPointF(area.right(), y + 9))
            painter.setPen(QPen(colour, 3))
            painter.drawPolyline(line)

    def _midway(self, bar: int, x: float) -> float:
        return (self.span(bar, bar).right() + x) / 2
