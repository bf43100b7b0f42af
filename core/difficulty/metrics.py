"""The values of a bar that the heat can show."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.difficulty.analysis import Analysis
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.paper import PAPER_FEATURES, PaperFeature
from core.difficulty.skills import SKILLS, Skill
from core.model.score import Floats

_LEAST_HOT = 7 / 16  # of a metric's whole scale
_USUAL_HEAT = 0.4  # of the range, at the most


class Group(StrEnum):
    LEVEL = "Levels"
    SKILL = "One skill"
    FEATURE = "One of the seven features"


@dataclass(frozen=True)
class Metric:
    key: str
    name: str
    unit: str
    group: Group
    form: str  # for `str.format`
    values: Callable[[Analysis], Floats]
    scale: Callable[[Analysis], tuple[float, float]]  # the same for every piece
    by_hand: Callable[[Analysis], Floats] | None = None  # bars x hands


def _level_scale(_: Analysis) -> tuple[float, float]:
    return EASIEST, HARDEST


def _skill(column: int, skill: Skill) -> Metric:
    return Metric(
        skill.key,
        skill.name,
        "levels added",
        Group.SKILL,
        "+{:.1f}",
        lambda analysis: analysis.added_by(skill),
        lambda _: (0.0, (HARDEST - EASIEST) / 2),
        lambda analysis: analysis.contributions[:, :, column],
    )


def _feature(column: int, feature: PaperFeature) -> Metric:
    return Metric(
        feature.key,
        f"{feature.name} ({feature.plain_name})",
        feature.unit,
        Group.FEATURE,
        {"accidental": "{:.0%}", "sn": "{:.1f}", "spread": "{:.1f}"}.get(feature.key, "{:.0f}"),
        lambda analysis: analysis.dm_bar[:, column],
        lambda analysis: (0.0, float(analysis.models.paper.radar_limits[column])),
    )


def _paper_levels(analysis: Analysis) -> Floats:
    return np.clip(analysis.paper_bar_levels, EASIEST, HARDEST)


METRICS = {
    metric.key: metric
    for metric in (
        Metric(
            "level",
            "Level",
            "",
            Group.LEVEL,
            "{:.1f}",
            lambda analysis: analysis.bar_levels,
            _level_scale,
            lambda analysis: analysis.hand_levels,
        ),
        Metric(
            "paper", "Seven-feature level", "", Group.LEVEL, "{:.1f}", _paper_levels, _level_scale
        ),
        *(_skill(column, skill) for column, skill in enumerate(SKILLS)),
        *(_feature(column, feature) for column, feature in enumerate(PAPER_FEATURES)),
    )
}


def own_range(metric: Metric, analyses: list[Analysis], by_hand: bool) -> tuple[float, float]:
    """The range of the bars that have notes, widened so that an even piece looks even."""
    bottom, top = metric.scale(analyses[0])
    measure = metric.by_hand if by_hand and metric.by_hand else metric.values
    sounding = analyses[0].hand_notes.any(axis=1)
    values = np.concatenate([measure(analysis)[sounding].ravel() for analysis in analyses])
    if not len(values):
        return bottom, top
    # One sparse closing bar should not wash out the contrast among the rest.
    # (np.quantile would load numpy.ma, which delays the first heat by 10 ms.)
    low, usual, high = np.interp(
        [0.05, 0.5, 1], np.linspace(0, 1, len(values)), np.sort(values)
    ).tolist()
    least_span = (top - bottom) / 4  # two levels
    # The hottest colour is kept for bars that are not easy: level 4.5 at the least.
    high = max(high, min(low + least_span, top), bottom + _LEAST_HOT * (top - bottom))
    # The piece's usual bar stays cool, however far below it a few others lie.
    high = max(high, min(usual + (1 - _USUAL_HEAT) * least_span, top))
    low = max(low, high - (high - usual) / (1 - _USUAL_HEAT))
    return min(low, high - least_span), high
