"""The pianist's figures: scales, Alberti basses, octaves and the rest."""

import numpy as np

from core.features.context.lines import SLACK_QUARTER
from core.features.context.view import View
from core.features.families.declaration import WHOLE, Family, Feature
from core.model.score import Floats, Hand
from core.technique.figures import FIGURES

_BINS = tuple(figure.key.replace("-", "_") for figure in FIGURES)


def _shares(view: View, *hands: Hand) -> Floats | None:
    """Figures are found in the whole work, so that a window's edge does not cut a scale short."""
    excerpt = view.excerpt
    assert excerpt.work.analysis  # or the family would not apply
    figures = excerpt.work.analysis.figures
    strokes = figures.motion.strokes
    offset = excerpt.work.score.bars.start_quarter[excerpt.first_bar]
    onset = strokes.onset_quarter - offset + SLACK_QUARTER
    inside = (onset > excerpt.start_quarter) & (onset < excerpt.end_quarter)
    inside &= np.isin(strokes.hand, hands)
    return np.asarray(figures.masks[:, inside].mean(axis=1)) if inside.any() else None


# fmt: off
FIGURE = Family(
    "figures", "The figures that a teacher would name, where there is a keyboard part.", WHOLE,
    (
        Feature("both", "share", "The notes and chords that are part of each figure.",
                lambda v: _shares(v, Hand.RIGHT, Hand.LEFT), _BINS),
        Feature("right", "share", "The same, in the right hand.",
                lambda v: _shares(v, Hand.RIGHT), _BINS),
        Feature("left", "share", "The same, in the left hand.",
                lambda v: _shares(v, Hand.LEFT), _BINS),
    ),
    lambda v: v.excerpt.work.analysis is not None,
)
# fmt: on
