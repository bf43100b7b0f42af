"""Melodic lines, and the moves between their notes.

A line is one notated voice. A chord in it counts as its top note, or in a left hand as its
bottom note. Moves are measured across rests.
"""

from dataclasses import dataclass

import numpy as np

from core.features.context.intervals import quality, staff_steps
from core.features.context.statistics import changes, run_lengths
from core.model.score import Bools, Floats, Hand, Ints, Notes, Table

SLACK_QUARTER = 1e-4  # sums of tuplets are not exact


@dataclass(frozen=True, eq=False)
class Lines(Table):
    """A row for each note or chord, line after line."""

    line: Ints  # from 0
    onset_quarter: Floats
    duration_quarter: Floats
    pitch_midi: Ints
    spelling_fifths: Ints
    chord_size: Ints
    row: Ints  # in the notes that the lines were made from

    @property
    def end_quarter(self) -> Floats:
        return self.onset_quarter + self.duration_quarter


@dataclass(frozen=True, eq=False)
class Moves(Table):
    """A row for each pair of successive notes in a line."""

    line: Ints
    origin: Ints  # the earlier note's row in Lines; the later one follows it
    semitones: Ints
    steps: Ints  # see staff_steps
    direction: Ints  # -1, 0 or 1
    quality: Ints  # see QUALITIES
    rest_quarter: Floats  # the silence between the two

    @property
    def joined(self) -> Bools:
        return self.rest_quarter < SLACK_QUARTER


def strand_of(notes: Notes) -> Ints:
    """Tells staves apart, and hands that share a staff."""
    return notes.staff * 3 + notes.hand + 1


def find_lines(notes: Notes, *keys: Ints) -> Lines:
    """A line for each combination of `keys`, which are columns beside the notes."""
    outermost_first = np.where(notes.hand == Hand.LEFT, notes.pitch_midi, -notes.pitch_midi)
    order = np.lexsort((outermost_first, notes.onset_quarter, *reversed(keys)))
    new_line = changes(*(key[order] for key in keys))
    first = new_line | changes(notes.onset_quarter[order])
    rows = order[first]
    return Lines(
        np.cumsum(new_line[first]) - 1,
        notes.onset_quarter[rows],
        notes.duration_quarter[rows],
        notes.pitch_midi[rows],
        notes.spelling_fifths[rows],
        run_lengths(first),
        rows,
    )


def find_moves(lines: Lines) -> Moves:
    origin = np.flatnonzero(lines.line[1:] == lines.line[:-1])
    semitones = lines.pitch_midi[origin + 1] - lines.pitch_midi[origin]
    fifths = lines.spelling_fifths[origin + 1] - lines.spelling_fifths[origin]
    steps = staff_steps(semitones, fifths)
    direction = np.sign(np.where(steps, steps, semitones))
    rest = np.maximum(lines.onset_quarter[origin + 1] - lines.end_quarter[origin], 0)
    return Moves(
        lines.line[origin], origin, semitones, steps, direction, quality(fifths * direction), rest
    )
