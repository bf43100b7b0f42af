"""Keeps the "Ped." and "*" signs of a drawn system from running into each other.

Verovio sets each at its time, whatever stands beside it. Lengths are in its units.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

from core.engraving.mei import remove
from core.engraving.svg_tree import XLINK_HREF, Page, numbers
from core.support.markup import Element

_DOWN, _UP = "E650", "E655"
_WIDTHS = {_DOWN: 1020, _UP: 450}  # in the font's units
_GAP = 30.0
_SMALLEST = 0.45  # of its size, to which a "Ped." may shrink


@dataclass
class _Sign:
    glyph: Element
    code: str
    x: float
    y: float
    size: float

    @property
    def width(self) -> float:
        return _WIDTHS[self.code] * self.size


def space_pedal_signs(page: Page) -> None:
    drawing, pedals = page.drawing, page.groups("pedal")
    rows: defaultdict[float, list[_Sign]] = defaultdict(list)
    for glyph in (glyph for pedal in pedals for glyph in pedal.iterchildren("{*}use")):
        if (code := glyph.get(XLINK_HREF, "")[1:5]) in _WIDTHS:
            sign = _Sign(glyph, code, *numbers(glyph, "transform")[:3])
            rows[sign.y].append(sign)
    end = (
        numbers(drawing, "viewBox")[2] - numbers(next(drawing.iterchildren("{*}g")), "transform")[0]
    )
    for row in rows.values():
        # A release is centred on its time, and so can begin after the "Ped." that follows it.
        row.sort(key=lambda sign: sign.x - (sign.code == _UP) * sign.width / 2)
        free = -math.inf
        for place, sign in enumerate(row):
            coming = next((each.x for each in row[place + 1 :] if each.code == _DOWN), math.inf)
            if _fit(sign, free, coming - _GAP, end):
                free = sign.x + sign.width + _GAP
                placed = f"translate({sign.x:.0f}, {sign.y:.0f}) scale({sign.size}, {sign.size})"
                sign.glyph.set("transform", placed)
            else:
                remove(sign.glyph)


def _fit(sign: _Sign, left: float, right: float, end: float) -> bool:
    """False for a sign that has no room. The next "Ped." then says all that it would."""
    if sign.code == _UP:
        sign.x = max(min(sign.x, min(right, end) - sign.width), left)
        return sign.x + sign.width <= right
    share = min((right - sign.x) / sign.width, 1.0)
    sign.size = round(sign.size * share, 3)
    return share >= _SMALLEST
