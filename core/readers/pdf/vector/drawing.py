"""The ink of one page, sorted by geometry alone. Places are those of `symbols`."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from core.readers.pdf.vector.outline import Contour, Outline, moved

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


class Path(NamedTuple):
    contours: list[Contour]
    is_curved: bool
    is_filled: bool
    is_even_odd: bool
    thickness: float  # of its stroke, or 0
    is_dashed: bool


@dataclass
class Drawing:
    paths: list[Path] = field(default_factory=list)  # in the order of painting
    level_lines: list[Line] = field(default_factory=list)
    upright_lines: list[Line] = field(default_factory=list)
    dashed_lines: list[Line] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    arcs: list[Contour] = field(default_factory=list)  # curves that are stroked and not filled
    picture_area: float = 0.0

    _outlines: dict[tuple[object, ...], Outline] = field(default_factory=dict)

    def add_path(self, path: Path) -> Mark | None:
        """Return the mark that it makes, unless it is only lines."""
        self.paths.append(path)
        contours = path.contours
        if path.is_curved:
            if not path.is_filled:
                self.arcs += contours
                return None
        elif not path.is_filled or all(len(points) == 2 for points in contours):
            for points in contours if path.thickness or not path.is_filled else ():
                self._add_stroke(points, path.thickness, path.is_dashed)
            return None
        elif all(len(points) <= 8 for points in contours):
            contours = [c for c in contours if not self._add_quadrilateral(c, path.thickness)]
        if not contours:
            return None
        # Paths of one shape share an outline, so that the shape is named only once.
        key, (x, y) = sketch(contours), contours[0][0]
        if key not in self._outlines:
            around_origin = [moved(points, (1, 0, 0, 1, -x, -y)) for points in contours]
            self._outlines[key] = Outline(around_origin, path.is_even_odd)
        self.marks.append(Mark(self._outlines[key], x, y))
        return self.marks[-1]

    def add_box(self, left: float, top: float, right: float, bottom: float) -> None:
        if right - left >= bottom - top:
            self.level_lines.append(Line((top + bottom) / 2, left, right, bottom - top))
        else:
            self.upright_lines.append(Line((left + right) / 2, top, bottom, right - left))

    def _add_stroke(self, points: Contour, thickness: float, is_dashed: bool) -> None:
        if len(points) in (4, 5):
            shape = Outline([points])
            is_solid = min(shape.width, shape.height) < 1.05 * thickness
            if is_solid and self._add_quadrilateral(points, thickness):
                return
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

    def _add_quadrilateral(self, points: Contour, border: float) -> bool:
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


def sketch(contours: list[Contour]) -> tuple[object, ...]:
    """A key that is equal for one shape wherever it stands."""
    x, y = contours[0][0]
    samples = [point for points in contours for point in points[:: len(points) // 4 + 1]]
    return (*map(len, contours), *[(round((a - x) * 5), round((b - y) * 5)) for a, b in samples])
