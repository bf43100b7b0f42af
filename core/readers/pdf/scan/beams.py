"""Measure beams on the ink itself, where the detector is easily confused by a stack of them."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from core.readers.pdf.scan.outputs import SPACE
from core.readers.pdf.scan.staves import Floats
from core.readers.pdf.scan.straighten import Ink

BEAM_PITCH = 0.75 * SPACE  # from one beam to the next
TIP_INSET = 0.15 * SPACE  # a beamed stem's tip counts as this far inside the beam
_OUTSIDE, _INSIDE = 3 * SPACE, 4 * SPACE


def _along_stems(
    ink: Ink, x: Floats, y: Floats, inwards: Floats, aside: float
) -> NDArray[np.bool_]:
    """For each tip, where there is ink on a line beside its stem, from outside the tip inwards."""
    rows = y[:, None] + inwards[:, None] * np.arange(-_OUTSIDE, _INSIDE) - 0.5
    columns = np.broadcast_to(x[:, None] + aside - 0.5, rows.shape)
    return np.asarray(ndimage.map_coordinates(ink, [rows, columns], order=1) > 0.45)


def _thick(is_inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Without staff lines and slurs."""
    return np.asarray(ndimage.binary_opening(is_inked, np.ones((1, 4))))


def _stacked(is_inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """With the gaps between beams filled."""
    return np.asarray(ndimage.binary_closing(is_inked, np.ones((1, 7))))


def outer_tips(ink: Ink, x: Floats, y: Floats, inwards: Floats) -> Floats:
    """The y of each tip, moved to the outermost beam if it was seen at an inner one.

    In old editions the stems within a group stop at the innermost beam.
    `inwards` is 1 where the stem runs down from its tip, and -1 where it runs up.
    """
    depths = []
    for aside in (-7, -3.5, 3.5, 7):
        stack = _stacked(_thick(_along_stems(ink, x, y, inwards, aside)))
        depths.append(np.logical_and.accumulate(stack[:, _OUTSIDE + 3 :: -1], axis=1).sum(1) - 4)
    far_left, left, right, far_right = depths
    beyond = np.minimum(left + right, far_left + far_right + 2) / 2
    is_inner = (beyond >= 0.55 * SPACE) & (np.min(depths, axis=0) > 0.3 * SPACE)
    return np.asarray(y - inwards * is_inner * (beyond - TIP_INSET))


def weigh_beam_counts(chances: Floats, measured: Floats) -> Floats:
    """The detector's chances of each count (a column), corrected by what was measured."""
    counts = np.arange(chances.shape[1])
    # Ink spreads, so a stack measures a little more than its count.
    fits = np.exp(-0.5 * ((measured[:, None] - counts - 0.25) / 0.25) ** 2) + 0.02
    weighed = np.where(measured[:, None] > 0.8, (chances + 0.04) * fits, chances)
    return np.asarray(weighed / weighed.sum(axis=1, keepdims=True))


def measured_beams(ink: Ink, x: Floats, y: Floats, inwards: Floats, room: Floats) -> Floats:
    """How many beams deep the ink beside each tip is, on the side that has more. Not rounded.

    `room` is the length of each stem from its tip to its nearest head.
    """
    depth = np.arange(-_OUTSIDE, _INSIDE)
    is_open = (depth > -0.6 * SPACE) & (depth < room[:, None] - 0.6 * SPACE)
    counts = []
    for side in (-1, 1):
        near, far = (_thick(_along_stems(ink, x, y, inwards, side * by)) for by in (3.5, 6))
        stack = _stacked(near & far & is_open)
        first = stack.argmax(axis=1)
        stop = (~stack & (np.arange(len(depth)) > first[:, None])).argmax(axis=1)
        is_at_tip = stack.any(axis=1) & (depth[first] < 0.4 * SPACE)
        counts.append(is_at_tip * (stop - first + 0.25 * SPACE) / BEAM_PITCH)
    return np.asarray(np.max(counts, axis=0))
