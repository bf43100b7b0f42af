"""The levels of a score and of its bars at one tempo, and the figures behind them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.difficulty.demands import SKILL_OF_DEMAND
from core.difficulty.henle import EASIEST
from core.difficulty.model import PieceTerm
from core.difficulty.shipped import Models
from core.difficulty.skills import SKILLS, Skill
from core.difficulty.workload import Workload
from core.model.score import Floats, Ints, Score
from core.technique.figures import Figures
from core.technique.fingering.suggest import Fingering, suggest_fingering


@dataclass(frozen=True, eq=False)
class Rating:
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

    @property
    def figures(self) -> Figures:
        return self.workload.figures

    @cached_property
    def fingering(self) -> Fingering:
        """The suggested fingering for a player of unknown reach, around any printed fingers."""
        if self.score.played.finger.any():
            return suggest_fingering(self.score)
        return self.workload.fingering

    @cached_property
    def dm_whole(self) -> Floats:
        return np.asarray(self.dm_bar.mean(axis=0))

    @cached_property
    def usual_skills(self) -> Floats:
        """Hands x skills: their contributions over the whole piece."""
        return self.skills_between(0, len(self.bar_levels) - 1)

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

    def added_by(self, skill: Skill) -> Floats:
        """For each bar, the levels that one skill adds in both hands."""
        return np.asarray(self.contributions[:, :, SKILLS.index(skill)].sum(axis=1))

    def level_between(self, first: int, last: int) -> float:
        """The level of bars `first` to `last` inclusive."""
        return float(self.bar_shares(first, last) @ self.bar_levels[first : last + 1])

    def level_with(self, bar_efforts: Floats) -> float:
        """The level that the piece would have if its bars took these efforts."""
        workload = self.workload
        terms = self.models.hardbars.piece_terms(
            bar_efforts, workload.bar_notes, workload.harmonies
        )
        return sum(term.levels for term in terms)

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
        total = notes.sum()
        return np.asarray(notes / total) if total else np.full(len(notes), 1 / len(notes))

    def dm_scaled(self, dm: Floats) -> Floats:
        """Rows of the paper's features, each from 0 to 1 by the range of the training corpus."""
        return np.asarray(np.clip(dm / self.models.paper.radar_limits, 0, 1))
