"""A request for an easier version, and its result."""

from dataclasses import dataclass, field
from enum import StrEnum

from core.difficulty.skills import Skill
from core.editing.rewrite import Rewrite
from core.editing.transposing import SAME_KEY, Transposition
from core.model.bar_range import BarRange
from core.model.player import Reach
from core.model.score import Hand


class Hold(StrEnum):
    """What must stay exactly as it is."""

    RIGHT = "right"
    LEFT = "left"
    MELODY = "melody"


@dataclass(frozen=True)
class Request:
    """With neither a level nor a skill, the music is only fitted to the reach and the key."""

    level: float | None = None  # of `bars`, or else of the piece
    bars: tuple[BarRange, ...] = ()  # none for the whole piece
    reach: Reach = field(default_factory=Reach)
    tempo: float = 1.0  # the factor at which she will play, and so at which levels count
    hold: frozenset[Hold] = frozenset()
    skill: Skill | None = None  # ease this alone; without a level, by half of what it adds
    key: str | None = None  # a tonic such as "G" or "Bb", or "easiest"; for a whole piece only

    def holds(self, hand: Hand) -> bool:
        """Whether that hand must stay as it is."""
        return (Hold.RIGHT, Hold.LEFT)[hand] in self.hold


@dataclass(frozen=True)
class Phrase:
    bars: BarRange
    changes: tuple[str, ...]  # such as "left hand: octaves become single notes"
    rewrite: Rewrite


@dataclass(frozen=True)
class Simplification:
    """Levels are those of the bars asked for, or else of the piece, at the request's tempo."""

    phrases: tuple[Phrase, ...]  # those that change, in order
    original_level: float
    level: float
    target: float | None
    shortfall: str = ""  # where the request could not be met: why, and what would do the rest
    transposition: Transposition = SAME_KEY
    key: str = ""  # the new key's name, if it is transposed
