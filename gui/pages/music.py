"""A system on the page: its heat, bar levels, passage brackets and ringed notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.engraving.geometry import BarBox, NoteHead
from core.engraving.system import MARGIN, PAGE_WIDTH, SYSTEM_WIDTH, PageInk, System
from gui.common.theme import INK, QUIET
from gui.pages.fingers import paint_fingers
from gui.pages.ink import vector_ink
from gui.pages.layout import Block, room
from gui.pages.remarks import remark_blocks
from gui.pages.rings import paint_ring
from gui.pages.text import font, width_of, write
from gui.state.sheet import Look, Sheet

if TYPE_CHECKING:
    from core.difficulty.passages import Passage
    from core.model.score import Hand

Ink = Callable[[QPainter, System], None]

_LANE = 62.0  # above the heat, for passage brackets and their reasons
_LEVELS = 33.0
_STAFF_PADDING = 26.0
_HEAD = 18.0  # about a note head's width
_PASSAGE = QColor("#a3322a")
_HATCH = QColor("#c9c9c9")


def music_blocks(
    systems: Iterable[System], sheet: Sheet, page_height: float, ink: Ink = vector_ink
) -> Iterator[Block]:
    for system in systems:
        block = SystemBlock(system.in_grey() if sheet.grey else system, sheet, page_height, ink)
        yield block
        remarks = (each for each in sheet.annotations if not each.is_only_rings)
        spans = [(each, block.span(*each.bars)) for each in remarks if block.holds(*each.bars)]
        # An excerpt can open in the middle of a commented range.
        yield from remark_blocks(spans, block.bars.start if system.index else 0)


class SystemBlock(Block):
    def __init__(
        self, system: System, sheet: Sheet, page_height: float, ink: Ink = vector_ink
    ) -> None:
        self.system = system
        self._ink = ink
        self._end: float | None = None
        self._top = (
            _LANE if sheet.has_brackets else 12 - _LEVELS if sheet.look is Look.PLAIN else 16.0
        )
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

    @property
    def music_top(self) -> float:
        return self._top + _LEVELS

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
            self._paint_rings(painter, sheet)
            if sheet.has_brackets:
                self._paint_passages(painter, sheet)
            self._paint_bar_number(painter, sheet)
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
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # no seams between bars
        for box, bars in self.boxes:
            for area, hand in self.heat_areas(box, bars.start, sheet):
                colour = sheet.shading.colour(bars.start, hand)
                band = (
                    area if sheet.bands else area & QRectF(-MARGIN, self._top, PAGE_WIDTH, _LEVELS)
                )
                painter.fillRect(band, colour)
                # The hardest bars must stay easy to read.
                painter.fillRect(area.adjusted(0, band.height(), 0, 0), _paler(colour))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
        for box, bars in self.boxes:
            area, label = self.column(box), sheet.shading.label(bars.start)
            if bars.start in sheet.analysis.score.doubts:
                _hatch(
                    painter,
                    area.adjusted(0, 0, 0, _LEVELS - area.height()) if sheet.bands else area,
                )
            if isinstance(self.system.ink, PageInk) and box is self.boxes[0][0] and box.heads:
                area.setLeft(max(min(head.x for head in box.heads) - 80, box.left))  # past the clef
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
        if isinstance(self.system.ink, PageInk):  # and of the page's own number
            x, y = x - 12, self._top + 25
        write(painter, x, y, number, face, QUIET, align=1.0)

    def _paint_rings(self, painter: QPainter, sheet: Sheet) -> None:
        for remark in sheet.annotations:
            if remark.notes and self.holds(remark.first, remark.last):
                for centre in self.heads(frozenset(remark.notes)):
                    paint_ring(painter, remark.kind, centre, self._space, sheet)

    def _paint_passages(self, painter: QPainter, sheet: Sheet) -> None:
        colour, y, face = INK if sheet.grey else _PASSAGE, self._top - 7, font(23)
        here = sorted(
            (place, rank)
            for rank, passage in enumerate(sheet.passages)
            for place in passage.places
            if self.holds(*place)
        )
        limit = SYSTEM_WIDTH
        for turn, (place, rank) in reversed(list(enumerate(here))):
            area = self.span(*place).adjusted(2, 0, -2, 0)
            line = [QPointF(area.left(), y), QPointF(area.right(), y)]
            if place.first in self.bars:
                line.insert(0, QPointF(area.left(), y + 9))
                # A label near the right edge slides left, as far as its neighbour allows.
                floor = self._midway(here[turn - 1][0].last, area.left()) if turn else 0.0
                labels = _bracket_labels(rank + 1, sheet.passages[rank])
                text = next((t for t in labels if width_of(t, face) <= limit - floor), labels[-1])
                x = max(min(area.left(), limit - width_of(text, face)), floor)
                write(painter, x, y - 10, text, face, colour)
                limit = x - 16
            if place.last in self.bars:
                line.append(QPointF(area.right(), y + 9))
            painter.setPen(QPen(colour, 3))
            painter.drawPolyline(line)

    def _midway(self, bar: int, x: float) -> float:
        return (self.span(bar, bar).right() + x) / 2


def _paler(colour: QColor) -> QColor:
    return QColor(*((part + 255) // 2 for part in (colour.red(), colour.green(), colour.blue())))


def _hatch(painter: QPainter, area: QRectF) -> None:
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.setPen(QPen(_HATCH, 2))
    starts = range(round(area.left() - area.height()), round(area.right()), 22)
    painter.drawLines([QLineF(x, area.bottom(), x + area.height(), area.top()) for x in starts])
    painter.restore()


def _bracket_labels(number: int, passage: Passage) -> list[str]:
    """From the longest to the shortest, so that none need be cut off."""
    hand = passage.explanation.reasons[0].hand
    return [
        f"{number}. {hand.words}: {passage.short}",
        f"{number}. {hand.words[0].upper()}H: {passage.short}",
        f"{number}. {passage.short}",
        f"{number}.",
    ]
