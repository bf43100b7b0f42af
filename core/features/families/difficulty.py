"""How hard the keyboard part is."""

from math import nan

import numpy as np

from core.difficulty.analysis import Analysis
from core.difficulty.demands import DEMANDS
from core.difficulty.paper import PAPER_FEATURES
from core.difficulty.skills import SKILLS
from core.features.context import statistics as stats
from core.features.context.view import View
from core.features.families.declaration import WHOLE, Family, Feature
from core.model.score import Floats


def _analysis(view: View) -> Analysis:
    analysis = view.excerpt.work.analysis
    assert analysis  # or the family would not apply
    return analysis


def _rows(view: View, by_bar: Floats) -> Floats:
    return by_bar[view.excerpt.first_bar : view.excerpt.last_bar + 1]


def _by_notes(view: View, by_bar: Floats) -> Floats:
    shares = _analysis(view).bar_shares(view.excerpt.first_bar, view.excerpt.last_bar)
    return np.asarray(shares @ _rows(view, by_bar))


# fmt: off
DIFFICULTY = Family(
    "difficulty", "Estimates on Henle's scale of 1 to 9, where there is a keyboard part.", WHOLE,
    (
        Feature("level", "level", "The piece's level. A window has none.",
                lambda v: _analysis(v).level if v.excerpt.is_whole else nan),
        Feature("paper_level", "level", "The same, by the model of Miyaji and others.",
                lambda v: _analysis(v).paper_level if v.excerpt.is_whole else nan),
        Feature("passage_level", "level", "The mean of the bars' levels, weighted by their notes.",
                lambda v: _by_notes(v, _analysis(v).bar_levels)),
        Feature("bar_level", "level", "The bars' levels.",
                lambda v: stats.extent(_rows(v, _analysis(v).bar_levels)), stats.EXTENT),
        Feature("hand_level", "level", "Each hand's level, weighted by the bars' notes.",
                lambda v: _by_notes(v, _analysis(v).hand_levels), ("right", "left")),
        Feature("skill", "levels", "What each skill adds to `passage_level`.",
                lambda v: _by_notes(v, _analysis(v).contributions.sum(axis=1)),
                tuple(skill.key for skill in SKILLS)),
        Feature("demand", "levels", "The same, by the demands that make up the skills.",
                lambda v: _by_notes(v, _analysis(v).demand_contributions.sum(axis=1)),
                tuple(demand.key for demand in DEMANDS)),
        Feature("dm", "various", "That paper's seven features, as means over the bars.",
                lambda v: _rows(v, _analysis(v).dm_bar).mean(axis=0),
                tuple(feature.key for feature in PAPER_FEATURES)),
    ),
    lambda v: v.excerpt.work.analysis is not None,
)
# fmt: on
