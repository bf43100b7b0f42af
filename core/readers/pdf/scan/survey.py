"""A quick look down some columns of an image: has it staves, how large, and how tilted?"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage

Grey = NDArray[np.uint8]  # rows by columns, 0 for black
Floats = NDArray[np.float64]

COLUMNS = 120
SMALLEST_SPACE = 4.5  # pixels; finer staves cannot be read
STEEPEST_TILT = 20  # degrees
FEWEST_CROSSINGS = 8  # of one staff by the columns


class Survey(NamedTuple):
    space: float  # pixels from one staff line to the next
    tilt: float  # degrees clockwise
    crossings: int  # how often a column crossed a staff


def survey(grey: Grey) -> Survey | None:
    """The size and tilt of the staves that run across an image, or None if there are none."""
    if min(grey.shape) < 8 * SMALLEST_SPACE:
        return None
    x, y, spaces = _staff_crossings(grey)
    if len(x) < FEWEST_CROSSINGS:
        return None
    # Of two sizes, as in a song with a small voice staff, the commoner one wins.
    ordered = np.sort(spaces)
    company = np.searchsorted(ordered, ordered * 1.06) - np.searchsorted(ordered, ordered / 1.06)
    usual = np.abs(spaces / ordered[company.argmax()] - 1) < 0.15
    x, y, space = x[usual], y[usual], float(spaces[usual].mean())

    def rows(tilt: float) -> Floats:
        """How many crossings lie at each height, once the tilt is taken out."""
        heights = 8 * (y - x * np.tan(np.radians(tilt))) / space
        counts = np.bincount((heights - heights.min()).astype(int))
        return np.convolve(counts, np.bartlett(15))

    tilt = 0.0
    for reach, count in ((STEEPEST_TILT, 101), (0.4, 41)):
        tilts = tilt + np.linspace(-reach, reach, count)
        tilt = float(max(tilts, key=lambda tilt: np.square(rows(tilt)).sum()))
    if rows(tilt).max() < FEWEST_CROSSINGS or not _has_lines(grey, x, y, space, tilt):
        return None
    return Survey(space * float(np.cos(np.radians(tilt))), tilt, len(x))


def _has_lines(grey: Grey, x: Floats, y: Floats, space: float, tilt: float) -> bool:
    """Whether lines run on from the crossings, as they do not from the strokes of letters."""
    along = space * np.linspace(-2, 2, 21)
    steps = np.arange(-4, 5)[:, None]
    rows = y[:200, None, None] + along * np.tan(np.radians(tilt)) + steps * space / 2 - 0.5
    columns = np.broadcast_to(x[:200, None, None] + along, rows.shape)
    greys = ndimage.map_coordinates(grey, [rows, columns], np.float32, order=1, mode="nearest")
    is_lined = greys[:, ::2].mean(axis=1) < 0.9 * np.median(greys[:, 1::2], axis=1)
    return bool(np.quantile(is_lined.mean(axis=1), 0.75) > 0.85)


def _staff_crossings(grey: Grey) -> Floats:
    """x, y and spacing of each place where a column meets five evenly spaced lines, and no more."""
    height, width = grey.shape
    xs = np.unique(np.linspace(1, width - 2, COLUMNS).astype(int))
    columns = np.ascontiguousarray(grey[:, xs[:, None] + (-1, 0, 1)].mean(2, np.float32).T)
    around = ndimage.uniform_filter1d(columns, max(max(height, width) // 130, 7), axis=1)
    is_dark = columns < 0.93 * around - 3
    column, edge = np.nonzero(np.diff(is_dark, axis=1, prepend=False, append=False))
    column, start, end = column[::2], edge[::2], edge[1::2]
    if len(start) < 5:
        return np.zeros((3, 0))
    # Columns are laid end to end, far enough apart that no staff spans two.
    centres = (start + end) / 2 + column * 10.0 * height
    gaps = sliding_window_view(np.diff(centres, prepend=-np.inf, append=np.inf), 6)
    spaces = gaps[:, 1:5].mean(axis=1)
    is_even = np.abs(gaps - spaces[:, None]) < 0.12 * spaces[:, None] + 0.5
    is_thin = sliding_window_view(end - start, 5).max(axis=1) < 0.4 * spaces + 1.5
    found = is_even[:, 1:5].all(axis=1) & ~is_even[:, 0] & ~is_even[:, 5] & is_thin
    found &= (spaces >= SMALLEST_SPACE) & (spaces < max(height, width) / 20)
    middle = np.flatnonzero(found) + 2
    return np.array([xs[column[middle]], (start + end)[middle] / 2, spaces[found]])
