"""Compares what a pianist would read on the page with the Score, note by note."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from core.engraving.misreading import Fault, Misreading
from core.engraving.sight_reading import HEAD_WIDTH, ReadBar, ReadNote
from core.model.pitch import staff_step
from core.model.score import Hand, NoteFlag, Notes, Score

_SEMITONES = (0, 2, 4, 5, 7, 9, 11)
# Voices that would collide stand side by side, even where one of them is hidden.
_COLUMN, _CROWDED_COLUMN = 1.6 * HEAD_WIDTH, 3.3 * HEAD_WIDTH
_WIDEST_BLANK = 10 * HEAD_WIDTH  # before a note on the first beat
_SAME_TIME_QUARTER = 0.04  # files round the lengths of tuplets


class _Expected(NamedTuple):
    bar: int
    onset: float | None  # None for a note that has no column of its own, such as a grace note
    pitch_midi: int
    step: int
    alteration: int
    is_played: bool
    is_tied_to: bool = False


class PageCheck:
    """`notes` are those of the score that the page should show.

    The pitches on `transposing` staves are not compared, as they do not sound as they read.
    """

    def __init__(self, score: Score, notes: Notes, transposing: Container[int] = ()) -> None:
        self._bar_ids: list[int] = score.bars.written_id.tolist()
        self._bar_starts: list[float] = score.bars.start_quarter.tolist()
        self._transposing = transposing
        self._expected = _expected(notes)
        self._by_bar: defaultdict[int, list[int]] = defaultdict(list)
        for written_id, note in self._expected.items():
            self._by_bar[note.bar].append(written_id)
        ties = zip(score.tied.written_id.tolist(), score.tied.struck_id.tolist(), strict=True)
        for tied, struck in ties:
            if struck in self._expected:
                self._expected[tied] = self._expected[struck]._replace(onset=None, is_tied_to=True)

    def position(self, written_id: int) -> int:
        return max(bisect_right(self._bar_ids, written_id) - 1, 0)

    def misreadings(self, bars: list[ReadBar], due: range) -> list[Misreading]:
        """Of one system, which should show the bars at the positions `due`."""
        found: list[Misreading] = []
        seen: set[int] = set()
        abbreviated: set[int] = set()
        for bar in bars:
            position = self.position(bar.written_id)
            notes = [
                (note, expected)
                for note in bar.notes
                if (expected := self._expected.get(note.written_id))
            ]
            seen.update(note.written_id for note in bar.notes)
            abbreviated.update([position] * bar.is_abbreviated)
            found += self._wrong_pitches(notes, position)
            timed = [each for each in notes if each[0].written_id not in bar.alternating]
            late = list(_out_of_time(timed, position))
            if bar.blank > _WIDEST_BLANK:
                start = self._bar_starts[position]
                late += (note.written_id for note, expected in notes if expected.onset == start)
            found += (
                Misreading(Fault.TIME, position, name, self._expected[name].is_played)
                for name in late
            )
        found += (
            Misreading(Fault.MISSING, position, name, self._expected[name].is_played)
            for position in due
            if position not in abbreviated
            for name in self._by_bar[position]
            if name not in seen and not self._may_stand_before(name, due)
        )
        return found

    def _may_stand_before(self, written_id: int, due: range) -> bool:
        """A grace note that closes a bar counts, in the Score, to the next."""
        note = self._expected[written_id]
        return note.onset is None and note.bar == due.start > 0

    def _wrong_pitches(
        self, notes: list[tuple[ReadNote, _Expected]], bar: int
    ) -> Iterator[Misreading]:
        for read, expected in notes:
            if not read.has_clef:
                yield Misreading(Fault.CLEF, bar, read.written_id, expected.is_played)
            if read.step is None or read.staff in self._transposing:
                continue
            step = expected.step if read.other_step == expected.step else read.step
            natural = 12 * (step // 7 + 1) + _SEMITONES[step % 7]
            if expected.pitch_midi - natural in read.alterations:
                continue
            too_high = step - expected.step
            if expected.is_tied_to:  # the tie carries its sign, and may join two spellings
                is_wrong = abs(too_high) > 1
            else:
                is_wrong = bool(too_high or read.alterations)
            if is_wrong:
                fault = Fault.PLACE if too_high else Fault.ACCIDENTAL
                pitch = (read.staff, expected.step, expected.alteration, too_high)
                yield Misreading(fault, bar, read.written_id, expected.is_played, *pitch)


def _expected(notes: Notes) -> dict[int, _Expected]:
    ids, first, strikes = np.unique(notes.written_id, return_index=True, return_counts=True)
    notes = notes.take(first)
    has_column = (strikes == 1) & ~notes.has(NoteFlag.GRACE)
    onsets = np.where(has_column, notes.onset_quarter, None)  # type: ignore[call-overload]
    steps = staff_step(notes.pitch_midi, notes.spelling_fifths)
    alterations = (notes.spelling_fifths + 1) // 7
    columns = (notes.bar, onsets, notes.pitch_midi, steps, alterations, notes.hand != Hand.NONE)
    return dict(zip(ids.tolist(), map(_Expected, *(c.tolist() for c in columns)), strict=True))


def _out_of_time(notes: list[tuple[ReadNote, _Expected]], bar: int) -> Iterator[int]:
    """Notes struck together must stand in one column, and later ones to the right of it."""
    timed = []
    for read, expected in notes:
        if expected.onset is not None:
            if expected.bar == bar:
                timed.append((expected.onset, read))
            else:
                yield read.written_id
    timed.sort(key=itemgetter(0))
    before = (-np.inf, -np.inf)  # the onset and the x of the column before
    for onset, group in groupby(timed, key=itemgetter(0)):
        column = [read for _, read in group]
        x = min(read.right_x for read in column)
        is_early = x <= before[1] and onset - before[0] > _SAME_TIME_QUARTER
        for read in column:
            if _is_outside(read, x, column, notes) or (is_early and read.right_x <= before[1]):
                yield read.written_id
        before = onset, min(read.x for read in column)


def _is_outside(
    note: ReadNote, x: float, column: list[ReadNote], bar: list[tuple[ReadNote, _Expected]]
) -> bool:
    """Whether a note stands too far right of `x`, where the notes of its column begin."""
    if not x + _COLUMN < note.x <= x + _CROWDED_COLUMN:
        return note.x > x + _COLUMN
    if any(each.staff != note.staff and abs(each.x - note.x) < HEAD_WIDTH / 2 for each in column):
        return False
    return not any(each.staff == note.staff and x - HEAD_WIDTH < each.x < note.x for each, _ in bar)
