"""Everything that Hardbars knows about a score's difficulty, at one tempo."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.difficulty import paper
from core.difficulty.demands import SKILL_OF_DEMAND
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.model import bar_level
from core.difficulty.passages import Passage, find_passages
from core.difficulty.rating import Rating
from core.difficulty.shipped import Models, shipped_models
from core.difficulty.workload import Workload, find_workload
from core.model.metre import FASTEST, SLOWEST
from core.model.score import Floats, Score
from core.support.errors import HardbarsError
from core.technique.fingering.suggest import Fingering


@dataclass(frozen=True, eq=False)
class Analysis(Rating):
    """A rating, with the hard passages that follow from it."""

    at_own_tempo: "Analysis | None" = None  # None if this analysis is at the score's own tempo

    @property
    def as_written(self) -> "Analysis":
        return self.at_own_tempo or self

    @cached_property
    def fingering(self) -> Fingering:
        return self.at_own_tempo.fingering if self.at_own_tempo else super().fingering

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        """The passages that stand out at the score's own tempo, hardest first.

        Only their levels follow this analysis's tempo, so the list stays put under a slider.
        """
        if self.at_own_tempo is None:
            return find_passages(self)
        written = self.at_own_tempo.passages
        return tuple(replace(each, level=self.level_between(*each.bars)) for each in written)

    @property
    def peak_level(self) -> float:
        """The level of the hardest passage, or of the hardest bar where no passage stands out."""
        return float(max((each.level for each in self.passages), default=self.bar_levels.max()))

    def at_tempo(self, factor: float) -> "Analysis":
        """The same score at `factor` times its own tempo, whatever this analysis's tempo."""
        written = self.as_written
        if factor == 1:
            return written
        rated = _rate(self.score, factor, self.workload, written.dm_bar, self.models)
        return replace(rated, at_own_tempo=written)


def analyse(score: Score, tempo: float = 1.0) -> Analysis:
    """Rate a score at `tempo` times its own tempo."""
    workload = find_workload(score)
    return _rate(score, 1.0, workload, paper.measure(score), shipped_models()).at_tempo(tempo)


def tempo_for_level(analysis: Analysis, first: int, last: int, level: float) -> float | None:
    """`fastest_tempo` for bars `first` to `last`."""
    return fastest_tempo(analysis, lambda each: each.level_between(first, last), level)


def fastest_tempo(
    analysis: Analysis, level_of: Callable[[Analysis], float], level: float
) -> float | None:
    """The fastest tempo factor, in whole percent, at which `level_of` gives at most `level`.

    It is never above the analysis's own tempo, and None where slowing down is not enough.
    """
    if level_of(analysis) <= level:
        return analysis.tempo
    percents = range(round(SLOWEST * 100), int(np.ceil(analysis.tempo * 100)))
    easy = bisect_right(percents, level, key=lambda p: level_of(analysis.at_tempo(p / 100)))
    return percents[easy - 1] / 100 if easy else None


def _rate(score: Score, tempo: float, workload: Workload, dm: Floats, models: Models) -> Analysis:
    if not SLOWEST <= tempo <= FASTEST:
        raise HardbarsError(
            f"The tempo factor must be from {SLOWEST:g} to {FASTEST:g}, not {tempo:g}: "
            "0.8 means 80% of the score's tempo."
        )
    efforts = models.hardbars.efforts(workload.amounts(tempo))
    bar_efforts = efforts.sum(axis=(1, 2))
    squeeze = (bar_level(bar_efforts) - EASIEST) / np.maximum(bar_efforts, 1e-12)
    by_demand = efforts * squeeze[:, None, None]
    contributions = by_demand @ SKILL_OF_DEMAND
    terms = models.hardbars.piece_terms(bar_efforts, workload.bar_notes, workload.harmonies)
    level = sum(term.levels for term in terms)
    dm_bar = paper.at_tempo(dm, tempo)
    statistics = paper.with_bar_statistics(dm_bar, models.paper.whole)
    return Analysis(
        score=score,
        tempo=tempo,
        level=level,
        level_range=models.hardbars.likely_range(level, score.tempo.origin),
        piece_terms=terms,
        bar_levels=EASIEST + contributions.sum(axis=(1, 2)),
        bar_efforts=bar_efforts,
        contributions=contributions,
        demand_contributions=by_demand,
        paper_level=float(np.clip(models.paper.with_bar_statistics(statistics), EASIEST, HARDEST)),
        paper_bar_levels=models.paper.whole(dm_bar),
        dm_bar=dm_bar,
        workload=workload,
        models=models,
    )
