"""Shapes that come in every size, and so are known by geometry: lines, beams, ties and braces."""

from functools import lru_cache

import numpy as np

from core.model.score import Floats
from core.readers.pdf.symbols import Curve
from core.readers.pdf.vector.drawing import Band, Drawing, Mark
from core.readers.pdf.vector.outline import Contour, Outline

_SHARES = (0.01, 0.12, 0.3, 0.5, 0.7, 0.88, 0.99)


@lru_cache(maxsize=512)
def _profile(outline: Outline) -> tuple[Floats, Floats]:
    """The middle and the thickness of the ink at each of `_SHARES`."""
    top, bottom = outline.profile(_SHARES)
    return (top + bottom) / 2, bottom - top


def add_plain_shape(drawing: Drawing, mark: Mark, space: float) -> bool:
    """Add the mark as a line or a band if it is one, perhaps with rounded corners."""
    ends = _straight_ends(mark.outline, space)
    if ends is None:
        return False
    shape, (left_y, right_y, thickness) = mark.outline, ends
    left, right = mark.x + shape.left, mark.x + shape.right
    if abs(left_y - right_y) < 0.02 * space or shape.width < 0.35 * space:
        drawing.add_box(left, mark.y + shape.top, right, mark.y + shape.bottom)
    else:
        drawing.bands.append(Band(left, mark.y + left_y, right, mark.y + right_y, thickness))
    return True


@lru_cache(maxsize=512)
def _straight_ends(outline: Outline, space: float) -> tuple[float, float, float] | None:
    if len(outline.contours) > 1 or max(outline.width, outline.height) < 0.7 * space:
        return None
    if outline.width < 0.25 * space:
        return 0, 0, outline.height
    middle, thickness = (values[1:-1] for values in _profile(outline))
    slope = (middle[-1] - middle[0]) / (_SHARES[-2] - _SHARES[1])
    line = middle[0] + slope * (np.array(_SHARES[1:-1]) - _SHARES[1])
    if not max(np.ptp(thickness), np.abs(middle - line).max()) < 0.035 * space:
        return None
    if thickness[2] > 0.9 * space and outline.bitmap.mean() < 0.9:
        return None
    return float(middle[2] - slope / 2), float(middle[2] + slope / 2), float(thickness[2])


def curve_of(mark: Mark, space: float) -> Curve | None:
    """The tie or slur that a filled shape is, if any."""
    shape = mark.outline
    if shape.width < 0.5 * space or shape.height > 1.5 * shape.width:
        return None
    middle, thickness = _profile(shape)
    bulge = float(middle[3] - (middle[0] + middle[-1]) / 2)
    is_thin = thickness.max() < 0.5 * space and max(thickness[[0, -1]]) < thickness[3] + 0.1 * space
    if not (is_thin and abs(bulge) > 0.08 * space):
        return None
    left_y, right_y = float(mark.y + middle[0]), float(mark.y + middle[-1])
    return Curve(mark.x + shape.left, left_y, mark.x + shape.right, right_y, bulge)


def curve_along(points: Contour) -> Curve:
    """The tie or slur that a stroked path follows."""
    (left, left_y), (right, right_y) = min(points), max(points)
    _, middle_y = min(points, key=lambda point: abs(2 * point[0] - left - right))
    return Curve(left, left_y, right, right_y, middle_y - (left_y + right_y) / 2)


def is_brace(outline: Outline, space: float) -> bool:
    return bool(outline.height > 10 * space and 0.5 * space < outline.width < 3.5 * space)


@lru_cache(maxsize=512)
def is_wavy(outline: Outline, space: float) -> bool:
    """Whether this is an upright wavy line, or one of the pieces from which it is stacked."""
    if not (0.3 * space < outline.width < 0.9 * space and 0.9 * space < outline.height):
        return False
    ink = outline.bitmap
    rows = ink.sum(axis=1)
    if len(outline.contours) > 1 or rows[2:-2].min() < 1 or outline.height > 1.6 * space:
        return False
    # A wave is the same when it is turned half round, and no letter or digit this narrow is.
    return bool(np.abs(ink - ink[::-1, ::-1]).mean() < 0.08 and 0.25 < ink.mean() < 0.55)
