"""A piece's demands, bar by bar and hand by hand, at any tempo."""

from dataclasses import dataclass

import numpy as np

from core.difficulty.demands import DEMANDS, IS_TEXTURE, Timing
from core.difficulty.playing import Playing, find_playing
from core.model.score import Floats, Ints, Score
from core.technique.figures import Figures
from core.technique.fingering.suggest import Fingering
from core.technique.strokes import HANDS, Strokes

# Keys that follow faster than this are rolled in one gesture, which is no harder for being quick.
_QUICKEST_SECONDS = 1 / 14
_EASY_PACE = 5.0  # strokes a second
_TEXTURE_STROKES = 200  # on either side
_HALF_BUSY = 0.5  # notes a second in one hand

_IS_HASTE = np.array([demand.timing is Timing.HASTE for demand in DEMANDS])
_IS_SPRINT = np.array([demand.timing is Timing.SPRINT for demand in DEMANDS])
_IS_MEAN = IS_TEXTURE | [demand.timing is Timing.SHARE for demand in DEMANDS]


@dataclass(frozen=True, eq=False)
class Workload:
    """The loads of a score's strokes and bars, none of which depends on the practice tempo."""

    strokes: Playing
    loads: Floats  # demands x strokes
    totals: Floats  # bars x hands x demands: the sums of the loads, or their means
    hand_notes: Ints  # bars x hands
    bar_seconds: Floats
    missing: Floats  # the part of a full bar that each bar lacks, in lengths of its neighbour
    harmonies: int  # how many different sets of pitch classes two moments in a row strike

    @property
    def figures(self) -> Figures:
        return self.strokes.figures

    @property
    def fingering(self) -> Fingering:
        """The fingering from which the levels are worked out: see `Playing.fingering`."""
        return self.strokes.fingering

    @property
    def bar_notes(self) -> Floats:
        return np.asarray(self.hand_notes.sum(axis=1, dtype=np.float64))

    @property
    def notes(self) -> int:
        return int(self.hand_notes.sum())

    def pace(self, tempo: float) -> Floats:
        """For each stroke, how many a second would follow at its distance from the last."""
        return 1 / np.maximum(self.strokes.gap_seconds / tempo, _QUICKEST_SECONDS)

    def amounts(self, tempo: float) -> Floats:
        """Bars x hands x demands, each in its own unit."""
        totals = self.totals.copy()
        pace = self.pace(tempo)
        for demands, by in ((_IS_HASTE, pace), (_IS_SPRINT, np.maximum(pace - _EASY_PACE, 0))):
            totals[:, :, demands] = _sums(self.strokes, self.loads[demands] * by, len(totals))
        notes = self._a_second(self.hand_notes[:, :, None].astype(np.float64)) * tempo
        busy = notes / (notes + _HALF_BUSY)
        return np.where(_IS_MEAN, totals * busy, self._a_second(totals) * tempo)

    def _a_second(self, totals: Floats) -> Floats:
        """Each bar's totals as rates a second.

        A short bar is filled up from its neighbour where that lowers its rate, so that a lone
        quick upbeat does not read as a run.
        """
        seconds, short = self.bar_seconds[:, None, None], np.flatnonzero(self.missing)
        missing, beside = self.missing[short, None, None], _neighbours(len(totals))[short]
        filled = totals[short] + missing * totals[beside]
        rates = totals / seconds
        rates[short] = np.minimum(
            rates[short], filled / (seconds[short] + missing * seconds[beside])
        )
        return rates


def find_workload(score: Score) -> Workload:
    strokes, bars = find_playing(score), score.bars
    found = {load: load(strokes) for load in {demand.load for demand in DEMANDS}}
    loads = np.array([found[demand.load] for demand in DEMANDS], dtype=np.float64)
    spread = loads.copy()
    spread[IS_TEXTURE] = _surrounding_means(strokes, loads[IS_TEXTURE])
    totals = _sums(strokes, spread, len(bars))
    counts = _sums(strokes, np.array([np.ones(len(strokes)), strokes.size]), len(bars))
    totals[:, :, _IS_MEAN] /= np.maximum(counts[:, :, :1], 1)
    seconds = score.tempo.seconds_at(bars.end_quarter) - score.tempo.seconds_at(bars.start_quarter)
    lacking = np.maximum(bars.metre_quarter - bars.length_quarter, 0)
    return Workload(
        strokes=strokes,
        loads=loads,
        totals=totals,
        hand_notes=counts[:, :, 1].astype(np.int64),
        bar_seconds=np.maximum(seconds, _QUICKEST_SECONDS),
        missing=lacking / np.maximum(bars.length_quarter[_neighbours(len(bars))], 1e-3),
        harmonies=_harmonies(strokes),
    )


def _harmonies(strokes: Strokes) -> int:
    onsets, moment = np.unique(strokes.onset_quarter, return_inverse=True)
    classes = np.zeros(len(onsets), dtype=np.int64)
    np.bitwise_or.at(classes, moment, strokes.classes)
    return len(np.unique(classes[1:] | classes[:-1]))


def _neighbours(bars: int) -> Ints:
    """The next bar; for the last, the one before."""
    return np.append(np.arange(1, bars), max(bars - 2, 0))


def _sums(strokes: Strokes, rows: Floats, bars: int) -> Floats:
    """From rows x strokes to bars x hands x rows."""
    cell = strokes.bar * len(HANDS) + strokes.hand
    sums = np.array([np.bincount(cell, row, bars * len(HANDS)) for row in rows], dtype=np.float64)
    return sums.T.reshape(bars, len(HANDS), len(rows))


def _surrounding_means(strokes: Strokes, rows: Floats) -> Floats:
    place, hand = np.arange(len(strokes)), strokes.hand
    start = np.maximum(place - _TEXTURE_STROKES, np.searchsorted(hand, hand))
    end = np.minimum(place + _TEXTURE_STROKES + 1, np.searchsorted(hand, hand, "right"))
    sums = np.zeros((len(rows), len(strokes) + 1))
    np.cumsum(rows, axis=1, out=sums[:, 1:])
    return np.asarray((sums[:, end] - sums[:, start]) / (end - start))
