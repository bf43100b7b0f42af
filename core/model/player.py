"""Who is playing: how far each hand reaches, and at what level."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # it brings NumPy, which the window's first page can spare
    from core.model.score import Hand
# Each takes in both sizes of its interval: a hand that spans a ninth spans a major ninth.
REACHES = {
    "fifth": 7,
    "sixth": 9,
    "seventh": 11,
    "octave": 12,
    "ninth": 14,
    "tenth": 16,
    "eleventh": 18,
    "twelfth": 19,
}


@dataclass(frozen=True)
class Reach:
    """In semitones; None where the player has not said."""

    right: int | None = None
    left: int | None = None

    def of(self, hand: Hand) -> int | None:
        return (self.right, self.left)[hand]

    def __bool__(self) -> bool:
        return self.right is not None or self.left is not None


@dataclass(frozen=True)
class Player:
    reach: Reach = Reach()
    level: float | None = None

    def over(self, other: Player) -> Player:
        """With whatever is not set here taken from `other`."""
        right, left = (self.reach.right or other.reach.right, self.reach.left or other.reach.left)
        return Player(Reach(right, left), self.level or other.level)
