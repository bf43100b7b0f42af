"""Finds room on a publisher's page for our fingers, levels, brackets and bar numbers.

Each goes to the nearest place that is clear of the page's ink, and of whatever went before it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise
from math import inf
from operator import itemgetter

from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QPainter

from core.engraving.geometry import BarBox
from core.engraving.system import MARGIN, PAGE_WIDTH, PageInk
from gui.common.chip import paint_swatch
from gui.common.theme import QUIET
from gui.pages.brackets import HOOK, LABEL_SIZE, Bracket, bracket_colour, brackets_over
from gui.pages.fingers import finger_areas, paint_finger
from gui.pages.heat import LEVEL_SIZE, level_pen
from gui.pages.ink_map import InkMap
from gui.pages.music import SystemBlock
from gui.pages.text import font, width_of, write
from gui.state.sheet import Sheet

Label = Callable[[QPainter], object]  # paints itself, in the page's units

_STEP = 5  # between the heights that are tried
_FARTHEST = 130.0  # from the staves
_CHIP_HEIGHT, _CHIP_PADDING = 24.0, 6.0
# Costs, in bar widths: a level would leave its row sooner than stand this far into its bar.
_FAR_IN, _NO_PLACE = 0.6, 2.5
_AIR = 3.0  # around a label
# Of a finger, in its own heights. Inwards too: room was left for a stem that may not be there.
_NUDGES = (0, 0.3, -0.3, 0.6, -0.6, 0.9, -0.9, 1.2, -1.2, 1.6, -1.6, 2.0, 2.5)


@dataclass(frozen=True)
class Row:
    """One system on the page."""

    block: SystemBlock
    ink: PageInk
    ceiling: float  # halfway to the system above, and to the one below
    floor: float

    @property
    def top(self) -> float:
        """Of the piano's first staff."""
        return self.ink.top + self.block.system.boxes[0].staves[0].top

    @property
    def bottom(self) -> float:
        return self.ink.top + self.block.system.boxes[0].staves[-1].bottom

    def heights_above(self, height: float, ceiling: float) -> range:
        """The tops to try for something over the staves, from the nearest."""
        return range(
            round(self.top - height - 8), round(max(ceiling, self.top - _FARTHEST - height)), -_STEP
        )


def page_labels(rows: Sequence[Row], page: InkMap, sheet: Sheet) -> Iterator[Label]:
    """This marks on `page` the room that they take."""
    if 2 * sum(_has_own_number(row, page) for row in rows[1:] or rows) < len(rows[1:] or rows):
        yield from (_bar_number(row, page, sheet) for row in rows)
    halfways = [-inf, *((upper.bottom + lower.top) / 2 for upper, lower in pairwise(rows)), inf]
    for row, limits in zip(rows, pairwise(halfways), strict=False):
        yield from _fingers(row, limits, page, sheet)
    for row in rows:
        brackets = brackets_over(row.block.bars, sheet) if sheet.has_brackets else []
        if sheet.shading and not sheet.shading.view.is_off:
            yield from _levels(row, page, sheet)
        for bracket in brackets:
            yield from _bracket(bracket, row, page, sheet)


def page_number(text: str, page: InkMap, page_height: float) -> Label:
    """In the first corner that has room for it, or else in the one that has least ink."""
    face = font(21)
    width = width_of(text, face)
    corners = [
        QRectF(x - MARGIN, y, width, 26)
        for y in (page_height - 70, 44, page_height - 40, 14)
        for x in (PAGE_WIDTH - 60 - width, 60)
    ]
    area = min(corners, key=page.inked_width)
    return lambda painter: write(painter, area.left(), area.top() + 20, text, face, QUIET)


def _has_own_number(row: Row, page: InkMap) -> bool:
    """Whether anything stands over the system's top left corner, before its clef."""
    system, top = row.block.system, row.top - row.ink.upper_staves
    left, space = system.boxes[0].left, system.staff_space
    corner = QRectF(left - 3.5 * space, top - 4 * space, 4.7 * space, 3.2 * space)
    return page.inked_width(corner) > 0.4 * space


def _bar_number(row: Row, page: InkMap, sheet: Sheet) -> Label:
    right, baseline = row.block.system.boxes[0].left - 6, row.top - 16
    page.mark(QRectF(right - 45, baseline - 22, 45, 24))
    return lambda painter: row.block.paint_bar_number(painter, right, baseline, sheet)


def _fingers(row: Row, limits: tuple[float, float], page: InkMap, sheet: Sheet) -> Iterator[Label]:
    """A chord's fingers move together, so that they keep their order.

    Beyond `limits`, halfway to the next systems, they would be taken for fingers of those.
    """
    for chord in finger_areas(row.block.system, sheet):
        first, square = chord[0]
        away, inset = square.height() * (-1 if first.is_above else 1), square.width() / 5
        digits = reduce(QRectF.united, (area for _, area in chord)).adjusted(inset, 2, -inset, -2)
        drops = [row.ink.top + away * nudge for nudge in _NUDGES]
        costs = [
            page.inked_width(area) + max(limits[0] - area.top(), area.bottom() - limits[1], 0)
            for area in (digits.translated(0, drop) for drop in drops)
        ]
        drop = drops[costs.index(min(costs))]
        page.mark(digits.translated(0, drop))
        for label, area in chord:
            yield partial(paint_finger, label=label, area=area.translated(0, drop), sheet=sheet)


