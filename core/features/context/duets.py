"""Pairs of lines heard against each other, sampled whenever either strikes a note."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.features.context.intervals import staff_steps
from core.features.context.lines import SLACK_QUARTER, Lines
from core.features.context.statistics import changes
from core.model.score import Bools, Floats, Ints, Table

MOST_LINES_PAIRED = 8  # with more, each is paired only with the lowest


@dataclass(frozen=True, eq=False)
class Duets(Table):
    """A row for each moment at which both lines sound. Columns of two hold upper, then lower."""

    onset_quarter: Floats
    follows: Bools  # the row before is the same pair's last moment, with no rest since
    struck: Bools  # rows x 2
    moved: Ints  # rows x 2: semitones since the row before; meaningful where it follows
    semitones: Ints  # upper minus lower, so negative where they cross
    steps: Ints  # the distance on the staff, never negative
    row: Ints  # in the notes: one of those just struck


def find_duets(lines: Lines) -> Duets:
    rows = np.split(np.arange(len(lines)), np.flatnonzero(changes(lines.line))[1:])
    rows.sort(key=lambda line: -lines.pitch_midi[line].mean())
    pairs = combinations(rows, 2)
    chosen = [pair for pair in pairs if len(rows) <= MOST_LINES_PAIRED or pair[1] is rows[-1]]
    moments, current, follows = map(
        np.concatenate, zip(*(_sample(lines, *pair) for pair in chosen), strict=True)
    )
    pitch, spelling = lines.pitch_midi[current], lines.spelling_fifths[current]
    struck = lines.onset_quarter[current] == moments[:, None]
    semitones = pitch[:, 0] - pitch[:, 1]
    return Duets(
        moments,
        follows,
        struck,
        pitch - np.roll(pitch, 1, axis=0),
        semitones,
        np.abs(staff_steps(semitones, spelling[:, 0] - spelling[:, 1])),
        lines.row[np.where(struck[:, 0], current[:, 0], current[:, 1])],
    )


def _sample(lines: Lines, upper: Ints, lower: Ints) -> tuple[Floats, Ints, Bools]:
    onsets, ends = lines.onset_quarter, lines.end_quarter
    moments = np.sort(np.concatenate([onsets[upper], onsets[lower]]))
    moments = moments[changes(moments) & (moments >= max(onsets[upper[0]], onsets[lower[0]]))]
    current = np.column_stack(
        [line[np.searchsorted(onsets[line], moments, side="right") - 1] for line in (upper, lower)]
    )
    until = np.minimum(ends[current[:, 0]], ends[current[:, 1]])
    both = until > moments + SLACK_QUARTER
    # A gap of a sixteenth is articulation, which MIDI files write out, and not yet a rest.
    follows = np.append(False, both[:-1] & (until[:-1] > moments[1:] - 0.25 + SLACK_QUARTER))
    return moments[both], current[both], follows[both]
