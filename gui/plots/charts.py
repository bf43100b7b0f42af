"""What the charts show and where, shared by the window's plots and the PDF's."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, pi, sin

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPolygonF

from core.difficulty.analysis import Analysis
from core.difficulty.paper import PAPER_FEATURES
from core.difficulty.skills import SKILLS
from core.model.score import Bars, Hand
from gui.common.theme import ACCENT, LEFT_HAND, RIGHT_HAND

SKILL_AXES = tuple(skill.name for skill in SKILLS)
FEATURE_AXES = tuple(feature.name for feature in PAPER_FEATURES)
RINGS = (0.25, 0.5, 0.75, 1.0)
_RIM_LEVELS = 2.0  # what one skill adds for one hand, at the radar's rim


@dataclass(frozen=True)
class Shape:
    name: str
    values: Sequence[float]  # from 0 at the centre to 1 at the rim
    colour: QColor
    dashed: bool = False


def polygon(values: Sequence[float]) -> QPolygonF:
    """Clockwise from the top, with y growing downward."""
    turn = 2 * pi / len(values)
    return QPolygonF([QPointF(sin(turn * n), -cos(turn * n)) * r for n, r in enumerate(values)])


def skill_shapes(analysis: Analysis, first: int, last: int) -> list[Shape]:
    # By the square root, a shape's area and not its width grows with the levels it stands for.
    radii = (analysis.skills_between(first, last) / _RIM_LEVELS).clip(0, 1) ** 0.5
    return [
        Shape("Left hand", radii[Hand.LEFT].tolist(), LEFT_HAND, dashed=True),
        Shape("Right hand", radii[Hand.RIGHT].tolist(), RIGHT_HAND),
    ]


def feature_shapes(analysis: Analysis, first: int, last: int, name: str) -> list[Shape]:
    here = analysis.dm_scaled(analysis.dm_bar[first : last + 1].mean(axis=0))
    shapes = [Shape(name, here.tolist(), ACCENT)]
    if last - first + 1 < len(analysis.dm_bar):
        average = analysis.dm_scaled(analysis.dm_whole).tolist()
        shapes.insert(0, Shape("Piece average", average, QColor("#8a8883"), dashed=True))
    return shapes


def bar_ticks(bars: Bars, most: int) -> list[tuple[float, str]]:
    """Round printed numbers where the piece has them, each over the middle of its bar."""
    steps = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)
    step = next((step for step in steps if len(bars) <= step * most), len(bars))
    labels = list(enumerate(bars.label.tolist()))
    round_ones = [(n, text) for n, text in labels if text.isdecimal() and int(text) % step == 0]
    spaced: list[tuple[float, str]] = []
    for position, text in round_ones or labels:
        if not spaced or position + 0.5 - spaced[-1][0] >= 0.7 * step:
            spaced.append((position + 0.5, text[:5]))
    return spaced


def timeline_range(values: Sequence[float], scale: tuple[float, float]) -> tuple[float, float]:
    """From the scale's foot, so that heights can be compared."""
    foot, top = scale
    return foot - (top - foot) / 40, max(*values, foot + (top - foot) / 4)
