"""What each hand has under its fingers, moment by moment.

A grip is the keys that one hand strikes at once, with those that it still holds. Each grace note
is a grip of its own. Keys are mirrored as in `hand`, and fill a grip's slots from the thumb out.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from core.model.player import Reach
from core.model.reach import FINGERS
from core.model.score import Bools, Floats, Ints, NoteFlag, Score
from core.technique.fingering.hand import can_take, mirrored, reaches

_Value = TypeVar("_Value", bound=np.generic)

EMPTY = -1
_GRACE_SECONDS = 0.08
_OVERLAP_SECONDS = 0.06  # a recorded legato overlaps this much without holding anything
_BREATH_SECONDS = 0.05  # a shorter silence still joins two notes
_FREE_SECONDS = 0.6  # after this long a rest, the hand starts afresh


@dataclass(frozen=True, eq=False)
class Grips:
    """A row a grip: the right hand's in order of time, then the left hand's."""

    of_note: Ints  # for each row of Score.played, its grip
    is_dropped: Bools  # for each row of Score.played: the hand cannot hold it to its end
    row: Ints  # a column a slot: the row of Score.played, or EMPTY
    key: Ints  # a column a slot; empty slots repeat the last key
    is_struck: Bools  # a column a slot
    is_held: Bools  # a column a slot
    is_pedalled: Bools  # a column a slot: the pedal would sustain the key
    size: Ints  # filled slots
    struck: Ints  # keys struck, which may be more than the hand has fingers
    hand: Ints
    reach: Ints
    bar: Ints
    in_bar_quarter: Floats
    beat_quarter: Floats
    gap_seconds: Floats  # since the hand's previous grip; infinite for its first
    rest_seconds: Floats  # the part of that gap in which it holds nothing
    flags: Ints  # NoteFlag, of any note struck

    def __len__(self) -> int:
        return len(self.size)

    def has(self, flag: NoteFlag) -> Bools:
        return np.asarray((self.flags & int(flag)) != 0)

    @cached_property
    def edge_slots(self) -> Ints:
        """Two columns: the slots of the innermost and the outermost key struck."""
        last = FINGERS - 1 - self.is_struck[:, ::-1].argmax(axis=1)
        return np.column_stack([self.is_struck.argmax(axis=1), last])

    @cached_property
    def edges(self) -> Ints:
        """Two columns: the innermost and the outermost key struck."""
        return np.take_along_axis(self.key, self.edge_slots, axis=1)

    @cached_property
    def steps(self) -> Ints:
        """How far both edges have moved since the previous grip."""
        return self.edges - previous(self.edges)

    @cached_property
    def keys_code(self) -> Ints:
        """A number below 2**40 that is the same where the same keys are down."""
        return np.asarray(self.key @ 256 ** np.arange(FINGERS))

    @cached_property
    def is_joined(self) -> Bools:
        """Whether neither a rest nor a staccato parts it from the previous grip."""
        return (self.rest_seconds < _BREATH_SECONDS) & ~previous(self.has(NoteFlag.STACCATO))

    @cached_property
    def is_line(self) -> Bools:
        """Whether it and the hand's previous grip each strike a single key."""
        is_single: Bools = self.struck == 1
        return is_single & previous(is_single) & np.isfinite(self.gap_seconds)

    @cached_property
    def opens(self) -> Bools:
        """Whether it opens a stretch, whose fingering does not depend on what came before."""
        return self.rest_seconds >= _FREE_SECONDS


def previous(column: NDArray[_Value], count: int = 1) -> NDArray[_Value]:
    """The value so many rows earlier, or else the first row's."""
    return np.concatenate([np.repeat(column[:1], min(count, len(column)), axis=0), column[:-count]])


