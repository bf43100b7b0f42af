"""Why some bars are hard, in a teacher's words and with the notes to blame."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.difficulty.demands import DEMANDS, IS_TEXTURE, SKILL_OF_DEMAND, Demand, Timing
from core.difficulty.rating import Rating
from core.difficulty.reason_facts import ReasonFacts
from core.difficulty.skills import SKILLS, Skill
from core.model.score import Floats, Hand, Ints

_LEAST_CONTRIBUTION = 0.05  # less would be shown as 0.0
_BACKGROUND = 0.6  # the part of the piece's usual demands that sets no bar apart
_HEAVY = 0.6  # of the usual load, from which a stroke is blamed
_LEAST_GAP_SECONDS = 0.02


class Side(StrEnum):
    RIGHT = "right"
    LEFT = "left"
    BOTH = "both"

    @property
    def words(self) -> str:
        return "both hands" if self is Side.BOTH else f"{self} hand"


@dataclass(frozen=True, eq=False)
class Reason:
    hand: Side  # left or right
    skill: Skill
    contribution: float  # levels
    facts: str  # "leaps of up to a twelfth, four a second"
    notes: Ints  # rows of Score.played

    @property
    def text(self) -> str:
        return f"{self.hand.words}: {self.facts}"


def reasons(rating: Rating, first: int, last: int) -> tuple[Reason, ...]:
    """A reason for each hand and skill that adds to bars `first` to `last`, strongest first."""
    return tuple(each_reason(rating, first, last))


def each_reason(rating: Rating, first: int, last: int) -> Iterator[Reason]:
    """As `reasons`, but each is worked out only when it is asked for."""
    by_skill = rating.demands_between(first, last) @ SKILL_OF_DEMAND
    for cell in np.argsort(-by_skill, axis=None, kind="stable").tolist():
        hand, column = divmod(cell, len(SKILLS))
        if by_skill[hand, column] < _LEAST_CONTRIBUTION:
            return
        yield explain(rating, first, last, Hand(hand), SKILLS[column])


def distinctive(rating: Rating, demands: Floats) -> Floats:
    """What sets some bars apart: their demands, less most of what the piece has everywhere.

    Texture describes the surroundings as much as the bars, so it counts for less.
    """
    excess = demands - _BACKGROUND * rating.usual_demands
    least = (1 - _BACKGROUND) / 2 * demands
    return np.asarray(np.maximum(excess, least) * np.where(IS_TEXTURE, 0.5, 1))


def explain(rating: Rating, first: int, last: int, hand: Hand, skill: Skill) -> Reason:
    """The reason for one hand and skill, which must add something to those bars."""
    workload, strokes = rating.workload, rating.workload.strokes
    among = np.flatnonzero((strokes.hand == hand) & (strokes.bar >= first) & (strokes.bar <= last))
    columns = [column for column, demand in enumerate(DEMANDS) if demand.skill is skill]
    demands = rating.demands_between(first, last)
    loads = workload.loads[:, among][columns]
    # A demand that the bars themselves show goes before one that they only lie amid.
    chief = np.lexsort((distinctive(rating, demands)[hand, columns], loads.any(axis=1)))[-1]
    if not loads[chief].any():
        facts, rows = f"{DEMANDS[columns[chief]].name} in the bars around", among
    else:
        demand = DEMANDS[columns[chief]]
        found = _reason_facts(rating, demand, among, loads[chief])
        facts, rows = demand.name + demand.facts.format(e=found), found.rows
    blamed = np.zeros(len(strokes), dtype=bool)
    blamed[rows] = True
    contribution = float(demands[hand, columns].sum())
    return Reason(
        Side[hand.name], skill, contribution, facts, np.flatnonzero(blamed[strokes.of_note])
    )


def _reason_facts(rating: Rating, demand: Demand, among: Ints, load: Floats) -> ReasonFacts:
    workload, strokes = rating.workload, rating.workload.strokes
    gaps = np.maximum(strokes.gap_seconds[among] / rating.tempo, _LEAST_GAP_SECONDS)
    if demand.timing is Timing.HASTE:
        load = load * np.maximum(workload.pace(rating.tempo)[among], 1e-3)
    is_heavy = load >= _HEAVY * np.average(load, weights=load)
    rows = among[is_heavy]
    seconds = workload.bar_seconds[np.unique(strokes.bar[rows])].sum() / rating.tempo
    pace = max(float(np.median(1 / gaps[is_heavy])), 1 / seconds)
    return ReasonFacts(strokes, rows, among, float(np.mean(load > 0)), pace, seconds)
