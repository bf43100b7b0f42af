"""The tempos through which to bring a passage up to speed."""

from dataclasses import dataclass

from core.difficulty.analysis import SLOWEST, Analysis
from core.model.bar_range import BarRange
from core.model.words import metronome_mark

_LADDER = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True)
class Rung:
    tempo: float  # a factor on the score's own
    metronome: str  # empty for a recording, which has no beat to count
    level: float


def tempo_ladder(analysis: Analysis, bars: BarRange) -> list[Rung]:
    first_bar = BarRange(bars.first, bars.first)
    slowed = (analysis.at_tempo(max(analysis.tempo * step, SLOWEST)) for step in _LADDER)
    return [
        Rung(
            each.tempo,
            "" if each.score.is_live else metronome_mark(each.score, first_bar, each.tempo),
            each.level_between(*bars),
        )
        for each in slowed
    ]
