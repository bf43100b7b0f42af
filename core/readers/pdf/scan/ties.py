"""Find ties: thin arcs of ink between neighbouring heads on one step."""

from itertools import product

import numpy as np
from scipy import ndimage

from core.readers.pdf.scan.heads import PlacedHeads
from core.readers.pdf.scan.outputs import SPACE, Trait
from core.readers.pdf.scan.staves import Staff
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import INKED
from core.readers.pdf.symbols import Curve

LONGEST_TIE = 32 * SPACE
LEAST_EVIDENCE = 0.72
_ALONG = np.linspace(0.04, 0.96, 16)
# The arcs that are tried: how far in from each head's centre they end, how far above it, how much
# higher they rise (all in staff spaces), and to which side.
_ARCS = np.array(
    list(
        product(
            (0.2, 0.8), (0.2, 0.8), np.arange(0.2, 1.15, 0.15), np.arange(0.3, 1.3, 0.15), (-1, 1)
        )
    )
).T[:, :, None]


def find_ties(heads: PlacedHeads, staves: list[Staff], ink: Ink) -> list[Curve]:
    """A curve from each tied head to the next on its step, or to the end of its staff."""
    x, y, inset = heads.marks.x, heads.marks.y, 0.4 * SPACE
    curves = []
    for head in np.flatnonzero(heads.marks.chance(Trait.IS_SMALL) < 0.5):
        later = (heads.staff == heads.staff[head]) & (x > x[head] + 1.5 * SPACE)
        alike = np.flatnonzero(later & (heads.step == heads.step[head]))
        staff, step = staves[heads.staff[head]], heads.step[head]
        right = x[alike[0]] if len(alike) else staff.xs[-1] - 0.3 * SPACE
        end_y = staff.y_at(right, step)
        passed = later & (x < right - 1.5 * SPACE)
        is_cut_off = (passed & (np.abs(heads.step - step) < 2)).any()
        if is_cut_off or not 1.6 * SPACE < right - x[head] < LONGEST_TIE:
            continue
        ends = (
            x[head],
            y[head],
            right,
            y[alike[0]] if len(alike) else y[head] + end_y - heads.y[head],
        )
        arc = _best_arc(ink, *ends, is_on_line=step % 2 == 0, margin=SPACE if len(alike) else 0)
        if arc > LEAST_EVIDENCE:
            curves.append(Curve(x[head] + inset, heads.y[head], right - inset, end_y))
    return curves


def _best_arc(
    ink: Ink,
    left: float,
    left_y: float,
    right: float,
    right_y: float,
    is_on_line: bool,
    margin: int,
) -> float:
    """How well a thin arc of ink joins two places, from 0 to 1."""
    reach = 4 * SPACE
    columns = np.clip(np.arange(int(left) - margin, int(right) + margin + 1), 0, ink.shape[1] - 1)
    level = np.linspace(left_y, right_y, len(columns)).astype(int)
    rows = np.clip(level + np.arange(-reach, reach + 1)[:, None], 0, len(ink) - 1)
    patch = ink[rows, columns]
    # Staff lines and beams run all the way, and an arc that lies on one shows nothing.
    # Ledger lines need only cover most of it, since it is known where they can be.
    from_line = (np.arange(-reach, reach + 1) + (not is_on_line) * SPACE // 2) % SPACE
    place = np.where(
        np.isin(from_line, (0, 1, SPACE - 1)), len(columns) * 2 // 5, len(columns) // 5
    )
    lines = np.take_along_axis(np.sort(patch, axis=1), place[:, None], axis=1)
    is_line = ndimage.maximum_filter1d(lines, 3, axis=0) > INKED
    is_inked = (patch > INKED) & ~is_line
    is_blot = ndimage.binary_opening(patch > 0.6, np.ones((7, 1)))
    evidence = np.where(is_line | is_blot, 0.5 * (patch > INKED), is_inked)
    first, last, lift, rise, side = _ARCS
    across = margin + first * SPACE + _ALONG * (right - left - (first + last) * SPACE)
    rise = rise * np.interp(right - left, (2 * SPACE, 20 * SPACE), (0.9, 2.0))
    down = reach + side * SPACE * (lift + rise * (1 - np.abs(2 * _ALONG - 1) ** 2.3))
    return float(evidence[np.rint(down).astype(int), across.astype(int)].mean(axis=1).max())
