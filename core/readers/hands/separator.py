"""Share a stream of notes between two hands, by reach and continuity.

Each note gets odds of being the right hand's, in rounds. The first round sees reach: the note's
place in its chord, among the held keys and among its neighbours. Later rounds also see
continuity: where each hand was just before and will be just after, by the previous round's odds.
A small fitted network weighs these cues. Last, each chord is cut at the likeliest place that
leaves both hands something they can play. docs/hands.md gives the accuracy.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import resources
from core.model.reach import FINGERS, WIDEST_CHORD
from core.model.score import Bools, Floats, Ints

Cues = NDArray[np.float32]
Layers = list[tuple[Cues, Cues]]  # weights and offsets

WEIGHTS = Path(resources.__file__).with_name("separator.json")

_LONGEST_HOLD = 24  # onsets for which a held key still places its hand
_FAR = 30  # semitones beyond which all distances are alike
_OUT_OF_REACH = 1.5  # log odds for each semitone or finger too many
_BLOCK = 20_000  # notes weighed at a time, which bounds the memory


class Stream:
    """Notes sorted by onset and then pitch, and the chords that they form. Time is in seconds."""

    def __init__(self, onset: Floats, end: Floats, pitch: Ints) -> None:
        self.onset, self.end, self.pitch = onset, end, pitch
        opens = np.diff(onset, prepend=-np.inf) > 0
        self.chord = np.cumsum(opens) - 1
        self.first = np.flatnonzero(opens)
        self.last = np.append(self.first[1:], len(pitch)) - 1
        self.time = onset[self.first]

    def reach_cues(self) -> Cues:
        pitch, chord, row = self.pitch, self.chord, np.arange(len(self.pitch))
        low, high = pitch[self.first], pitch[self.last]
        length = _log_time(self.end - self.onset)
        cues = [(pitch - 60) / 12, length]
        for side, edge in ((-1, self.first[chord]), (1, self.last[chord])):
            beside, has = _shifted(row, side), edge != row
            cues += [has, np.minimum(abs(edge - row), 6) / 3, self._to(pitch[edge])]
            cues += [has * self._to(pitch[beside]), has * (length[beside] - length)]
            cues += [has * (abs(length[beside] - length) < 0.02)]
            cues += [
                (abs(pitch[_shifted(row, side * n)] - pitch) == 12) & (abs(edge - row) >= n)
                for n in (1, 2, 3)
            ]
            for step in range(1, 5):
                cues += [self._to(_shifted(line, side * step)[chord]) for line in (low, high)]
            for step in (1, 2):
                cues.append(_log_time(abs(_shifted(self.time, side * step) - self.time))[chord])
        held_low, held_high = self._held()
        cues += [self._to(np.minimum(held_low[chord], pitch))]
        cues += [self._to(np.maximum(held_high[chord], pitch))]
        cues += [_log_time(np.maximum(self.end - _shifted(self.time, 1)[chord], 0))]
        for width in (3, 8, 24):
            cues += [self._to(_around(line, width)[chord]) for line in (low, high)]
        return np.array(cues, dtype=np.float32).T

    def continuity_cues(self, odds: Floats) -> Cues:
        """What the log odds of the right hand, one a note, say about each note's surroundings."""
        chord, row = self.chord, np.arange(len(odds))
        right = 0.5 + 0.5 * np.tanh(odds / 2)
        cues = [np.clip(odds, -8, 8) / 4, _shifted(right, -1), _shifted(right, 1)]
        for share in (right, 1 - right):
            weight = np.add.reduceat(share, self.first)
            moment = np.add.reduceat(share * self.pitch, self.first)
            others = weight[chord] - share
            cues += [np.minimum(others, 4) / 2]
            for fading in (0.5, 0.85):
                for side in (-1, 1):
                    presence = _faded(weight, fading, side) + 1e-3
                    place = (_faded(moment, fading, side) + 60e-3) / presence
                    cues += [self._to(place[chord]), (presence * (1 - fading))[chord]]
            mine = share > 0.5
            before = _shifted(np.maximum.accumulate(np.where(mine, row, 0)), -1)[self.first][chord]
            after = np.minimum.accumulate(np.where(mine, row, row[-1])[::-1])[::-1]
            after = _shifted(after, 1)[self.last][chord]
            for near in (before, after):
                leap = self._to(self.pitch[near])
                cues += [leap, abs(leap), _log_time(abs(self.onset[near] - self.onset))]
                cues += [
                    abs(_log_time((self.end - self.onset)[near]) - _log_time(self.end - self.onset))
                ]
            cues += [np.tanh(8 * (self.end[before] - self.onset))]
            cues += [np.tanh(8 * (self.end - self.onset[after]))]
        return np.array(cues, dtype=np.float32).T

    def cut(self, odds: Floats) -> Bools:
        """Whether each note is the left hand's: those below the best cut of their chord."""
        row, pitch, chord = np.arange(len(odds)), self.pitch, self.chord
        first, last = self.first[chord], self.last[chord]
        below = np.cumsum(odds)
        below -= (below - odds)[first]
        above = np.minimum(row + 1, last)
        # The cost of giving the left hand this note and all below it, against giving it none.
        cost = below + _strain(pitch - pitch[first], row - first + 1)
        cost += _strain(pitch[last] - pitch[above], last - row)
        cost -= _strain(pitch[last] - pitch[first], last - first + 1)
        least = np.minimum.reduceat(cost, self.first)[chord]
        top = np.maximum.reduceat(np.where((cost == least) & (cost < 0), row, -1), self.first)
        return np.asarray(row <= top[chord])

    def _to(self, pitch: Floats | Ints) -> Floats:
        """Octaves up from each note."""
        return np.asarray(np.clip(pitch - self.pitch, -_FAR, _FAR) / 12)

    def _held(self) -> tuple[Ints, Ints]:
        """The lowest and highest key still down as each chord is struck."""
        low, high = np.full(len(self.time), 127), np.zeros(len(self.time), dtype=np.int64)
        passed = np.searchsorted(self.time, self.end - 0.03) - self.chord
        rows = np.arange(len(passed))
        for later in range(1, _LONGEST_HOLD):
            rows = rows[passed[rows] > later]
            np.minimum.at(low, self.chord[rows] + later, self.pitch[rows])
            np.maximum.at(high, self.chord[rows] + later, self.pitch[rows])
        return low, high


