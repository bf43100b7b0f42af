"""Find the brackets of first and second endings in the ink above each system."""

import numpy as np
from scipy import ndimage

from core.readers.pdf.scan.outputs import SPACE
from core.readers.pdf.scan.staves import Staff
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import INKED, inked_share
from core.readers.pdf.symbols import Rule

SHORTEST = 4 * SPACE + 1
NEAREST, FARTHEST = SPACE, 9 * SPACE  # above the top line
HOOK = 1.3 * SPACE


def find_brackets(top_staff: Staff, ink: Ink) -> list[Rule]:
    """Each long, thin, level line above the staff that turns down at its left end."""
    first = max(int(top_staff.xs[0]), 0)
    xs = np.arange(first, min(int(top_staff.xs[-1]) + SPACE, ink.shape[1]))
    top_line = np.interp(xs, top_staff.xs, top_staff.middles) - 2 * SPACE
    rows = np.rint(top_line).astype(int) + np.arange(-FARTHEST, -NEAREST)[:, None]
    is_inked = ink[np.clip(rows, 0, len(ink) - 1), xs] > INKED
    nearly_level = ndimage.maximum_filter1d(is_inked, 2, axis=0)
    in_lines = ndimage.maximum_filter1d(
        ndimage.minimum_filter1d(nearly_level, SHORTEST, axis=1), SHORTEST, axis=1
    )
    labels, _ = ndimage.label(in_lines)
    brackets = []
    for down, across in ndimage.find_objects(labels):
        thickness = np.median(is_inked[max(down.start - 2, 0) : down.stop + 2, across].sum(axis=0))
        is_beam = thickness > 0.35 * SPACE or down.stop == len(rows)
        if is_beam or down.stop - down.start > 0.9 * SPACE:
            continue
        left, right = xs[across.start], xs[across.stop - 1]
        y = rows[(down.start + down.stop) // 2, across.start]
        if max(inked_share(ink, left + inset, y, y + HOOK) for inset in (1, 3)) > 0.85:
            brackets.append(Rule(left, right, y))
    return brackets
