"""Cuts a work into windows. The last one may be short, so that no music is lost."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from core.features.context.view import Excerpt, Work
from core.support.errors import HardbarsError

MOST_WINDOWS = 10_000


def bar_windows(work: Work, size: int, overlap: int) -> Iterator[Excerpt]:
    count, hop = len(work.score.bars), size - overlap
    for index in range(_window_count(count, size, overlap)):
        yield work.bars(index * hop, min(index * hop + size, count) - 1)


def second_windows(work: Work, size: float, overlap: float) -> Iterator[Excerpt]:
    tempo, end = work.score.tempo, work.score.bars.end_quarter[-1]
    quarters = np.append(tempo.onset_quarter[tempo.onset_quarter < end], end)
    seconds = tempo.seconds_at(quarters)
    for index in range(_window_count(seconds[-1], size, overlap)):
        start = index * (size - overlap)
        yield work.between(*np.interp([start, start + size], seconds, quarters))


def _window_count(length: float, size: float, overlap: float) -> int:
    hops = max(length - size, 0) / (size - overlap)
    if hops >= MOST_WINDOWS:
        raise HardbarsError(f"it would give more than the limit of {MOST_WINDOWS:,} windows")
    return 1 + ceil(hops - 1e-6)
