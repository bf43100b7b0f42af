"""How each hand gets from one stroke to the next: the columns that the finders share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.model.pitch import class_name, staff_step
from core.model.reach import OCTAVE
from core.model.score import Bools, Floats, Hand, Ints, NoteFlag, Score
from core.technique.figures.runs import Runs, after, before, chains
from core.technique.strokes import Strokes

SLACK_QUARTER = 0.012  # times closer than this are the same, however a file rounds its tuplets
_FLICK_QUARTER = 0.11  # quicker than 32nd notes
_HELD = 1.4  # times as long as the moving note, from which a note belongs to another voice


@dataclass(frozen=True, eq=False)
class Motion:
    """Every column has a row a stroke. Intervals are in semitones, from the previous stroke."""

    score: Score
    strokes: Strokes

    def __len__(self) -> int:
        return len(self.strokes)

    @cached_property
    def _main_notes(self) -> tuple[Ints, Ints]:
        """Rows of `score.played` by stroke and then pitch, and where each stroke's begin."""
        of_note, size = self.strokes.of_note, self.strokes.size
        order = np.lexsort((self.score.played.has(NoteFlag.GRACE), of_note))
        counts = size + self.strokes.graces
        place = np.arange(len(order)) - (counts.cumsum() - counts)[of_note[order]]
        return order[place < size[of_note[order]]], size.cumsum() - size

    def notes_of(self, rows: Ints) -> Ints:
        """The rows of `score.played` that these strokes strike, without their grace notes."""
        notes, starts = self._main_notes
        size = self.strokes.size[rows]
        return np.asarray(
            notes[(starts[rows] - size.cumsum() + size).repeat(size) + np.arange(size.sum())]
        )

    def notes_with(self, rows: Ints, flag: NoteFlag) -> Ints:
        """Those of `notes_of` that have the flag."""
        notes = self.notes_of(rows)
        return np.asarray(notes[self.score.played.flags[notes] & flag != 0])

    @cached_property
    def low_note(self) -> Ints:
        notes, starts = self._main_notes
        return np.asarray(notes[starts])

    @cached_property
    def high_note(self) -> Ints:
        notes, starts = self._main_notes
        return np.asarray(notes[starts + self.strokes.size - 1])

    @cached_property
    def outer_note(self) -> Ints:
        """The right hand's top note, or the left hand's bottom one."""
        return np.where(self.strokes.hand == Hand.RIGHT, self.high_note, self.low_note)

    @cached_property
    def outer(self) -> Ints:
        return np.asarray(self.score.played.pitch_midi[self.outer_note])

    @cached_property
    def line_note(self) -> Ints:
        """The one note that moves on, while any others of the stroke are held; -1 in a chord."""
        notes, starts = self._main_notes
        length = self.score.played.duration_quarter[notes]
        shortest = np.minimum.reduceat(length, starts).repeat(self.strokes.size)
        is_short = length <= _HELD * shortest
        is_alone = np.add.reduceat(is_short, starts, dtype=np.int64) == 1
        return np.where(is_alone, np.add.reduceat(notes * is_short, starts), -1)

    @cached_property
    def is_line(self) -> Bools:
        return self.line_note >= 0

    @cached_property
    def is_bass(self) -> Bools:
        """Whether it is a single note or a bare octave."""
        size = self.strokes.size
        return np.asarray((size == 1) | ((size == 2) & (self.strokes.span == OCTAVE)))

    @cached_property
    def pitch(self) -> Ints:
        """The pitch of `line_note`. It means nothing in a chord."""
        return np.asarray(self.score.played.pitch_midi[self.line_note])

    @cached_property
    def move(self) -> Ints:
        return self.pitch - before(self.pitch)

    @cached_property
    def distance(self) -> Ints:
        return np.abs(self.move)

    @cached_property
    def is_step(self) -> Bools:
        """A link by a tone or a semitone, or by the wide step of the harmonic minor."""
        places = staff_step(self.pitch, self.score.played.spelling_fifths[self.line_note])
        is_wide_step = (self.distance == 3) & (np.abs(places - before(places)) == 1)
        return np.asarray(self.flows & (self.distance > 0) & ((self.distance <= 2) | is_wide_step))

    @cached_property
    def beat_quarter(self) -> Floats:
        return np.asarray(self.score.bars.beat_quarter[self.strokes.bar])

    @cached_property
    def pulse_quarter(self) -> Floats:
        """The conducted beat, and at least a quarter note."""
        return np.maximum(self.score.bars.pulse_quarter, 1.0)[self.strokes.bar]

    @cached_property
    def in_bar_quarter(self) -> Floats:
        """Since the downbeat, which a pickup or the second half of a split bar lacks."""
        bars = self.score.bars
        missing = np.maximum(bars.metre_quarter - bars.length_quarter, 0)
        is_late = np.abs(missing - before(bars.length_quarter)) < SLACK_QUARTER
        is_late[0] = len(bars) > 1
        for bar in np.flatnonzero(is_late[1:] & (missing[1:] > 0)) + 1:
            is_late[bar] = not (is_late[bar - 1] and missing[bar - 1])
        return np.asarray(self.strokes.in_bar_quarter + (missing * is_late)[self.strokes.bar])

    @cached_property
    def is_measured(self) -> Bools:
        """Whether there is a beat to count: not in a recording, nor in a cadenza's long bar."""
        bars = self.score.bars
        fits = bars.length_quarter < bars.metre_quarter + SLACK_QUARTER
        return np.asarray(fits[self.strokes.bar] & (not self.score.is_live))

    @cached_property
    def is_on_beat(self) -> Bools:
        return is_multiple(self.in_bar_quarter, self.beat_quarter)

    @cached_property
    def until_next_quarter(self) -> Floats:
        """To the hand's next stroke; for its last, that stroke's own length."""
        gap, strokes = after(self.strokes.gap_quarter), self.strokes
        return np.where(gap > 0, gap, strokes.end_quarter - strokes.onset_quarter)

    def within(self, pulses: float) -> Bools:
        """Links: whether the stroke comes at most so many pulses after the hand's last."""
        gap = self.strokes.gap_quarter
        return (gap > 0) & (gap < pulses * self.pulse_quarter + SLACK_QUARTER)

    @cached_property
    def is_near(self) -> Bools:
        return self.within(1)

    @cached_property
    def flows(self) -> Bools:
        """Links from one note of a line to the next, with no wait between them."""
        gap = self.strokes.gap_quarter
        is_pause = gap > 3.1 * np.maximum(before(gap), after(gap))
        return self._joins_line & ~is_pause & ~self.rolls.links(len(self))

    @cached_property
    def rolls(self) -> Runs:
        """Chords that are flicked upwards in one gesture, as a MIDI file writes out grace notes."""
        gap = self.strokes.gap_quarter
        is_flick = self._joins_line & (gap < _FLICK_QUARTER) & (self.move > 2)
        found = chains(is_flick).at_least(3)
        pace, wait = gap[found.last], gap[found.first]
        is_apart = ((wait > 2.5 * pace) | (wait == 0)) & (found.length <= 5)
        return found.where(is_apart & (self.until_next_quarter[found.last] > 2.5 * pace))

    @cached_property
    def _joins_line(self) -> Bools:
        return self.is_near & self.is_line & before(self.is_line)

    @cached_property
    def is_even(self) -> Bools:
        """Whether the last two gaps are about equal."""
        gap = self.strokes.gap_quarter
        return (gap > 0) & (np.abs(gap - before(gap)) < 0.2 * gap)

    @cached_property
    def alternates(self) -> Bools:
        """Whether the hand goes evenly back to the keys of the stroke before last."""
        shape = self.strokes.shape
        return np.asarray(self.is_even & self.strokes.moves & (shape == before(shape, 2)))

    def longest_note(self, stroke: int) -> int:
        notes = self.notes_of(np.array([stroke]))
        return int(notes[self.score.played.duration_quarter[notes].argmax()])

    def letter(self, note: int) -> str:
        """The name of a row of `score.played`, such as "F♯"."""
        return class_name(int(self.score.played.spelling_fifths[note]))


def is_multiple(time: Floats, unit: Floats | float) -> Bools:
    return np.asarray(np.abs(time - np.rint(time / unit) * unit) < SLACK_QUARTER)


def is_close(time: Floats, other: Floats | float) -> Bools:
    return np.asarray(np.abs(time - other) < SLACK_QUARTER)