def _levels(row: Row, page: InkMap, sheet: Sheet) -> Iterator[Label]:
    """In one line as far as they can be. A level that finds no room at all is left out."""
    assert sheet.shading is not None
    texts = [(box, bars.start, sheet.shading.label(bars.start)) for box, bars in row.block.boxes]
    chips = [_Chip(box, bar, text) for box, bar, text in texts if text]
    costs = _chip_heights(row)
    line, least = 0, inf
    for y, cost in costs.items():
        if cost * len(chips) >= least:
            break  # as would all that follow
        total = sum(cost + chip.misfit(chip.area_at(y, page)) for chip in chips)
        line, least = (y, total) if total < least else (line, least)
    for chip in chips:
        area = chip.area_at(line, page)
        if chip.misfit(area) > _FAR_IN:
            others = {y: chip.area_at(y, page) for y in costs}
            best = min(
                costs,
                key=lambda y: chip.misfit(others[y]) + costs[y] + _FAR_IN * (y != line),
                default=line,
            )
            area = others.get(best)
        if area:
            page.mark(area)
            yield partial(chip.paint, area=area, sheet=sheet)


def _chip_heights(row: Row) -> dict[int, float]:
    """The tops to try for levels, each with its cost, from the best.

    Between the staves they are farthest from fingers and chord symbols.
    """
    staves = row.block.system.boxes[0].staves
    upper, lower = row.ink.top + staves[0].bottom, row.ink.top + staves[-1].top - _CHIP_HEIGHT
    between = range(round(upper) + 6, round(lower) - 5, _STEP)
    lowest = min(row.floor - _CHIP_HEIGHT, row.bottom + _FARTHEST)
    below = range(round(row.bottom) + 8, round(lowest), _STEP)
    costs = {y: abs(2 * y - upper - lower) / 800 for y in between}
    costs |= {y: 0.5 + (row.top - y) / 200 for y in row.heights_above(_CHIP_HEIGHT, row.ceiling)}
    costs |= {y: 0.6 + (y - row.bottom) / 200 for y in below}
    return dict(sorted(costs.items(), key=itemgetter(1)))


class _Chip:
    """A bar's level on its tint."""

    def __init__(self, box: BarBox, bar: int, text: str) -> None:
        self._box, self._bar, self._text = box, bar, text
        self._width = width_of(text, font(LEVEL_SIZE)) + 2 * _CHIP_PADDING

    def area_at(self, y: float, page: InkMap) -> QRectF | None:
        """The first clear place in its bar at this height."""
        left, right = self._box.left + 3, self._box.right
        within = QRectF(left, y - _AIR, right - left, _CHIP_HEIGHT + 2 * _AIR)
        x = page.gap(within, self._width + 2 * _AIR)
        return None if x is None else QRectF(x + _AIR, y, self._width, _CHIP_HEIGHT)

    def misfit(self, area: QRectF | None) -> float:
        """How far into its bar that is, from 0 to 1. To have no place is far worse."""
        box = self._box
        return (area.left() - box.left) / (box.right - box.left) if area else _NO_PLACE

    def paint(self, painter: QPainter, area: QRectF, sheet: Sheet) -> None:
        assert sheet.shading is not None
        paint_swatch(painter, area, QBrush(sheet.shading.colour(self._bar)))
        x, baseline = area.center().x(), area.center().y() + 0.36 * LEVEL_SIZE
        write(painter, x, baseline, self._text, font(LEVEL_SIZE), level_pen(sheet), align=0.5)


def _bracket(bracket: Bracket, row: Row, page: InkMap, sheet: Sheet) -> Iterator[Label]:
    """Its line takes the height that crosses least ink, and its label the nearest room."""
    span, shown = row.block.span(*bracket.bars), row.block.bars

    def lane(y: float) -> QRectF:
        return QRectF(span.left(), y - 4, span.width(), 8)

    heights = row.heights_above(HOOK, row.ceiling - 20) or [round(row.top - HOOK - 8)]
    y = min(heights, key=lambda y: page.inked_width(lane(y)) + (row.top - y) / 8)
    page.mark(lane(y))
    yield partial(bracket.paint_line, span=span, y=y, shown=shown, sheet=sheet)
    if bracket.bars.first in shown:
        face = font(LABEL_SIZE)
        text, area = _label_place(bracket.labels, span, y, row, page)
        page.mark(area)
        baseline, colour = area.top() + 0.85 * LABEL_SIZE, bracket_colour(sheet)
        yield lambda painter: write(painter, area.left() + _AIR, baseline, text, face, colour)


def _label_place(
    labels: Sequence[str], span: QRectF, line: float, row: Row, page: InkMap
) -> tuple[str, QRectF]:
    """The longest that has room along the bracket. Failing that, the shortest at its start."""
    height = 1.1 * LABEL_SIZE
    above = line - 6 - height
    tops = [above - rise for rise in range(0, 50, _STEP) if above - rise > row.ceiling - 60]
    tops += [line + 6] * (line + 6 + height < row.top)
    for text in labels:
        width = width_of(text, font(LABEL_SIZE)) + 2 * _AIR
        left = min(span.left(), PAGE_WIDTH - MARGIN - 40 - width)
        right = max(span.right(), span.left() + width + 40)
        found = [
            QRectF(x, top, width, height)
            for top in tops
            if (
                x := page.gap(
                    QRectF(left, top, min(right, PAGE_WIDTH - MARGIN - 30) - left, height), width
                )
            )
            is not None
        ]
        if found:
            return text, min(found, key=lambda each: each.left() + 6 * abs(each.top() - above))
    return text, QRectF(span.left(), above, width, height)
