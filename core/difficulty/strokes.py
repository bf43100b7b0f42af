"""What each hand does, stroke by stroke. A stroke is the keys that one hand strikes at once.

Only keys and times count, so that a piece is the same from any format, in any note values and
under any barring. Seconds are at the score's own tempo.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.score import Bools, Floats, Hand, Ints, NoteFlag, Score

HANDS = (Hand.RIGHT, Hand.LEFT)
_IS_BLACK = np.array([0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0])


@dataclass(frozen=True, eq=False)
class Strokes:
    """A row a stroke: the right hand's in order of time, then the left hand's."""

    of_note: Ints  # for each row of Score.played, its stroke
    hand: Ints
    bar: Ints
    onset_quarter: Floats
    onset_seconds: Floats
    end_quarter: Floats  # when its longest note ends
    low: Ints
    high: Ints
    size: Ints
    black: Ints  # black keys among them
    classes: Ints  # a bit for each pitch class
    graces: Ints  # grace notes that lead to it
    flags: Ints  # NoteFlag, of any of its notes

    def __len__(self) -> int:
        return len(self.hand)

    def has(self, flag: NoteFlag) -> Bools:
        return (self.flags & int(flag)) != 0

    def before(self, steps: int) -> Ints:
        """The row so many strokes earlier in the same hand, or else that hand's first."""
        return np.maximum(np.arange(len(self)) - steps, self._first_of_hand)

    @cached_property
    def _first_of_hand(self) -> Ints:
        return np.searchsorted(self.hand, self.hand)

    @cached_property
    def previous(self) -> Ints:
        return self.before(1)

    @cached_property
    def span(self) -> Ints:
        return self.high - self.low

    @cached_property
    def gap_seconds(self) -> Floats:
        """Since the hand's previous stroke; infinite for its first."""
        gap = self.onset_seconds - self.onset_seconds[self.previous]
        return np.where(self.previous == np.arange(len(self)), np.inf, gap)

    @cached_property
    def step(self) -> Ints:
        """Twice the signed move of the stroke's middle, in semitones."""
        middle = self.low + self.high
        return middle - middle[self.previous]

    @cached_property
    def leap(self) -> Ints:
        """How far the whole hand must move to get here, in semitones."""
        return self.compass(2) - np.maximum(self.span, self.span[self.previous])

    def compass(self, count: int) -> Ints:
        """From the lowest to the highest key of the last `count` strokes, in semitones."""
        rows = self.recent[:count]
        return np.asarray(self.high[rows].max(axis=0) - self.low[rows].min(axis=0))

    @cached_property
    def recent(self) -> Ints:
        """Row n is `before(n)`, as far back as a pianist's short memory goes."""
        return np.maximum(np.arange(len(self)) - np.arange(13)[:, None], self._first_of_hand)

    @cached_property
    def other(self) -> Ints:
        """The other hand's latest stroke, at this moment or before; else the stroke itself."""
        split = int(np.searchsorted(self.hand, Hand.LEFT))
        right, left = self.onset_quarter[:split], self.onset_quarter[split:]
        latest = np.concatenate(
            [np.searchsorted(left, right, "right"), np.searchsorted(right, left, "right")]
        )
        offset = np.where(self.hand == Hand.RIGHT, split, 0)
        return np.where(latest > 0, offset + latest - 1, np.arange(len(self)))

    @cached_property
    def is_new(self) -> Bools:
        """Whether the hand has not yet played these last four strokes in a row."""
        shape = mix(self.low + 128 * self.high + 128**2 * self.classes)
        phrase = sum(shape[rows] >> np.uint64(n) for n, rows in enumerate(self.recent[:4]))
        is_new = np.zeros(len(self), dtype=bool)
        is_new[np.unique(phrase + self.hand.astype(np.uint64), return_index=True)[1]] = True
        return is_new


def mix(values: Ints) -> NDArray[np.uint64]:
    """Scatter integers over 64 bits, so that sums of them serve as fingerprints."""
    bits = (values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return bits ^ (bits >> np.uint64(29))


def find_strokes(score: Score) -> Strokes:
    played = score.played
    order = np.lexsort((played.has(NoteFlag.GRACE), played.bar, played.onset_quarter, played.hand))
    notes = played.take(order)
    opens = np.diff(notes.onset_quarter, prepend=-np.inf) != 0
    opens[1:] |= (np.diff(notes.hand) != 0) | (np.diff(notes.bar) != 0)
    of_note = np.empty(len(notes), dtype=np.int64)
    of_note[order] = np.cumsum(opens) - 1
    # Where grace notes lead to no note of their hand, one of them stands in for it.
    is_main = opens | ~notes.has(NoteFlag.GRACE)
    main = notes.take(is_main)
    first = np.flatnonzero(opens[is_main])
    size = np.diff(first, append=len(main))
    onset = main.onset_quarter[first]
    return Strokes(
        of_note=of_note,
        hand=main.hand[first],
        bar=main.bar[first],
        onset_quarter=onset,
        onset_seconds=score.tempo.seconds_at(onset),
        end_quarter=onset + np.maximum.reduceat(main.duration_quarter, first),
        low=main.pitch_midi[first],
        high=main.pitch_midi[first + size - 1],
        size=size,
        black=np.add.reduceat(_IS_BLACK[main.pitch_midi % 12], first),
        classes=np.bitwise_or.reduceat(1 << main.pitch_midi % 12, first),
        graces=np.bincount(of_note, minlength=len(first)) - size,
        flags=np.bitwise_or.reduceat(main.flags, first),
    )