def find_grips(score: Score, reach: Reach, tempo: float) -> Grips:
    """`tempo` is a factor on the score's own. The score must have notes to play."""
    notes = score.played
    key, is_grace = mirrored(notes.pitch_midi, notes.hand), notes.has(NoteFlag.GRACE)
    turn = np.where(is_grace, notes.grace_order, np.iinfo(np.int64).max)
    order = np.lexsort((key, turn, notes.onset_quarter, notes.hand))
    is_first = np.zeros(len(notes), dtype=bool)
    for column in (notes.hand[order], notes.onset_quarter[order], turn[order]):
        is_first |= column != previous(column)
    is_first[0] = True
    starts = np.flatnonzero(is_first)
    first, of_note = order[starts], np.empty(len(notes), dtype=np.int64)
    of_note[order] = np.cumsum(is_first) - 1

    hand, bar, onset_quarter = notes.hand[first], notes.bar[first], notes.onset_quarter[first]
    end_quarter = notes.onset_quarter + notes.duration_quarter
    onset = score.tempo.seconds_at(onset_quarter) / tempo
    end = score.tempo.seconds_at(end_quarter) / tempo
    is_short = notes.has(NoteFlag.STACCATO)
    # On one clock, with the left hand after the right, both hands are searched at once.
    later = end.max() + 1.0
    clock, end = onset + later * hand, end + later * notes.hand
    held_until = np.where(is_short, (clock[of_note] + end) / 2, end) - _OVERLAP_SECONDS
    last_grip = np.maximum(clock.searchsorted(held_until) - 1, of_note)
    last_grip[is_grace] = of_note[is_grace]

    is_new_hand = np.diff(hand, prepend=-1) != 0
    gap = np.where(is_new_hand, np.inf, clock - previous(clock))
    gap[previous(is_grace[first]) & (gap == 0)] = _GRACE_SECONDS
    rest = clock - previous(np.maximum.accumulate(np.maximum.reduceat(end[order], starts)))
    hand_reach = np.array(reaches(reach))[hand]
    struck = np.diff(starts, append=len(notes))
    held_rows, held_grips, dropped_at = _held(of_note, last_grip, key, hand_reach)
    row = _slots(np.append(order, held_rows), np.append(of_note[order], held_grips), key)
    is_filled = row != EMPTY
    is_struck = is_filled & (of_note[row] == np.arange(len(row))[:, None])
    # The pedal may lift a quaver early, but not before the hand's last grip under the note.
    until = np.maximum(end_quarter - 0.5, onset_quarter[last_grip] + 1e-6)
    is_pedalled = _is_pedalled(score, until[row], onset_quarter[:, None])
    return Grips(
        of_note=of_note,
        is_dropped=(dropped_at > 0) & ~_is_pedalled(score, until, onset_quarter[dropped_at]),
        row=row,
        key=np.where(is_filled, key[row], np.where(is_filled, key[row], -999).max(1)[:, None]),
        is_struck=is_struck,
        is_held=is_filled & ~is_struck,
        is_pedalled=is_pedalled,
        size=is_filled.sum(axis=1),
        struck=struck,
        hand=hand,
        reach=hand_reach,
        bar=bar,
        in_bar_quarter=onset_quarter - score.bars.start_quarter[bar],
        beat_quarter=score.bars.beat_quarter[bar],
        gap_seconds=gap,
        rest_seconds=np.where(is_new_hand, np.inf, np.maximum(rest, 0)),
        flags=np.bitwise_or.reduceat(notes.flags[order], starts),
    )


def _held(of_note: Ints, last_grip: Ints, key: Ints, reach: Ints) -> tuple[Ints, Ints, Ints]:
    """Each row and later grip in which it is still held, and by row where it is let go, or 0.

    A hold ends once the key is struck again, or no fingers can take it with the other keys. The
    latest notes are kept first.
    """
    dropped_at = np.zeros(len(key), dtype=np.int64)
    long_rows = np.flatnonzero(last_grip > of_note)[::-1]
    if not len(long_rows):
        return long_rows, long_rows, dropped_at
    struck = key[np.argsort(of_note, kind="stable")].tolist()
    bounds, limits = [0, *np.bincount(of_note).cumsum().tolist()], reach.tolist()
    taken: dict[int, list[int]] = {}
    rows, grips = [], []
    columns = (long_rows, key[long_rows], of_note[long_rows], last_grip[long_rows])
    for row, held, first, last in zip(*(column.tolist() for column in columns), strict=True):
        for grip in range(first + 1, last + 1):
            keys = taken.get(grip) or struck[bounds[grip] : bounds[grip + 1]]
            if held in keys:
                break
            keys = sorted([*keys, held])
            if keys[-1] - keys[0] > limits[grip] or (
                len(keys) > 2 and not can_take(tuple(each - keys[0] for each in keys), limits[grip])
            ):
                dropped_at[row] = grip
                break
            taken[grip] = keys
            rows.append(row)
            grips.append(grip)
    return np.array(rows, dtype=np.int64), np.array(grips, dtype=np.int64), dropped_at


def _slots(rows: Ints, grips: Ints, key: Ints) -> Ints:
    """Of more than five keys, the outer five get slots."""
    order = np.lexsort((key[rows], grips))
    rows, grips = rows[order], grips[order]
    count = np.bincount(grips)
    slot = np.arange(len(rows)) - (np.cumsum(count) - np.minimum(count, FINGERS))[grips]
    table = np.full((len(count), FINGERS), EMPTY)
    table[grips[slot >= 0], slot[slot >= 0]] = rows[slot >= 0]
    return table


def _is_pedalled(score: Score, until_quarter: Floats, now_quarter: Floats) -> Bools:
    """Whether the pedal is down by now, and stays down until then."""
    pedal = score.pedal
    up_quarter = np.append(-np.inf, pedal.up_quarter)
    latest = pedal.down_quarter.searchsorted(now_quarter + 1e-6)
    return np.asarray(up_quarter[latest] >= np.maximum(until_quarter, now_quarter + 1e-6))
