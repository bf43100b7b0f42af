"""The ink of one page, sorted by geometry alone. Places are those of `symbols`."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from core.readers.pdf.vector.outline import Contour, Outline

_ASKEW = 0.06  # points by which the corners of a box may differ through rounding


class Line(NamedTuple):
    """A level or an upright line."""

    across: float  # y of a level line, x of an upright one
    start: float
    end: float
    thickness: float


class Band(NamedTuple):
    """A slanting line, or a parallelogram with upright ends, by the ends of its centre line."""

    left: float
    left_y: float
    right: float
    right_y: float
    thickness: float


class Mark(NamedTuple):
    """A glyph of a font, or a path that is no plain line."""

    outline: Outline
    x: float
    y: float
    font: str | None = None
    text: str = ""  # what the font says it is, which may be wrong
    name: str = ""  # the glyph's name in its font
    size: float = 0.0
    advance: float = 0.0

    @property
    def centre(self) -> tuple[float, float]:
        shape = self.outline
        return self.x + (shape.left + shape.right) / 2, self.y + (shape.top + shape.bottom) / 2


@dataclass
class Drawing:
    level_lines: list[Line] = field(default_factory=list)
    upright_lines: list[Line] = field(default_factory=list)
    dashed_lines: list[Line] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    arcs: list[Contour] = field(default_factory=list)  # curves that are stroked and not filled
    picture_area: float = 0.0

    def add_box(self, left: float, top: float, right: float, bottom: float) -> None:
        if right - left >= bottom - top:
            self.level_lines.append(Line((top + bottom) / 2, left, right, bottom - top))
        else:
            self.upright_lines.append(Line((left + right) / 2, top, bottom, right - left))

    def add_stroke(self, points: Contour, thickness: float, is_dashed: bool) -> None:
        for (x0, y0), (x1, y1) in map(sorted, pairwise(points)):
            if abs(y1 - y0) <= _ASKEW + 0.001 * (x1 - x0) and x1 - x0 > _ASKEW:
                lines = self.dashed_lines if is_dashed else self.level_lines
                lines.append(Line((y0 + y1) / 2, x0, x1, thickness))
            elif is_dashed:
                continue
            elif x1 - x0 <= 2 * _ASKEW:
                self.upright_lines.append(Line((x0 + x1) / 2, min(y0, y1), max(y0, y1), thickness))
            else:
                self.bands.append(Band(x0, y0, x1, y1, thickness))

    def add_quadrilateral(self, points: Contour, border: float) -> bool:
        """Add a box or a band with a border of that thickness, or return False if it is neither."""
        corners = sorted(set(points))
        if len(corners) != 4:
            return False
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = corners
        if max(x1 - x0, x3 - x2) > 2 * _ASKEW:
            return False
        grow = border / 2
        if abs(y0 + y1 - y2 - y3) <= 2 * _ASKEW:
            self.add_box(x0 - grow, min(y0, y1) - grow, x3 + grow, max(y0, y1) + grow)
        else:
            thickness = (abs(y1 - y0) + abs(y3 - y2)) / 2 + border
            self.bands.append(Band(x0 - grow, (y0 + y1) / 2, x3 + grow, (y2 + y3) / 2, thickness))
        return True
