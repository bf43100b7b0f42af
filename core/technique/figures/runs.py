"""Runs of consecutive strokes, and the ways of making them from columns.

A column of *links* says of each stroke whether it carries on from the stroke before it.
"""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core.model.score import Bools, Floats, Ints

Column = TypeVar("Column", Bools, Ints, Floats)


@dataclass(frozen=True, eq=False)
class Runs:
    """Rows of `Strokes`, both ends included, in order. Two runs may share strokes."""

    first: Ints
    last: Ints

    def __len__(self) -> int:
        return len(self.first)

    @property
    def length(self) -> Ints:
        return self.last - self.first + 1

    def where(self, keep: Bools) -> "Runs":
        return Runs(self.first[keep], self.last[keep])

    def at_least(self, strokes: int) -> "Runs":
        return self.where(self.length >= strokes)

    def count(self, column: Bools) -> Ints:
        """For each run, how many of its strokes are true in `column`."""
        total = column.cumsum()
        return np.asarray(total[self.last] - total[self.first] + column[self.first])

    def count_links(self, links: Bools) -> Ints:
        return np.asarray(self.count(links) - links[self.first])

    def reduce(self, operation: np.ufunc, column: Ints) -> Ints:
        """Such as each run's greatest value, with `np.maximum`."""
        edges = np.empty(2 * len(self), dtype=np.int64)
        edges[::2], edges[1::2] = self.first, self.last + 1
        return np.asarray(operation.reduceat(np.concatenate([column, [0]]), edges)[::2])

    def strokes(self) -> Ints:
        """The strokes of all the runs, each once."""
        ends = zip(self.first.tolist(), self.last.tolist(), strict=True)
        rows = {row for first, last in ends for row in range(first, last + 1)}
        return np.array(sorted(rows), dtype=np.int64)

    def mask(self, strokes: int) -> Bools:
        """Whether each stroke is in a run."""
        return self._covered(self.first, strokes)

    def links(self, strokes: int) -> Bools:
        """Whether each stroke is in a run together with the stroke before it."""
        return self._covered(self.first + 1, strokes)

    def union(self, other: "Runs") -> "Runs":
        """The runs of both, less any that lies within another."""
        if not len(other):
            return self
        first = np.concatenate([self.first, other.first])
        last = np.concatenate([self.last, other.last])
        order = np.lexsort((-last, first))
        first, last = first[order], last[order]
        return Runs(first, last).where(last > before(np.maximum.accumulate(last), fill=-1))

    def _covered(self, starts: Ints, strokes: int) -> Bools:
        if not len(self):
            return np.zeros(strokes, dtype=bool)
        steps = np.bincount(starts, None, strokes + 1)
        steps -= np.bincount(self.last + 1, None, strokes + 1)
        return np.asarray(steps[:-1].cumsum() > 0)


def chains(links: Bools) -> Runs:
    """The longest runs whose strokes are all linked. The first stroke must have no link."""
    edges = (links != after(links)).nonzero()[0]
    return Runs(edges[::2], edges[1::2])


def stretches(members: Bools, links: Bools) -> Runs:
    """The longest runs of linked members. A lone member is a run of one."""
    joined = members & before(members) & links
    return Runs((members & ~joined).nonzero()[0], (members & ~after(joined)).nonzero()[0])


def spread_back(ends: Bools, count: int) -> Bools:
    """True for each of `ends` and for the `count - 1` strokes before it."""
    spread = ends.copy()
    for places in range(1, count):
        spread[:-places] |= ends[places:]
    return spread


def before(column: Column, places: int = 1, fill: int = 0) -> Column:
    """For each stroke, the value of the stroke so many places earlier."""
    shifted = np.empty_like(column)
    shifted[:places], shifted[places:] = fill, column[:-places]
    return shifted


def after(column: Column) -> Column:
    """For each stroke, the value of the next; 0 for the last."""
    shifted = np.empty_like(column)
    shifted[-1:], shifted[:-1] = 0, column[1:]
    return shifted
