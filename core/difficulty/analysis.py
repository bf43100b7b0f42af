"""Everything that Hardbars knows about a score's difficulty, at one tempo."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.difficulty import paper
from core.difficulty.demands import SKILL_OF_DEMAND
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.model import PieceTerm, bar_level
from core.difficulty.passages import Passage, find_passages
from core.difficulty.shipped import Models, shipped_models
from core.difficulty.workload import Workload, find_workload
from core.model.score import Floats, Ints, Score
from core.support.errors import HardbarsError

SLOWEST, FASTEST = 0.05, 10.0  # tempo factors


@dataclass(frozen=True, eq=False)
class Analysis:
    """Tables have a row a bar. Hands are indexed by Hand, and skills in the order of SKILLS."""

    score: Score
    tempo: float  # a factor on the score's own tempo
    level: float
    level_range: tuple[float, float]  # holds a grader's level four times in five
    piece_terms: tuple[PieceTerm, ...]  # add up to `level`
    bar_levels: Floats  # 1 plus the bar's contributions
    bar_efforts: Floats  # what the bar would add if the scale did not end at 9
    contributions: Floats  # bars x hands x skills, none negative
    demand_contributions: Floats  # the same, by DEMANDS
    paper_level: float
    paper_bar_levels: Floats  # as the linear model gives them, so some lie outside 1-9
    dm_bar: Floats  # bars x PAPER_FEATURES
    workload: Workload
    models: Models

    @property
    def seconds(self) -> float:
        return self.score.seconds / self.tempo

    @cached_property
    def dm_whole(self) -> Floats:
        return np.asarray(self.dm_bar.mean(axis=0))

    @cached_property
    def usual_demands(self) -> Floats:
        """Hands x demands: their contributions over the whole piece."""
        return self.demands_between(0, len(self.bar_levels) - 1)

    @cached_property
    def hand_levels(self) -> Floats:
        """Bars x hands: 1 plus that hand's contributions."""
        return np.asarray(EASIEST + self.contributions.sum(axis=2))

    @property
    def hand_notes(self) -> Ints:
        """Bars x hands: the notes struck, without grace notes."""
        return self.workload.hand_notes

    @cached_property
    def hand_spans(self) -> Ints:
        """Bars x hands: the widest chord struck, in semitones."""
        strokes, spans = self.workload.strokes, np.zeros_like(self.hand_notes)
        np.maximum.at(spans, (strokes.bar, strokes.hand), strokes.span)
        return spans

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        """The passages that stand out, hardest first. An even piece has none."""
        return find_passages(self)

    def level_between(self, first: int, last: int) -> float:
        """The level of bars `first` to `last` inclusive."""
        return float(self.bar_shares(first, last) @ self.bar_levels[first : last + 1])

    def demands_between(self, first: int, last: int) -> Floats:
        """Hands x demands: their contributions to `level_between`."""
        table = self.demand_contributions[first : last + 1]
        return np.asarray(np.einsum("b,bhd->hd", self.bar_shares(first, last), table))

    def skills_between(self, first: int, last: int) -> Floats:
        """Hands x skills: the same, added up by skill."""
        return np.asarray(self.demands_between(first, last) @ SKILL_OF_DEMAND)

    def bar_shares(self, first: int, last: int) -> Floats:
        """How much each bar counts in a range: by its notes, so that rests do not dilute it."""
        notes = self.hand_notes[first : last + 1].sum(axis=1)
        weights = notes if notes.any() else np.ones(len(notes))
        return np.asarray(weights / weights.sum())

    def dm_scaled(self, dm: Floats) -> Floats:
        """Rows of the paper's features, each from 0 to 1 by the range of the training corpus."""
        return np.asarray(np.clip(dm / self.models.paper.radar_limits, 0, 1))

    def at_tempo(self, factor: float) -> "Analysis":
        """The same score at `factor` times its own tempo, whatever this analysis's tempo."""
        dm_bar = paper.at_tempo(self.dm_bar, 1 / self.tempo)
        return _rate(self.score, factor, self.workload, dm_bar, self.models)


def analyse(score: Score, tempo: float = 1.0) -> Analysis:
    """Rate a score at `tempo` times its own tempo."""
    return _rate(score, tempo, find_workload(score), paper.measure(score), shipped_models())


def tempo_for_level(analysis: Analysis, first: int, last: int, level: float) -> float | None:
    """The fastest tempo factor, in whole percent, at which those bars are no harder than `level`.

    It is never above the analysis's own tempo, and None where slowing down is not enough.
    """
    if analysis.level_between(first, last) <= level:
        return analysis.tempo
    percents = range(round(SLOWEST * 100), int(np.ceil(analysis.tempo * 100)))
    easy = bisect_right(
        percents, level, key=lambda p: analysis.at_tempo(p / 100).level_between(first, last)
    )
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
    terms = models.hardbars.piece_terms(bar_efforts, workload.bar_notes, workload.new_notes)
    level = sum(term.levels for term in terms)
    dm_bar = paper.at_tempo(dm, tempo)
    statistics = paper.with_bar_statistics(dm_bar, models.paper.whole)
    return Analysis(
        score=score,
        tempo=tempo,
        level=level,
        level_range=models.hardbars.likely_range(level),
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
