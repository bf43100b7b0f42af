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

_PLAIN = {1: 0.0, 2: 0.3, 4: 0.8, 8: 1.8, 16: 4.5, 32: 8.0, 64: 12.0}
_TUPLETS = {3: 1.5, 6: 2.4, 12: 4.5, 5: 4.0, 7: 6.0, 9: 7.0}
_COSTS = sorted((_PLAIN | _TUPLETS).items(), key=lambda item: item[1])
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
        return self.steps not in _PLAIN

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
    best, cells = float("inf"), (Cell(0, length, 1),)
    for steps, cost in _COSTS:
        step, remainder = divmod(length, steps)
        if cost >= best:
            break
        if remainder or step < FINEST or (length > QUARTER and steps in (6, 12)):
            continue
        places = [round(onset / step) for onset in onsets]
        cost += sum(((o - p * step) / tolerance) ** 2 for o, p in zip(onsets, places, strict=True))
        cost += _COLLISION * (len(places) - len(set(places)) + (end_is_taken and steps in places))
        if steps in _TUPLETS:
            cost += 0.3 * max(steps - len(places), 0)
        if cost < best:
            best, cells = cost, (Cell(0, length, steps),)
    half = length // 2
    if best > _TUPLETS[3] and half >= 4 * FINEST:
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
