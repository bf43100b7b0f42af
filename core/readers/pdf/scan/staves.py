"""Trace each staff along the detector's middle lines, and fit its five lines to the ink."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from core.readers.pdf.scan.detector import Planes, marks_at
from core.readers.pdf.scan.outputs import CELL, RIM, SPACE, Mark
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import INKED
from core.readers.pdf.symbols import StaffLines

Floats = NDArray[np.float64]
STRETCH = 5 * SPACE  # of a staff, short enough to count as straight
SHORTEST_STAFF = 10 * SPACE
WIDEST_GAP = 14 * SPACE  # over which two traces may be one staff
FAINTEST_LINES = 0.06  # how much darker a staff's lines are than its spaces


@dataclass(frozen=True)
class Staff:
    """A staff at evenly spaced places from its left end to its right end, in pixels."""

    xs: Floats
    middles: Floats
    spaces: Floats

    def middle_at(self, x: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(x, float), self.xs, self.middles))

    def step_at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Lines and spaces above the middle line."""
        space = np.interp(np.asarray(x, float), self.xs, self.spaces)
        return np.asarray(2 * (self.middle_at(x) - np.asarray(y)) / space)

    def y_at(self, x: float, step: float) -> float:
        """Where `lines` has a step."""
        return float(self.middle_at(x) - step * self.spaces.mean() / 2)

    def lines(self) -> StaffLines:
        space, middle = float(self.spaces.mean()), float(self.middles.mean())
        bend = tuple((self.middles - middle).tolist())
        return StaffLines(float(self.xs[0]), float(self.xs[-1]), middle - 2 * space, space, bend)


def find_staves(output: Planes, ink: Ink) -> list[Staff]:
    """The page's staves, from the top."""
    staves: list[Staff] = []
    for x, y in sorted(_joined(_traces(output)), key=lambda trace: -len(trace[0])):
        staff = _fitted(x, y, ink) if x[-1] - x[0] >= SHORTEST_STAFF else None
        if staff and not any(_overlap(staff, longer) for longer in staves):
            staves.append(staff)
    return sorted(staves, key=lambda staff: staff.middles.mean())


def steps_from_staves(staves: list[Staff], x: Floats, y: Floats) -> Floats:
    """For each place (a row), its step on each staff; infinite beyond a staff's ends."""
    steps = [
        np.where(
            (staff.xs[0] - SPACE < x) & (x < staff.xs[-1] + SPACE), staff.step_at(x, y), np.inf
        )
        for staff in staves
    ]
    return np.column_stack(steps)


def _traces(output: Planes) -> list[Floats]:
    """x and y along each unbroken piece of a middle line."""
    is_staff = np.pad(output[RIM:-RIM, RIM:-RIM, Mark.STAFF] > -0.5, RIM)
    regions, _ = ndimage.label(is_staff, np.ones((3, 3)))
    traces = []
    for rows, columns in ndimage.value_indices(regions, ignore_value=0).values():
        cells = marks_at(output, Mark.STAFF, rows, columns)
        present, place = np.unique(columns, return_inverse=True)
        if len(present) * CELL >= 2 * SPACE:
            y = np.bincount(place, cells.y * cells.confidence) / np.bincount(
                place, cells.confidence
            )
            traces.append(np.array([(present + 0.5) * CELL, y]))
    return traces


def _joined(traces: list[Floats]) -> list[Floats]:
    joined: list[Floats] = []
    for trace in sorted(traces, key=lambda trace: trace[0, 0]):
        for number, before in enumerate(joined):
            gap = trace[0, 0] - before[0, -1]
            rise = abs(np.median(trace[1, :8]) - np.median(before[1, -8:]))
            if -2 * SPACE < gap < WIDEST_GAP and rise < 0.5 * SPACE + 0.02 * gap:
                joined[number] = np.hstack([before[:, before[0] < trace[0, 0]], trace])
                break
        else:
            joined.append(trace)
    return joined


