"""The difficulty measure of Miyaji, Sawada, Huang and Toda, and its linear models.

Seven features a bar (DM-bar), whose mean over the bars is DM-whole. The hands are pooled, and
grace notes are left out. An empty bar has 0 for all but Key and QPM.
"""

from dataclasses import dataclass

import numpy as np

from core.model.score import Floats, Ints, NoteFlag, Notes, Score
from core.model.tonality import outside_signature


@dataclass(frozen=True)
class PaperFeature:
    key: str
    name: str
    plain_name: str
    unit: str
    meaning: str


PAPER_FEATURES = (
    PaperFeature(
        "notes", "Notes", "notes in the bar", "notes", "How many keys are struck in the bar."
    ),
    PaperFeature(
        "sn", "SN", "notes at once", "notes at once", "How many keys go down together, on average."
    ),
    PaperFeature(
        "key",
        "Key",
        "sharps or flats in the key",
        "sharps or flats",
        "How many sharps or flats the signature has.",
    ),
    PaperFeature(
        "accidental",
        "Accidental",
        "notes outside the key",
        "of the notes",
        "The share of notes that lie outside the key.",
    ),
    PaperFeature(
        "move",
        "Move",
        "movement from note to note",
        "semitones a quarter-bar",
        "How far the music moves from note to note, counting more where the notes are short.",
    ),
    PaperFeature(
        "spread",
        "Spread",
        "width of chords",
        "semitones",
        "The average distance from the lowest to the highest of the keys struck together.",
    ),
    PaperFeature("qpm", "QPM", "tempo", "quarters a minute", "The tempo at the start of the bar."),
)


@dataclass(frozen=True, eq=False)
class Linear:
    """A least-squares fit, with the standardisation folded into its weights."""

    weights: Floats
    intercept: float

    def __call__(self, features: Floats) -> Floats:
        return np.asarray(features @ self.weights + self.intercept)


@dataclass(frozen=True, eq=False)
class PaperModels:
    whole: Linear  # model 1, on DM-whole; applied to DM-bar, it gives a bar's level
    with_bar_statistics: Linear  # model 2, which gives a piece's level
    with_bar_count: Linear  # model 3, for comparison
    radar_limits: Floats  # for each feature, the value that few training bars exceed


def with_bar_statistics(dm_bar: Floats, whole: Linear) -> Floats:
    levels = whole(dm_bar)
    statistics = [levels.max(), levels.mean(), levels.min(), np.ptp(levels)]
    return np.append(dm_bar.mean(axis=0), statistics)


def with_bar_count(dm_bar: Floats) -> Floats:
    return np.append(dm_bar.mean(axis=0), len(dm_bar))


def at_tempo(dm_bar: Floats, factor: float) -> Floats:
    return np.asarray(
        dm_bar * np.array([factor if f.key == "qpm" else 1.0 for f in PAPER_FEATURES])
    )


def measure(score: Score) -> Floats:
    """DM-bar: a row a bar, a column for each of PAPER_FEATURES."""
    bars = score.bars
    notes = score.played.take(~score.played.has(NoteFlag.GRACE))
    is_first = np.diff(notes.onset_quarter, prepend=-np.inf) != 0
    first = np.flatnonzero(is_first)
    last = first + np.diff(first, append=len(notes)) - 1
    bar = notes.bar[first]

    def total(where: Ints, values: Floats | Ints | None = None) -> Floats:
        return np.bincount(where, values, len(bars)).astype(np.float64)

    count = total(notes.bar)
    onsets = np.maximum(total(bar), 1)
    outside = outside_signature(notes, bars)
    return np.column_stack(
        [
            count,
            count / onsets,
            np.minimum(np.abs(bars.key_fifths), 7),
            total(notes.bar[outside]) / np.maximum(count, 1),
            total(bar[:-1], _moves(notes, first, last, bars.metre_quarter[bar[:-1]])),
            total(bar, notes.pitch_midi[last] - notes.pitch_midi[first]) / onsets,
            score.tempo.qpm_at(bars.start_quarter),
        ]
    )


def _moves(notes: Notes, first: Ints, last: Ints, metre_quarter: Floats) -> Floats:
    """The paper's p / d from each onset to the next."""
    pitch, size = notes.pitch_midi, last - first + 1
    low, high = pitch[first], pitch[last]

    def nearest_to(neighbour: Ints) -> Ints:
        return np.minimum.reduceat(np.abs(pitch - np.repeat(neighbour, size)), first)

    width = np.select(
        [size[1:] == 1, size[:-1] == 1],
        [nearest_to(np.roll(low, -1))[:-1], nearest_to(np.roll(low, 1))[1:]],
        np.abs(np.diff(low)) + np.abs(np.diff(high)),
    )
    shortest = np.minimum.reduceat(notes.duration_quarter, first)[:-1] * 4 / metre_quarter
    is_soon = np.diff(notes.onset_quarter[first]) < metre_quarter / 2 - 1e-6
    counts = is_soon & (np.diff(notes.bar[first]) == 0) & (shortest > 0)
    return np.asarray(np.divide(width, shortest, out=np.zeros(len(width)), where=counts))
