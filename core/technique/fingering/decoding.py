"""The cheapest choices of fingers, by Viterbi's algorithm over many stretches at once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.model.score import Ints
from core.technique.fingering.hand import CHOICES
from core.technique.fingering.network import Singles


@dataclass(frozen=True, eq=False)
class Links:
    """By grip, earlier choice and later choice. Nothing links a stretch to the one before."""

    moves: Singles  # from the previous grip
    skips: Singles  # from the grip before that


def cheapest(choices: Singles, links: Links, starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The grips of the given stretches, and the best choice for each."""
    order = np.argsort(-lengths, kind="stable")
    starts, lengths = starts[order], lengths[order]
    # Step by step, with the longest stretches first, so that those still going form a slice.
    going = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
    bounds = np.append(0, np.cumsum(going))
    step = np.repeat(np.arange(len(going)), going)
    grips = starts[np.arange(len(step)) - bounds[step]] + step
    best = links.moves[grips] + choices[grips, None, :]  # by previous choice and choice
    skips = links.skips[grips]
    blocks = list(zip(bounds.tolist(), going.tolist(), strict=False))
    for (before, _), (at, count) in pairwise(blocks):
        paths = best[before : before + count, :, :, None] + skips[at : at + count, :, None, :]
        best[at : at + count] += np.minimum.reduce(paths, axis=1)

    chosen = np.empty(len(grips), dtype=np.int64)
    stretches = np.arange(len(lengths))
    ends = best[bounds[lengths - 1] + stretches].reshape(len(lengths), -1).argmin(axis=1)
    earlier, later = np.divmod(ends, CHOICES)
    for index in range(len(blocks) - 1, 0, -1):
        (before, _), (at, count) = blocks[index - 1], blocks[index]
        rows, now, last = stretches[:count], later[:count], earlier[:count]
        chosen[at : at + count] = now
        first = (best[before:][rows, :, last] + skips[at:][rows, :, now]).argmin(axis=1)
        now[:], last[:] = last, first
    chosen[: len(lengths)] = later
    return grips, chosen
