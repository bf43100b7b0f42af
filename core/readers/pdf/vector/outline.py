"""A filled shape as straight edges, and the measures by which it is known."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.model.score import Floats
from core.readers.pdf.symbols import Matrix

Point = tuple[float, float]
Contour = list[Point]

BITMAP_SIDE = 16
_SAMPLES = 3 * BITMAP_SIDE
_CURVE_WEIGHTS = [
    ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in (0.2, 0.4, 0.6, 0.8)
]


def curve_points(start: Point, first: Point, second: Point, end: Point) -> Contour:
    """Points along a cubic Bézier curve, without its start."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = start, first, second, end
    inner = [
        (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
        for a, b, c, d in _CURVE_WEIGHTS
    ]
    return [*inner, end]


def then(first: Matrix, second: Matrix) -> Matrix:
    """The transformation that applies one and then the other."""
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return (
        a * g + b * i,
        a * h + b * j,
        c * g + d * i,
        c * h + d * j,
        e * g + f * i + k,
        e * h + f * j + m,
    )


def moved(points: Sequence[Point], matrix: Matrix) -> Contour:
    a, b, c, d, e, f = matrix
    return [(a * x + c * y + e, b * x + d * y + f) for x, y in points]


class Outline:
    """Closed contours around an origin, in points, with y growing downwards."""

    def __init__(self, contours: Sequence[Contour], is_even_odd: bool = False) -> None:
        self.contours = [contour for contour in contours if len(contour) > 1]
        self.is_even_odd = is_even_odd
        xs, ys = zip(*[p for contour in self.contours for p in contour] or [(0, 0)], strict=True)
        self.left, self.right, self.top, self.bottom = min(xs), max(xs), min(ys), max(ys)
        self.width, self.height = self.right - self.left, self.bottom - self.top

    @cached_property
    def edges(self) -> Floats:
        """A row for each edge: x and y of its start, then of its end."""
        rings = [np.array([*contour, contour[0]]) for contour in self.contours]
        return np.concatenate([np.hstack([r[:-1], r[1:]]) for r in rings] or [np.zeros((0, 4))])

    @cached_property
    def bitmap(self) -> NDArray[np.float32]:
        """The share of ink in each cell of a square grid stretched over the shape's box."""
        scale = _SAMPLES / np.maximum([self.width, self.height] * 2, 1e-6)
        x0, y0, x1, y1 = ((self.edges - [self.left, self.top] * 2) * scale).T
        rows = np.arange(_SAMPLES)[:, None] + 0.5
        row, edge = np.nonzero((y0 <= rows) != (y1 <= rows))
        x = x0[edge] + (row + 0.5 - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
        cell = row * (_SAMPLES + 1) + np.clip(np.rint(x), 0, _SAMPLES).astype(int)
        turns = np.bincount(cell, np.sign(y1 - y0)[edge], _SAMPLES * (_SAMPLES + 1))
        winding = turns.reshape(_SAMPLES, -1).cumsum(axis=1)[:, :-1].astype(int)
        ink = (winding % 2 if self.is_even_odd else winding) != 0
        cells = ink.reshape(BITMAP_SIDE, 3, BITMAP_SIDE, 3).sum(axis=(1, 3))
        return np.asarray(cells / 9, dtype=np.float32)

    def profile(self, shares: Sequence[float]) -> tuple[Floats, Floats]:
        """The highest and the lowest ink at each share of the width; NaN where there is none."""
        x0, y0, x1, y1 = self.edges.T
        at = self.left + self.width * np.array(shares)[:, None]
        crosses = (x0 <= at) != (x1 <= at)
        y = np.where(crosses, y0 + (at - x0) * (y1 - y0) / np.where(x1 == x0, 1, x1 - x0), np.nan)
        return np.fmin.reduce(y, axis=1), np.fmax.reduce(y, axis=1)
