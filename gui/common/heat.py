"""What the heat shows, and its colours."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor

from core.difficulty.henle import share_of_scale

# Lightness falls steadily, so the order survives greyscale and colour blindness. The darkest
# tint still leaves black notes a contrast of over 8:1.
_WARM = ((255, 253, 246), (255, 244, 206), (255, 222, 160), (253, 184, 130), (241, 136, 120))
_GREY = ((255, 255, 255), (135, 135, 135))
_WARM_STEPS = 400
_GREY_STEPS = 4  # a cheap printer keeps only a few tones apart


@dataclass(frozen=True)
class HeatView:
    metric: str = "level"  # a key of core.difficulty.metrics.METRICS
    by_hand: bool = False
    absolute: bool = False  # the whole 1-9 scale in place of the piece's own range
    only_above: float | None = None  # bars at or below this level stay white
    grey: bool = False
    is_off: bool = False  # a clean page, which keeps its brackets, remarks and fingers


def tint(share: float, grey: bool = False) -> QColor:
    """The colour at `share` of the way from easiest to hardest."""
    steps = _GREY_STEPS if grey else _WARM_STEPS
    return QColor(_blend(round(min(max(share, 0.0), 1.0) * steps) / steps, grey))


@cache
def _blend(share: float, grey: bool) -> QColor:
    stops = _GREY if grey else _WARM
    place = share * (len(stops) - 1)
    below = min(int(place), len(stops) - 2)
    pairs = zip(stops[below], stops[below + 1], strict=True)
    red, green, blue = (round(low + (high - low) * (place - below)) for low, high in pairs)
    return QColor(red, green, blue)


def level_tint(level: float) -> QColor:
    """A level's colour on the absolute scale, for comparing pieces."""
    return tint(share_of_scale(level))