def separate(onset: Floats, end: Floats, pitch: Ints, leaning: Floats) -> Bools:
    """Whether each note is the left hand's.

    Notes are sorted by onset and then pitch, with time in seconds. `leaning` is what is known
    already, as log odds of the right hand.
    """
    edges = sorted({*np.searchsorted(onset, onset[::_BLOCK]).tolist(), len(onset)})
    left = np.zeros(len(onset), dtype=bool)
    for block in map(slice, edges, edges[1:]):
        stream = Stream(onset[block], end[block], pitch[block])
        reach = stream.reach_cues()
        first, *later = _rounds()
        odds = weigh(first, reach) + leaning[block]
        for layers in later:
            odds = weigh(layers, np.hstack([reach, stream.continuity_cues(odds)])) + leaning[block]
        left[block] = stream.cut(odds)
    return left


def weigh(layers: Layers, cues: Cues) -> Floats:
    """Log odds of the right hand."""
    (inner, inner_offset), (outer, outer_offset) = layers
    hidden = np.maximum(cues @ inner + inner_offset, 0)
    return np.asarray(hidden @ outer + outer_offset, dtype=np.float64).ravel()


@cache
def _rounds() -> list[Layers]:
    rounds = json.loads(WEIGHTS.read_bytes())["rounds"]
    return [[(np.array(w, np.float32), np.array(b, np.float32)) for w, b in r] for r in rounds]


def _strain(span: Ints, notes: Ints) -> Floats:
    excess = np.maximum(span - WIDEST_CHORD + 2, 0) + np.maximum(notes - FINGERS, 0)
    return np.asarray(_OUT_OF_REACH * excess)


def _log_time(seconds: Floats) -> Floats:
    return np.asarray(np.log(np.minimum(seconds, 4) + 0.05) / 2 + 0.5)


def _shifted(values: NDArray[Any], by: int) -> NDArray[Any]:
    """Each row's neighbour `by` rows on, or the end row where there is none."""
    return values.take(np.arange(by, len(values) + by), mode="clip")


def _around(values: Ints, width: int) -> Floats:
    """The mean of the rows within `width` of each."""
    window = np.full(2 * width + 1, 1 / (2 * width + 1))
    return np.convolve(np.pad(values, width, mode="edge"), window, mode="valid")


def _faded(values: Floats, fading: float, side: int) -> Floats:
    """The sum of the rows before (side -1) or after (1) each, the farther the fainter."""
    kernel = np.append(0, fading ** np.arange(20))
    return np.convolve(values[::-side], kernel)[: len(values)][::-side]
