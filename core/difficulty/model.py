"""The Hardbars model: from demands to the levels of bars, and from bars to the piece's.

Effort is the open-ended quantity behind a level: level 1 is no effort, each unit of effort adds
a level, and the last levels take ever more.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.difficulty.henle import EASIEST, HARDEST
from core.model.score import Floats, TempoOrigin

POOLING_POWER = 3.0  # of the mean that makes a piece's bars one figure
WORK_SHARPNESS = 6.0  # of the soft maximum that makes a work's files one level
_BAR_KNEE, _PIECE_KNEE = 6.0, 3.6  # the efforts up to which levels rise in step
_FREE_EFFORT = 0.5  # a beginner's first pieces take some effort, and are still level 1
_ORDINARY = np.array([4.0, 1000.0, 150.0])  # a piece's pooled effort, notes and harmonies
# Hiding the marks of scores adds so much to the spread of the errors in their levels.
_WIDER = {TempoOrigin.WORD: 1.15, TempoOrigin.ASSUMED: 1.25}


@dataclass(frozen=True)
class PieceTerm:
    """A part of a piece's level. The terms add up to it."""

    key: str
    name: str
    levels: float


@dataclass(frozen=True, eq=False)
class Model:
    scales: Floats  # for each demand, the amount beyond which more counts for less and less
    weights: Floats  # for each demand, none negative and the same for both hands
    piece: Floats  # the weights of `piece_logs`
    margin: float  # half the likely range, where `uncertainty` is 1

    def efforts(self, amounts: Floats) -> Floats:
        return damped(amounts, self.scales) * self.weights

    def piece_terms(
        self, bar_efforts: Floats, bar_notes: Floats, harmonies: int
    ) -> tuple[PieceTerm, ...]:
        notes = bar_notes.sum()
        pooled = (bar_notes @ bar_efforts**POOLING_POWER / max(notes, 1)) ** (1 / POOLING_POWER)
        efforts = np.exp(np.cumsum(piece_logs(pooled, notes, harmonies) * self.piece))
        levels = np.minimum(piece_level(efforts[1:]), HARDEST)
        bars, length, variety = np.diff(levels, prepend=0).tolist()
        return (
            PieceTerm("bars", "Bars", bars),
            PieceTerm("length", "Length", length),
            PieceTerm("variety", "Variety", variety),
        )

    def likely_range(self, level: float, tempo_origin: TempoOrigin) -> tuple[float, float]:
        margin = self.margin * uncertainty(level, tempo_origin)
        return max(level - margin, EASIEST), min(level + margin, HARDEST)


def damped(amounts: Floats, scales: Floats) -> Floats:
    """Efforts at weight 1: more of a demand counts for less and less."""
    return np.log1p(amounts / scales)


def piece_logs(pooled: ArrayLike, notes: ArrayLike, harmonies: ArrayLike) -> Floats:
    """A piece's effort is a product of powers, so its logarithm is a weighted sum of these."""
    facts = np.maximum(np.stack([pooled, notes, harmonies], axis=-1), (1e-12, 1, 1))
    return np.asarray(np.insert(np.log(facts / _ORDINARY), 0, 1.0, axis=-1))


def bar_level(effort: ArrayLike) -> Floats:
    """The level of a bar with this effort. It nears 9 slowly, so the hardest bars stay apart."""
    room = HARDEST - EASIEST - _BAR_KNEE
    over = np.maximum(np.asarray(effort) - _BAR_KNEE, 0)
    return np.asarray(EASIEST + np.minimum(effort, _BAR_KNEE) + room * over / (room + over))


def piece_level(effort: ArrayLike) -> Floats:
    """The level of a piece with this effort, not yet clipped to 9.

    Past the knee it is logarithmic, so halving the tempo takes off as much at any level.
    """
    over = np.log(np.maximum(effort, _PIECE_KNEE) / _PIECE_KNEE)
    steps = np.minimum(effort, _PIECE_KNEE) + _PIECE_KNEE * over
    return np.asarray(EASIEST + np.maximum(steps - _FREE_EFFORT, 0))


def work_level(file_levels: ArrayLike) -> float:
    """The level of a work in several files: a little above its hardest."""
    soft = np.logaddexp.reduce(WORK_SHARPNESS * np.asarray(file_levels)) / WORK_SHARPNESS
    return min(float(soft), HARDEST)


def uncertainty(level: float, tempo_origin: TempoOrigin) -> float:
    """A factor on the likely range: below 1 for easy levels, and more at an estimated tempo."""
    return float(np.sqrt(min(level, 4) / 4)) * _WIDER.get(tempo_origin, 1.0)
