"""Equal bars get equal fingers, since a hand learns a figure once."""

import numpy as np

from core.model.note_address import TICKS
from core.model.score import Bools, Ints
from core.technique.fingering.grips import Grips
from core.technique.fingering.hand import CHOICES
from core.technique.fingering.network import Singles
from core.technique.strokes import mix

_SHORTEST_FIGURE = 3  # grips
_DEPARTURE = 2.5  # for each grip: enough to settle a matter of taste, but not to force a tangle


class EqualBars:
    """Each hand's bars, sorted into kinds that have the same keys in the same rhythm.

    A bar that plays one figure twice counts as two bars.
    """

    def __init__(self, grips: Grips) -> None:
        is_first = (np.diff(grips.bar, prepend=-1) != 0) | np.isinf(grips.gap_seconds)
        is_first[_second_halves(grips.keys_code, is_first)] = True
        self._starts = np.flatnonzero(is_first)
        self._bar = np.cumsum(is_first) - 1
        self._index = np.arange(len(grips)) - self._starts[self._bar]
        into = grips.in_bar_quarter - grips.in_bar_quarter[self._starts][self._bar]
        ticks = np.rint(into * TICKS).astype(np.int64)
        self._kind = self._fingerprints((ticks << 41) + 2 * grips.keys_code + grips.hand)

    def costs(self, chosen: Ints, is_fixed: Bools, is_own: Bools) -> Singles:
        """By grip and choice, the cost of departing from the best fingering of the bar's kind.

        That is the one with the most of the user's fingers, then with the most fixed ones, then
        the commonest, then the first. The arguments have a row a grip.
        """
        version = self._kind + self._fingerprints(chosen)
        _, same, count = np.unique(version, return_inverse=True, return_counts=True)
        fixed, own = (np.add.reduceat(each, self._starts) for each in (is_fixed, is_own))
        order = np.lexsort((-count[same], -fixed, -own, self._kind))
        model = order[self._kind[order].searchsorted(self._kind)]
        is_disputed = np.bincount(model, version != version[model], len(model))[model] > 0
        wanted = chosen[self._starts[model][self._bar] + self._index]
        departs = (np.arange(CHOICES) != wanted[:, None]) & is_disputed[self._bar, None]
        return np.asarray(departs * _DEPARTURE, dtype=np.float32)

    def _fingerprints(self, values: Ints) -> Ints:
        """A number for each bar, from the values of its grips in their order."""
        placed = mix(values).view(np.int64) + self._index
        return np.add.reduceat(mix(placed).view(np.int64), self._starts)


def _second_halves(keys: Ints, is_first: Bools) -> Ints:
    """The grips at which a bar begins to repeat its own first half."""
    starts, bar = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    length = np.diff(starts, append=len(keys))
    half = length // 2
    twin = starts[bar] + (np.arange(len(keys)) - starts[bar] + half[bar]) % length[bar]
    repeats = np.logical_and.reduceat(keys == keys[twin], starts)
    return np.asarray((starts + half)[repeats & (length % 2 == 0) & (half >= _SHORTEST_FIGURE)])
