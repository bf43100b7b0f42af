"""The tempos through which to bring a passage up to speed."""

from dataclasses import dataclass

import numpy as np

from core.difficulty.analysis import Analysis, tempo_for_level
from core.model.bar_range import BarRange
from core.model.metre import SLOWEST
from core.model.words import metronome_mark

_RUNGS = 6
_FIRST, _EASY_FIRST = 0.5, 0.75  # shares of the tempo aimed at
_SLOWEST = 0.2  # of the score's own: any slower is no longer the same music


@dataclass(frozen=True)
class Rung:
    tempo: float  # a factor on the score's own
    metronome: str  # empty for a recording, which has no beat to count
    level: float


def playable_tempo(analysis: Analysis, bars: BarRange, level: float) -> float | None:
    """The factor at which those bars are at `level`. None if that would be too slow to play."""
    tempo = tempo_for_level(analysis, *bars, level)
    return tempo if tempo and tempo >= _SLOWEST else None


def tempo_at_level(analysis: Analysis, bars: BarRange, level: float) -> float:
    """The factor at which those bars are at a player's level. Where none is, half the tempo."""
    return playable_tempo(analysis, bars, level) or _FIRST * analysis.tempo


def first_tempo(analysis: Analysis, bars: BarRange, level: float) -> float:
    """The factor at which to begin: at the player's level, or below it if that is full speed."""
    tempo = tempo_at_level(analysis, bars, level)
    return tempo if tempo < analysis.tempo else _EASY_FIRST * analysis.tempo


def tempo_ladder(analysis: Analysis, bars: BarRange, level: float | None = None) -> list[Rung]:
    """Up to the analysis's tempo: from half of it, or from where the bars are at `level`."""
    first = _FIRST * analysis.tempo if level is None else first_tempo(analysis, bars, level)
    first_bar = BarRange(bars.first, bars.first)
    slowed = (
        analysis.at_tempo(max(tempo, SLOWEST))
        for tempo in np.unique(np.linspace(first, analysis.tempo, _RUNGS).round(2)).tolist()
    )
    return [
        Rung(
            each.tempo,
            "" if each.score.is_live else metronome_mark(each.score, first_bar, each.tempo),
            each.level_between(*bars),
        )
        for each in slowed
    ]
