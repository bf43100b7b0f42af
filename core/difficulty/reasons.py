"""Why some bars are hard, in a teacher's words and with the notes to blame."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from core.difficulty.demands import DEMANDS, Evidence, Timing
from core.difficulty.skills import SKILLS, Skill
from core.score import Hand, Ints

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis

_LEAST_CONTRIBUTION = 0.05  # less would be shown as 0.0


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


def reasons(analysis: "Analysis", first: int, last: int) -> tuple[Reason, ...]:
    """A reason for each hand and skill that adds to bars `first` to `last`, strongest first."""
    return tuple(each_reason(analysis, first, last))


def each_reason(analysis: "Analysis", first: int, last: int) -> Iterator[Reason]:
    """As `reasons`, but each is worked out only when it is asked for."""
    shares = analysis.bar_shares(first, last)
    by_skill = np.tensordot(shares, analysis.contributions[first : last + 1], 1)
    by_demand = np.tensordot(shares, analysis.demand_contributions[first : last + 1], 1)
    workload, strokes = analysis.workload, analysis.workload.strokes
    within = np.flatnonzero((strokes.bar >= first) & (strokes.bar <= last))
    pace = workload.pace(analysis.tempo)
    for cell in np.argsort(-by_skill, axis=None, kind="stable").tolist():
        hand, column = divmod(cell, len(SKILLS))
        if by_skill[hand, column] < _LEAST_CONTRIBUTION:
            return
        skill = SKILLS[column]
        chief = int(np.argmax(by_demand[hand] * [demand.skill is skill for demand in DEMANDS]))
        demand = DEMANDS[chief]
        rows = within[strokes.hand[within] == hand]
        load = workload.loads[chief, rows] * (pace[rows] if demand.timing is Timing.HASTE else 1)
        rows = rows[load >= 0.6 * np.average(load, weights=load)]
        seconds = workload.bar_seconds[np.unique(strokes.bar[rows])].sum() / analysis.tempo
        evidence = Evidence(
            strokes, rows, max(float(np.median(pace[rows])), 1 / seconds), len(rows) / seconds
        )
        blamed = np.zeros(len(strokes), dtype=bool)
        blamed[rows] = True
        yield Reason(
            hand=Side[Hand(hand).name],
            skill=skill,
            contribution=float(by_skill[hand, column]),
            facts=demand.phrase(evidence),
            notes=np.flatnonzero(blamed[strokes.of_note]),
        )
