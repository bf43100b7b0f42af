"""A run of bars."""

from typing import NamedTuple


class BarRange(NamedTuple):
    """Positions of bars, counted from 0. Both ends are included."""

    first: int
    last: int

    @property
    def positions(self) -> range:
        return range(self.first, self.last + 1)

    def overlaps(self, other: "BarRange") -> bool:
        return self.first <= other.last and other.first <= self.last
