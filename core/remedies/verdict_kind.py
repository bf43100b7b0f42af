"""The rule that says whether a piece suits a player. The library and the window both use it."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from core.model.player import Player, Reach
from core.model.score import Floats, Ints
from core.remedies.wide_chords import span_limits

# In levels. Most pieces have a passage a level or so above their own, which their level allows for.
_PASSAGE_ALLOWANCE = 1.5
_COMFORT, _STRETCH = 0.3, 1.0  # how far above the player a piece may be
_FEW_CHORDS = 3  # beyond the hand: any pianist rolls so many
_MANY_CHORDS, _MANY_SHARE = 16, 0.1  # beyond the hand: too many to mend one at a time


class VerdictKind(IntEnum):
    """From the best to the worst."""

    COMFORTABLE = 0
    STRETCH = 1
    NOT_YET = 2
    UNKNOWN = 3  # the piece or the player has no level

    @property
    def words(self) -> str:
        return ("comfortable", "a stretch", "not yet", "no verdict")[self]


def level_needed(level: ArrayLike, peak: ArrayLike, player_level: float) -> Floats:
    """A piece's level, or more where its hardest passage stands far above that.

    A passage can be slowed or eased, so by itself it makes a piece no more than a stretch.
    """
    shown, shown_peak = np.round(np.asarray(level, float), 1), np.round(np.asarray(peak, float), 1)
    by_passage = np.minimum(shown_peak - _PASSAGE_ALLOWANCE, player_level + _STRETCH)
    return np.asarray(np.fmax(shown, by_passage))


def kinds_by_level(needed: ArrayLike, level: float) -> Ints:
    """The `VerdictKind` for a player at `level`, whatever her reach."""
    gap = np.round(np.asarray(needed) - level, 1)
    return np.asarray((gap > _COMFORT).astype(np.int64) + (gap > _STRETCH))


def kinds_by_reach(span_counts: Ints, reach: Reach) -> Ints:
    """The `VerdictKind` whatever her level. The last two axes are those of `count_spans`."""
    limits = span_limits(reach)[:, None]
    wide = (span_counts * (np.arange(span_counts.shape[-1]) > limits)).sum(axis=(-2, -1))
    many = np.maximum(_MANY_CHORDS, _MANY_SHARE * span_counts.sum(axis=(-2, -1)))
    return np.asarray((wide > _FEW_CHORDS).astype(np.int64) + (wide >= many))


def verdict_kinds(needed: ArrayLike, span_counts: Ints, player: Player) -> Ints:
    """The `VerdictKind` of one piece or of many. `needed` is NaN for a piece without a level."""
    if player.level is None:
        return np.full(np.shape(needed), VerdictKind.UNKNOWN)
    worse = np.maximum(
        kinds_by_level(needed, player.level), kinds_by_reach(span_counts, player.reach)
    )
    return np.where(np.isnan(needed), VerdictKind.UNKNOWN, worse)
