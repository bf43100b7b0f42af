"""Which keys each hand has down at each moment, and what more it could take.

A moment is a distinct onset. Rows are rows of the notes, which are sorted by onset and then pitch.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.model.reach import FINGERS, OCTAVE
from core.model.score import Bools, Floats, Ints, NoteFlag, Notes, Tempo

NO_KEY = 1000  # the lowest key of an idle hand, and minus its highest, so that it spans nothing

_LONGEST_HOLD = 48  # moments, which bounds the memory
_EARLY_RELEASE = 0.25  # the share of its length by which a note may be let go early,
_EARLIEST_RELEASE_QUARTER = 0.2  # up to this much
_SEMITONES_A_SECOND = 50  # how fast a hand moves without it being a feat


class Timeline:
    """The moments of some notes, and for how many of them each note is held."""

    def __init__(self, notes: Notes, tempo: Tempo) -> None:
        self.notes, self.pitch, self._tempo = notes, notes.pitch_midi, tempo
        onset, length = notes.onset_quarter, notes.duration_quarter
        opens = np.ones(len(onset), dtype=bool)
        opens[1:] = onset[1:] != onset[:-1]
        self.quarter = onset[opens]
        self.moment = np.cumsum(opens) - 1
        release = onset + length - np.minimum(_EARLY_RELEASE * length, _EARLIEST_RELEASE_QUARTER)
        lasts = np.minimum(np.searchsorted(self.quarter, release) - self.moment, _LONGEST_HOLD)
        self.lasts = np.where(notes.has(NoteFlag.STACCATO), 1, np.maximum(lasts, 1))

    @cached_property
    def seconds(self) -> Floats:
        return self._tempo.seconds_at(self.quarter)

    @cached_property
    def line(self) -> Ints:
        """For each note, a number that it shares with the notes of its voice."""
        return np.asarray(self.notes.voice * (self.notes.staff.max() + 1) + self.notes.staff)

    def allows_move(self, semitones: Ints, start: Ints, stop: Ints) -> Bools:
        """Whether a hand has the time to cover so much of the keyboard between two moments."""
        time = abs(self.seconds[stop] - self.seconds[start])
        return np.asarray(semitones <= OCTAVE + _SEMITONES_A_SECOND * time)

    def spread(self, rows: Ints) -> tuple[Ints, Ints]:
        """A pair for each moment at which each of these rows is down: the rows, and the moments."""
        lasts = self.lasts[rows]
        shift = self.moment[rows] - (np.cumsum(lasts) - lasts)
        return np.repeat(rows, lasts), np.repeat(shift, lasts) + np.arange(lasts.sum())

    def keys(self, rows: Ints, moments: Ints) -> "Keys":
        """The keys of these rows, each counted at the moment beside it."""
        size, pitch = len(self.quarter), self.pitch[rows]
        low, high = np.full(size, NO_KEY), np.full(size, -NO_KEY)
        np.minimum.at(low, moments, pitch)
        np.maximum.at(high, moments, pitch)
        return Keys(low, high, np.bincount(moments, minlength=size))


@dataclass(frozen=True, eq=False)
class Keys:
    """For each moment, the lowest and highest of some keys, and their number."""

    low: Ints
    high: Ints
    count: Ints

    @property
    def span(self) -> Ints:
        return self.high - self.low


class HandKeys:
    """What one hand does, given its rows."""

    def __init__(self, timeline: Timeline, rows: Ints) -> None:
        self.timeline, self.rows = timeline, rows

    @cached_property
    def struck(self) -> Keys:
        return self.timeline.keys(self.rows, self.timeline.moment[self.rows])

    @cached_property
    def holds(self) -> tuple[Ints, Ints]:
        """Its rows and moments, as `Timeline.spread` gives them."""
        return self.timeline.spread(self.rows)

    @cached_property
    def down(self) -> Keys:
        """The keys that are struck or still held."""
        return self.timeline.keys(*self.holds)

    @cached_property
    def strokes(self) -> Ints:
        """The moments at which it strikes."""
        return np.flatnonzero(self.struck.count)

    def strokes_within(self, first: Ints, last: Ints) -> Ints:
        """How often it strikes in each stretch of moments, both ends included."""
        return np.searchsorted(self.strokes, last, "right") - np.searchsorted(self.strokes, first)

    def can_take(self, rows: Ints, moments: Ints, reach: int) -> Bools:
        """For each pair of a row and a moment, whether the hand could have that key down too.

        It must have the fingers and the reach, and the time to get there and on to its next keys.
        """
        timeline, down = self.timeline, self.down
        extra = timeline.keys(rows, moments)
        low = np.minimum(down.low[moments], extra.low[moments])
        high = np.maximum(down.high[moments], extra.high[moments])
        fits = (high - low <= reach) & (down.count[moments] + extra.count[moments] <= FINGERS)
        if not len(self.strokes):
            return np.asarray(fits)
        pitch, after = timeline.pitch[rows], np.searchsorted(self.strokes, moments)
        for near in (self.strokes.take(after - back, mode="clip") for back in (0, 1)):
            way = np.maximum(self.struck.high[near] - pitch, pitch - self.struck.low[near])
            fits &= (way <= reach) | timeline.allows_move(way, near, moments)
        return np.asarray(fits)
