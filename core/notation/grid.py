"""Quantising: the simplest division of a beat on which its notes lie.

A stretch of time is divided evenly, or halved and each half divided in its own way. The choice
weighs how far notes must move against how hard the division is to read.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

QUARTER = 10080  # ticks: 128th notes, and tuplets of 3, 5, 7 and 9, are whole numbers of them
FINEST = QUARTER // 32

# What it costs to read the shortest value of a division, and a tuplet on top of that.
_VALUES = {QUARTER >> n: cost for n, cost in enumerate((0.1, 0.3, 0.8, 1.8, 4.5, 8.0))}
_TUPLETS = {3: 1.2, 6: 1.6, 12: 2.7, 5: 3.2, 7: 5.0, 9: 5.2}
_STEPS = (1, 2, 4, 3, 8, 6, 5, 16, 12, 7, 9, 32, 64)  # likeliest first, so that most are skipped
_HALVING = 0.2
_COLLISION = 25.0  # two onsets on one step


class Cell(NamedTuple):
    """A stretch of time in equal steps."""

    start: int
    length: int
    steps: int

    @property
    def step(self) -> int:
        return self.length // self.steps

    @property
    def is_tuplet(self) -> bool:
        return self.steps in _TUPLETS

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def plain_steps(self) -> int:
        """In the time of how many plain notes a tuplet's steps go: 2 for 3, and 4 for 5 to 7."""
        return 1 << (self.steps.bit_length() - 1)

    def snap(self, tick: float) -> int:
        return self.start + round((tick - self.start) / self.step) * self.step


@lru_cache(maxsize=8192)
def divide(
    length: int, onsets: tuple[int, ...], end_is_taken: bool, tolerance: int
) -> tuple[float, tuple[Cell, ...]]:
    """The cost and the cells of the best division.

    `length` is a plain note value, `onsets` count from its start, and `tolerance` is how far
    off the grid a note typically is, all in ticks.
    """
    best = float("inf")
    cells: tuple[Cell, ...] = ()
    for steps in _STEPS:
        cell = Cell(0, length, steps)
        step = cell.step
        cost = _VALUES.get(length // cell.plain_steps, 0.0) + _TUPLETS.get(steps, 0.0)
        if step < FINEST or length % steps or cost >= best:
            continue
        if length > QUARTER and steps in (6, 12):  # these are triplets of each beat
            continue
        places = [round(onset / step) for onset in onsets]
        cost += sum(((o - p * step) / tolerance) ** 2 for o, p in zip(onsets, places, strict=True))
        cost += _COLLISION * (len(places) - len(set(places)) + (end_is_taken and steps in places))
        if cell.is_tuplet:
            cost += 0.3 * max(steps - len(places), 0)
        if cost < best:
            best, cells = cost, (cell,)
    half = length // 2
    if best > _VALUES[QUARTER // 4] and half >= 4 * FINEST:
        early = tuple(onset for onset in onsets if onset < half)
        late = tuple(onset - half for onset in onsets if onset >= half)
        first_cost, first = divide(half, early, bool(late) and late[0] <= tolerance, tolerance)
        second_cost, second = divide(half, late, end_is_taken, tolerance)
        if first_cost + second_cost + _HALVING < best:
            best = first_cost + second_cost + _HALVING
            cells = (*first, *(cell._replace(start=cell.start + half) for cell in second))
    return best, cells


def cell_at(cells: Sequence[Cell], tick: int) -> Cell:
    """Of cells that follow one another, the one that holds the tick."""
    return cells[bisect_left(cells, (tick + 1,)) - 1]