def _fitted(x: Floats, y: Floats, ink: Ink) -> Staff | None:
    """The staff whose lines best cover the ink near a trace, if the ink shows lines at all."""
    xs = np.linspace(x[0] - CELL / 2, x[-1] + CELL / 2, round((x[-1] - x[0]) / STRETCH) + 1)
    rough = ndimage.median_filter(y, 15, mode="mirror")
    along = np.clip(xs[:, None] + np.linspace(-0.6, 0.6, 20) * STRETCH, xs[0], xs[-1])
    guide = np.interp(xs, x, rough)
    down = np.arange(-3.5 * SPACE, 3.5 * SPACE, 0.5)
    rows = np.interp(along, xs, guide)[:, :, None] + down
    places = [rows - 0.5, np.broadcast_to(along[:, :, None] - 0.5, rows.shape)]
    # A line is dark nearly all along a stretch, which notes and beams seldom are.
    profiles = np.quantile(ndimage.map_coordinates(ink, places, order=1), 0.3, axis=1)

    shifts, spaces = np.meshgrid(np.arange(-3, 3.1, 0.25), SPACE * np.arange(0.66, 1.3, 0.01))
    shifts, spaces = shifts.ravel(), spaces.ravel()
    steps = np.arange(-5, 6)
    signs = np.where(steps % 2, -1 / 6, 1 / 5)
    teeth = np.clip((shifts[:, None] + spaces[:, None] * steps / 2 - down[0]) * 2, 0, len(down) - 2)
    before, past = teeth.astype(int), teeth % 1
    under_teeth = profiles[:, before] * (1 - past) + profiles[:, before + 1] * past
    fits = under_teeth @ signs
    usual_space = np.median(spaces[fits.argmax(axis=1)])
    best = (fits - 0.03 * np.abs(spaces - usual_space) - 0.01 * np.abs(shifts)).argmax(axis=1)
    clarity = fits[np.arange(len(xs)), best]
    # The tops and feet of a title's letters can pass for two or three lines, but not for four.
    lines = np.median(under_teeth[np.arange(len(xs)), best, 1::2], axis=0)
    if min(np.median(clarity), np.sort(lines)[1]) < FAINTEST_LINES:
        return None
    is_clear = clarity > 0.5 * np.median(clarity)
    shift, space = (
        ndimage.median_filter(
            np.interp(xs, xs[is_clear], values[best][is_clear]), size, mode="nearest"
        )
        for values, size in ((shifts, 1), (spaces, 7))
    )
    return _with_true_ends(
        Staff(xs, ndimage.median_filter(guide + shift, 3, mode="nearest"), space), ink
    )


def _with_true_ends(staff: Staff, ink: Ink) -> Staff:
    """The detector's middle line can stop short of the ink's, or run on into the margin."""
    x = np.arange(staff.xs[0] - SPACE, staff.xs[-1] + SPACE)
    lines = staff.middle_at(x) + np.arange(-2, 3)[:, None] * np.interp(x, staff.xs, staff.spaces)
    places = [lines - 0.5, np.broadcast_to(x - 0.5, lines.shape)]
    is_lined = (ndimage.map_coordinates(ink, places, order=1) > INKED).sum(axis=0) >= 3
    lined = x[ndimage.binary_opening(is_lined, np.ones(SPACE))]
    if not len(lined):
        return staff
    left, right = min(lined[0], x[0] + 6 * SPACE), max(lined[-1], x[-1] - 6 * SPACE)
    xs = np.linspace(left, right, len(staff.xs))
    return Staff(xs, staff.middle_at(xs), staff.spaces)


def _overlap(staff: Staff, other: Staff) -> bool:
    x = staff.xs.mean()
    is_beside = not other.xs[0] < x < other.xs[-1]
    return not is_beside and bool(abs(staff.middle_at(x) - other.middle_at(x)) < 5 * SPACE)
