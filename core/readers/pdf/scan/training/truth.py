"""The marks that a scan should show, from an engraving of the same music, and where they match."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.readers.pdf.scan.outputs import SPACE, Mark, Side, Trait
from core.readers.pdf.scan.training.engrave import engrave_whole
from core.readers.pdf.scan.training.pages import FIRST_TRAIT, MARK, X, Y
from core.readers.pdf.scan.training.redraw import redraw

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class TrueBar:
    """One bar of two staves."""

    marks: NDArray[np.float32]  # as in a LabelledPage, but with the step in place of y
    staff: Integers  # of each mark: 0 for the upper


def true_bars(score: Path) -> list[TrueBar]:
    """The bars of a score, without those that have more or fewer than two staves."""
    bars = []
    for svg in engrave_whole(score):
        if page := redraw(svg, 0, is_faithful=True):
            marks, (left, middle, right, _) = page.marks.copy(), page.staves.T
            steps = 2 * (middle - marks[:, [Y]]) / SPACE
            side = marks[:, [FIRST_TRAIT + Trait.SIDE]]
            is_wrong = (marks[:, [X]] < left) | (marks[:, [X]] >= right)
            is_wrong |= ((side == Side.ABOVE) & (steps < 0)) | ((side == Side.BELOW) & (steps > 0))
            nearest = (np.abs(steps) + 1000 * is_wrong).argmin(axis=1)
            marks[:, Y] = steps[np.arange(len(marks)), nearest]
            starts = np.flatnonzero(np.diff(left, prepend=-1, append=-1))
            for upper in starts[:-1][np.diff(starts) == 2]:
                own = (nearest == upper) | (nearest == upper + 1)
                bars.append(TrueBar(marks[own], nearest[own] - upper))
    return bars


def heads_in_order(bar: TrueBar, staff: int) -> Integers:
    heads = np.flatnonzero((bar.marks[:, MARK] == Mark.HEAD) & (bar.staff == staff))
    return heads[reading_order(bar.marks[heads, X], bar.marks[heads, Y])]


def reading_order(x: NDArray[np.floating], step: NDArray[np.number]) -> Integers:
    """Heads from left to right, and upwards within each chord."""
    by_x = np.argsort(x)
    chord = np.cumsum(np.diff(x[by_x], prepend=-np.inf) > 0.6 * SPACE)
    return by_x[np.lexsort((step[by_x], chord))]


def common_subsequence(first: Integers, second: Integers) -> list[tuple[int, int]]:
    """Pairs of places at which a longest common subsequence lies in the two."""
    lengths = np.zeros((len(first) + 1, len(second) + 1), np.int32)
    for row, value in enumerate(first):
        grown = np.maximum(lengths[row, 1:], lengths[row, :-1] + (second == value))
        lengths[row + 1, 1:] = np.maximum.accumulate(grown)
    pairs = []
    row, column = len(first), len(second)
    while row and column:
        if first[row - 1] == second[column - 1]:
            row, column = row - 1, column - 1
            pairs.append((row, column))
        elif lengths[row - 1, column] >= lengths[row, column - 1]:
            row -= 1
        else:
            column -= 1
    return pairs[::-1]
