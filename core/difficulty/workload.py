"""A piece's demands, bar by bar and hand by hand, at any tempo."""

from dataclasses import dataclass

import numpy as np

from core.difficulty.demands import DEMANDS, Timing
from core.difficulty.strokes import HANDS, Strokes, find_strokes
from core.score import Floats, Ints, Score

# Keys that follow faster than this are rolled in one gesture, which is no harder for being quick.
_QUICKEST_SECONDS = 1 / 16
_CONTEXT_NOTES = 32

_TYPICAL = np.array([demand.typical for demand in DEMANDS])
_IS_SHARE = np.array([demand.timing is Timing.SHARE for demand in DEMANDS])
_IS_HASTE = np.array([demand.timing is Timing.HASTE for demand in DEMANDS])


@dataclass(frozen=True, eq=False)
class Workload:
    """All that does not depend on the practice tempo."""

    strokes: Strokes
    loads: Floats  # demands x strokes
    bar_seconds: Floats
    bar_notes: Floats

    def pace(self, tempo: float) -> Floats:
        """For each stroke, how many a second would follow at its distance from the last."""
        return 1 / np.maximum(self.strokes.gap_seconds / tempo, _QUICKEST_SECONDS)

    def amounts(self, tempo: float) -> Floats:
        """Bars x hands x demands: 0 for none, and growing ever more slowly."""
        strokes, bars = self.strokes, len(self.bar_seconds)
        cell = strokes.bar * len(HANDS) + strokes.hand
        pace = self.pace(tempo)
        totals = [
            np.bincount(cell, load * pace if is_haste else load, bars * len(HANDS))
            for load, is_haste in zip(self.loads, _IS_HASTE, strict=True)
        ]
        count = np.maximum(np.bincount(cell, minlength=bars * len(HANDS)), 1)
        seconds = np.repeat(self.bar_seconds / tempo, len(HANDS))
        divisor = np.where(_IS_SHARE, count[:, None], seconds[:, None]) * _TYPICAL
        return np.log1p(np.stack(totals, axis=1) / divisor).reshape(bars, len(HANDS), -1)

    def around(self, values: Floats) -> Floats:
        """For each bar, the mean of `values` over the notes in and near it."""
        edges = np.concatenate([[0], np.cumsum(self.bar_notes)])
        sums = np.concatenate([[0], np.cumsum(values * self.bar_notes)])
        start = np.maximum(edges[:-1] - _CONTEXT_NOTES, 0)
        end = np.minimum(edges[1:] + _CONTEXT_NOTES, edges[-1])
        within = np.interp(end, edges, sums) - np.interp(start, edges, sums)
        return np.asarray(within / np.maximum(end - start, 1))

    def by_hand(self, combine: np.ufunc, values: Ints) -> Ints:
        """Bars x hands: a value of each stroke, added up or otherwise combined."""
        table = np.zeros((len(self.bar_seconds), len(HANDS)), dtype=np.int64)
        combine.at(table, (self.strokes.bar, self.strokes.hand), values)
        return table

    @property
    def notes(self) -> int:
        return int(self.bar_notes.sum())

    @property
    def new_notes(self) -> int:
        return int(self.strokes.size[self.strokes.is_new].sum())


def find_workload(score: Score) -> Workload:
    strokes, bars = find_strokes(score), score.bars
    seconds = score.tempo.seconds_at(bars.end_quarter) - score.tempo.seconds_at(bars.start_quarter)
    return Workload(
        strokes=strokes,
        loads=np.array([demand.load(strokes) for demand in DEMANDS], dtype=np.float64),
        bar_seconds=np.maximum(seconds, _QUICKEST_SECONDS),
        bar_notes=np.bincount(strokes.bar, strokes.size, len(bars)).astype(np.float64),
    )
