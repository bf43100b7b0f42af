"""The cheapest choices of fingers, by Viterbi's algorithm.

A finger has next to no bearing on those sixteen grips away. So the grips are cut into overlapping
windows, which are decoded side by side and joined where they agree. That takes a few dozen NumPy
steps for a piece of any length, and a changed finger costs only the windows around it.
"""

import numpy as np

from core.model.score import Ints
from core.technique.fingering.hand import CHOICES
from core.technique.fingering.network import Singles

_STRIDE = 32  # grips
_OVERLAP = 16
_WIDTH = _STRIDE + _OVERLAP
_PINNED = 1e5
_MEMORY = 8  # versions of each window


class Decoder:
    """`moves` and `skips` are costs by grip, earlier choice and later choice.

    They link a grip to the previous one and to the one before that.
    """

    def __init__(self, moves: Singles, skips: Singles) -> None:
        self._moves, self._skips = moves, skips
        starts = np.arange(0, max(len(moves) - _OVERLAP, 1), _STRIDE)
        self._grips = starts[:, None] + np.arange(min(_WIDTH, len(moves)))
        self._known: dict[tuple[int, bytes], Ints] = {}

    def decode(self, choices: Singles) -> Ints:
        """The choice for each grip, given the costs by grip and choice."""
        if len(self._known) > _MEMORY * len(self._grips):
            self._known.clear()
        costs = choices.take(self._grips, axis=0, mode="clip")
        costs[self._grips >= len(choices)] = 0
        paths = self._paths(np.arange(len(costs)), costs)
        if len(paths) == 1:
            return np.asarray(paths[0])
        while True:
            agrees = paths[:-1, _STRIDE:] == paths[1:, :_OVERLAP]
            can_join = agrees[:, :-1] & agrees[:, 1:]
            apart = np.flatnonzero(~can_join.any(axis=1)) + 1
            if not len(apart):
                break
            # Two fingerings are as good, as in a long trill: the later window follows the earlier.
            pinned = costs[apart]
            pinned[:, :2] += _PINNED * (
                np.arange(CHOICES) != paths[apart - 1, _STRIDE : _STRIDE + 2, None]
            )
            paths[apart] = self._paths(apart, pinned)
        off_centre = abs(np.arange(_OVERLAP - 1) - _OVERLAP // 2)
        seams = np.where(can_join, off_centre, _OVERLAP).argmin(axis=1)
        is_early = np.arange(_OVERLAP) < seams[:, None]
        paths[1:, :_OVERLAP][is_early] = paths[:-1, _STRIDE:][is_early]
        return np.append(paths[:, :_STRIDE], paths[-1, _STRIDE:])[: len(choices)]

    def _paths(self, windows: Ints, costs: Singles) -> Ints:
        keys = list(zip(windows.tolist(), (each.tobytes() for each in costs), strict=True))
        if new := [index for index, key in enumerate(keys) if key not in self._known]:
            grips = self._grips[windows[new]].T
            moves, skips = (
                links.take(grips, axis=0, mode="clip") for links in (self._moves, self._skips)
            )
            is_past_end = grips >= len(self._moves)
            moves[is_past_end] = skips[is_past_end] = moves[0] = skips[:2] = 0
            moves += costs[new].swapaxes(0, 1)[:, :, None]
            self._known.update(zip((keys[at] for at in new), _viterbi(moves, skips), strict=True))
        return np.array([self._known[key] for key in keys])


def _viterbi(moves: Singles, skips: Singles) -> Ints:
    """From costs by step, window and pair of choices, to choices by window and step."""
    steps, count = moves.shape[:2]
    best, skips = moves.transpose(0, 2, 3, 1), skips.transpose(0, 2, 3, 1)
    if count > CHOICES:  # NumPy is quickest with the longest axis last in memory
        best, skips = best.copy(), skips.copy()
    for before, skip, now in zip(best[:-1, :, :, None], skips[1:, :, None], best[1:], strict=True):
        now += np.minimum.reduce(before + skip)
    windows, path = np.arange(count), np.empty((steps + 1, count), dtype=np.int64)
    path[-2:] = np.divmod(best[-1].reshape(-1, count).argmin(axis=0), CHOICES)
    for step in range(steps - 1, 1, -1):
        totals = best[step - 1][:, path[step], windows] + skips[step][:, path[step + 1], windows]
        path[step - 1] = totals.argmin(axis=0)
    return path[1:].T
