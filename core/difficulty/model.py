"""The Hardbars model: from demands to the levels of bars, and from bars to the piece's.

Effort is the open-ended quantity behind a level: level 1 is no effort, each unit of effort adds
a level, and the last levels take ever more, so that 9 is never passed.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.workload import Workload
from core.score import Floats

KNEE = 6.0  # the effort up to which levels rise in step with it
POOLING_POWER = 3.0
MIDDLE_EFFORT = 4.0


@dataclass(frozen=True)
class PieceTerm:
    """A part of a piece's level. The terms add up to it."""

    key: str
    name: str
    meaning: str
    levels: float


@dataclass(frozen=True, eq=False)
class Model:
    weights: Floats  # hands x demands, none negative
    context: float
    piece: Floats
    margins: Floats  # below and above an estimate, for the likely range

    def efforts(self, workload: Workload, tempo: float) -> Floats:
        """Bars x hands x demands."""
        own = workload.amounts(tempo) * self.weights
        around = workload.around(own.sum(axis=(1, 2)))
        return np.asarray(
            own * (((1 + around) / (1 + MIDDLE_EFFORT)) ** self.context)[:, None, None]
        )

    def piece_terms(self, workload: Workload, bar_efforts: Floats) -> tuple[PieceTerm, ...]:
        notes = max(workload.notes, 1)
        pooled = (workload.bar_notes @ bar_efforts**POOLING_POWER / notes) ** (1 / POOLING_POWER)
        scale, power, length, variety = self.piece
        factors = [
            np.exp(scale) * pooled**power,
            (notes / 1000) ** length,
            (2 * max(workload.new_notes, 1) / notes) ** variety,
        ]
        bars, longer, newer = np.diff(level_of(np.cumprod(factors)), prepend=0).tolist()
        return (
            PieceTerm("bars", "Bars", "The level of its bars, the hard ones counting most.", bars),
            PieceTerm("length", "Length", "A piece of more notes is more to sustain.", longer),
            PieceTerm("variety", "Variety", "Music that seldom repeats is more to learn.", newer),
        )

    def likely_range(self, level: float) -> tuple[float, float]:
        low, high = np.clip(level + self.margins, EASIEST, HARDEST).tolist()
        return low, high


def level_of(effort: ArrayLike) -> Floats:
    room = HARDEST - EASIEST - KNEE
    over = np.maximum(np.asarray(effort) - KNEE, 0)
    return np.asarray(EASIEST + np.minimum(effort, KNEE) + room * over / np.hypot(room, over))
