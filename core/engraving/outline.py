"""How far the ink of each staff reaches up and down, for placing things clear of it.

It is worked out from the ink when it is first wanted, so engraving does not pay for it.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from lxml import etree

from core.engraving.geometry import StaffLines
from core.engraving.svg_tree import XLINK_HREF, numbers
from core.engraving.system import SYSTEM_WIDTH, System
from core.engraving.text import FONTS, SVG
from core.support.markup import Element

_COLUMN = 6.0  # about a third of a note head
_COLUMNS = math.ceil(SYSTEM_WIDTH / _COLUMN)
_CURVE_STEPS = 12

_Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class StaffOutline:
    """In the system's units. Where there is nothing else, it follows the outer staff lines."""

    tops: tuple[float, ...]  # of each narrow column, from the left
    bottoms: tuple[float, ...]

    def top(self, left: float, right: float) -> float:
        return min(self.tops[_columns(left, right)])

    def bottom(self, left: float, right: float) -> float:
        return max(self.bottoms[_columns(left, right)])


@lru_cache(maxsize=64)
def staff_outlines(system: System) -> dict[int, StaffOutline]:
    """By `StaffLines.number`. A shape counts for the staff that is nearest to its middle."""
    staves = system.boxes[0].staves if system.boxes else ()
    tops = {staff: [staff.top] * _COLUMNS for staff in staves}
    bottoms = {staff: [staff.bottom] * _COLUMNS for staff in staves}
    root = etree.fromstring(system.ink.svg, etree.XMLParser(collect_ids=False, huge_tree=True))
    scale = SYSTEM_WIDTH / numbers(root, "viewBox")[2]
    margin = next((numbers(g, "transform")[0] for g in root.iterfind(f"{SVG}g/*[@transform]")), 0)
    for shape in root.iter("*") if staves else ():
        if next(shape.iterancestors(f"{SVG}defs"), None) is not None:
            continue
        boxes = [
            ((left + margin) * scale, top * scale, (right + margin) * scale, bottom * scale)
            for left, top, right, bottom in _boxes(shape)
        ]
        if boxes and (staff := _staff_of(boxes, staves)):
            for left, top, right, bottom in boxes:
                for column in range(_COLUMNS)[_columns(left, right)]:
                    tops[staff][column] = min(tops[staff][column], top)
                    bottoms[staff][column] = max(bottoms[staff][column], bottom)
    return {s.number: StaffOutline(tuple(tops[s]), tuple(bottoms[s])) for s in staves}


def _columns(left: float, right: float) -> slice:
    first = min(max(int(left // _COLUMN), 0), _COLUMNS - 1)
    return slice(first, max(int(right // _COLUMN), first) + 1)


def _staff_of(boxes: list[_Box], staves: tuple[StaffLines, ...]) -> StaffLines | None:
    """None for what joins two staves, as a barline does."""
    top, bottom = min(box[1] for box in boxes), max(box[3] for box in boxes)
    if sum(top <= staff.bottom + 1 and staff.top - 1 <= bottom for staff in staves) > 1:
        return None
    return min(staves, key=lambda staff: abs(staff.top + staff.bottom - top - bottom))


def _boxes(shape: Element) -> Iterator[_Box]:
    """Rectangles that cover a shape."""
    kind = shape.tag.removeprefix(SVG)
    if kind == "use":
        x, y, size = numbers(shape, "transform")[:3]
        left, low, width, height = _glyphs().get(shape.get(XLINK_HREF, "")[1:5], (0, 0, 0, 0))
        yield x + left * size, y - (low + height) * size, x + (left + width) * size, y - low * size
    elif kind == "text":
        x, y, size = (float(shape.get(key, 0)) for key in ("x", "y", "font-size"))
        yield x, y - 0.7 * size, x + 0.5 * size * len(shape.text or ""), y + 0.1 * size
    elif kind == "rect":
        x, y, width, height = (float(shape.get(key, 0)) for key in ("x", "y", "width", "height"))
        yield x, y, x + width, y + height
    elif kind == "ellipse":
        x, y, radius = (float(shape.get(key, 0)) for key in ("cx", "cy", "rx"))
        yield x - radius, y - radius, x + radius, y + radius
    elif kind == "path" and shape.get("transform"):  # a music symbol within words
        x, y, size = numbers(shape, "transform")[:3]
        yield x, y - 700 * size, x + 350 * size, y + 130 * size
    elif kind in ("path", "polygon", "polyline"):
        for (x0, y0), (x1, y1) in pairwise(_points(shape)):
            yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _points(shape: Element) -> Iterator[tuple[float, float]]:
    """Along a shape's edge, closely enough that slopes and curves are followed."""
    path = shape.get("d", "")
    if re.search("[a-zHV]", path):  # the grid of a piano roll
        return
    values = numbers(shape, "d" if path else "points")
    corners = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=False)]
    order = 3 if "C" in path else 1
    for first in range(0, len(corners) - order, order):
        controls = corners[first : first + order + 1]
        slope = controls[-1] - controls[0]
        steps = _CURVE_STEPS if order > 1 or (slope.real and slope.imag) else 1
        for step in range(steps + 1):
            points = controls
            while len(points) > 1:  # de Casteljau's method
                points = [a + (b - a) * step / steps for a, b in pairwise(points)]
            yield points[0].real, points[0].imag


@cache
def _glyphs() -> dict[str, _Box]:
    """The left, the foot, the width and the height of each glyph, by its code."""
    return {
        g.get("c", ""): (float(g.get("x", 0)), float(g.get("y", 0)), *_size(g))
        for g in etree.parse(FONTS / "Leipzig.xml").getroot()
    }


def _size(glyph: Element) -> tuple[float, float]:
    return float(glyph.get("w", 0)), float(glyph.get("h", 0))
