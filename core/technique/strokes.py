"""What each hand does, stroke by stroke. A stroke is the keys that one hand strikes at once.

Only keys, times and the metre count, so that a piece is the same from any format and in any note
values. Seconds are at the score's own tempo.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.model.score import Bools, Floats, Hand, Ints, NoteFlag, Score
from core.technique.keyboard import is_black

HANDS = (Hand.RIGHT, Hand.LEFT)
_MEMORY = 9  # strokes


@dataclass(frozen=True, eq=False)
class Strokes:
    """A row a stroke: the right hand's in order of time, then the left hand's."""

    of_note: Ints  # for each row of Score.played, its stroke
    hand: Ints
    bar: Ints
    onset_quarter: Floats
    onset_seconds: Floats
    in_bar_quarter: Floats
    beats: Ints  # the upper figure of the time signature
    metre_changes: Bools  # its bar has another length than the one before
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
        return np.asarray((self.flags & int(flag)) != 0)

    @cached_property
    def recent(self) -> Ints:
        """Row n holds the stroke n earlier in the same hand, or else that hand's first."""
        first_of_hand = np.searchsorted(self.hand, self.hand)
        return np.asarray(
            np.maximum(np.arange(len(self)) - np.arange(_MEMORY)[:, None], first_of_hand)
        )

    @property
    def previous(self) -> Ints:
        return np.asarray(self.recent[1])

    @cached_property
    def span(self) -> Ints:
        return self.high - self.low

    @cached_property
    def unrolled_span(self) -> Ints:
        """The span that the hand must cover at once: 0 for a chord that is marked as rolled."""
        return np.where(self.has(NoteFlag.ROLLED), 0, self.span)

    @cached_property
    def is_in_odd_metre(self) -> Bools:
        """Whether its bar has five beats, seven or the like."""
        return np.asarray((self.beats > 4) & (self.beats % 3 != 0) & (self.beats % 4 != 0))

    @cached_property
    def gap_seconds(self) -> Floats:
        """Since the hand's previous stroke; infinite for its first."""
        gap = self.onset_seconds - self.onset_seconds[self.previous]
        return np.where(self.previous == np.arange(len(self)), np.inf, gap)

    @cached_property
    def gap_quarter(self) -> Floats:
        """Since the hand's previous stroke; 0 for its first."""
        return self.onset_quarter - self.onset_quarter[self.previous]

    @cached_property
    def shape(self) -> Ints:
        """A number that is the same where the same keys are struck."""
        return self.low + 128 * self.high + 128**2 * self.classes

    @cached_property
    def moves(self) -> Bools:
        """Whether it strikes other keys than the previous stroke."""
        return np.asarray(self.shape != self.shape[self.previous])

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
    def recent_classes(self) -> Ints:
        """The pitch classes of the hand's last eight strokes."""
        return np.asarray(np.bitwise_or.reduce(self.classes[self.recent[:8]], axis=0))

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
    def is_accompanied(self) -> Bools:
        """Whether the other hand has played within two of this hand's gaps."""
        since = self.onset_quarter - self.onset_quarter[self.other]
        return np.asarray((self.hand[self.other] != self.hand) & (since < 2.01 * self.gap_quarter))

    @cached_property
    def is_new(self) -> Bools:
        """Whether the hand has not yet played these last four strokes in a row."""
        shape = mix(self.shape)
        phrase = sum(shape[rows] >> np.uint64(n) for n, rows in enumerate(self.recent[:4]))
        is_new = np.zeros(len(self), dtype=bool)
        is_new[np.unique(phrase + self.hand.astype(np.uint64), return_index=True)[1]] = True
        return is_new


def mix(values: Ints) -> NDArray[np.uint64]:
    """Scatter integers over 64 bits, so that sums of them serve as fingerprints."""
    bits = (values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(bits ^ (bits >> np.uint64(29)))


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
    onset, bar = main.onset_quarter[first], main.bar[first]
    metre = score.bars.metre_quarter
    return Strokes(
        of_note=of_note,
        hand=main.hand[first],
        bar=bar,
        onset_quarter=onset,
        onset_seconds=score.tempo.seconds_at(onset),
        in_bar_quarter=onset - score.bars.start_quarter[bar],
        beats=score.bars.beats[bar],
        metre_changes=(np.diff(metre, prepend=metre[0]) != 0)[bar],
        end_quarter=onset + np.maximum.reduceat(main.duration_quarter, first),
        low=main.pitch_midi[first],
        high=main.pitch_midi[first + size - 1],
        size=size,
        black=np.add.reduceat(is_black(main.pitch_midi), first),
        classes=np.bitwise_or.reduceat(1 << main.pitch_midi % 12, first),
        graces=np.bincount(of_note, minlength=len(first)) - size,
        flags=np.bitwise_or.reduceat(main.flags, first),
    )
