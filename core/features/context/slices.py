"""The music cut wherever a note starts or stops, so that each slice holds one sonority."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from core.features.context.lines import SLACK_QUARTER
from core.features.context.statistics import Column, changes
from core.model.score import Floats, Ints, Notes

CHORD_TYPES = (
    "one_class", "two_classes", "minor_triad", "major_triad", "diminished_triad",
    "augmented_triad", "other_three", "minor_seventh", "dominant_seventh", "major_seventh",
    "half_diminished_seventh", "diminished_seventh", "other_four", "five_or_more",
)  # fmt: skip
_SHAPES = {
    "minor_triad": (0, 3, 7),
    "major_triad": (0, 4, 7),
    "diminished_triad": (0, 3, 6),
    "augmented_triad": (0, 4, 8),
    "minor_seventh": (0, 3, 7, 10),
    "dominant_seventh": (0, 4, 7, 10),
    "major_seventh": (0, 4, 7, 11),
    "half_diminished_seventh": (0, 3, 6, 10),
    "diminished_seventh": (0, 3, 6, 9),
}


@dataclass(frozen=True, eq=False)
class Slices:
    """Needs at least one note."""

    notes: Notes
    edges_quarter: Floats
    first: Ints  # for each note, its first slice
    stop: Ints  # and the slice after its last

    @cached_property
    def quarters(self) -> Floats:
        return self.edges_quarter[1:] - self.edges_quarter[:-1]

    def counts(self, bins: Ints) -> NDArray[np.int16]:
        """Slices x bins: how many notes of each bin sound."""
        width = int(bins.max()) + 1
        steps = np.zeros(len(self.edges_quarter) * width, dtype=np.int16)
        np.add.at(steps, self.first * width + bins, np.int16(1))
        np.add.at(steps, self.stop * width + bins, np.int16(-1))
        return steps.reshape(-1, width).cumsum(axis=0, dtype=np.int16)[:-1]

    @cached_property
    def pitches(self) -> NDArray[np.int16]:
        """Slices x pitches, from the lowest pitch used."""
        return self.counts(self.notes.pitch_midi - self.notes.pitch_midi.min())

    @cached_property
    def pitch_count(self) -> Ints:
        return np.asarray(np.count_nonzero(self.pitches, axis=1))

    @cached_property
    def bass(self) -> Ints:
        """The lowest pitch of each slice; meaningless in silence, as is `top`."""
        return np.asarray((self.pitches > 0).argmax(axis=1) + self.notes.pitch_midi.min())

    @cached_property
    def top(self) -> Ints:
        return np.asarray(self.notes.pitch_midi.max() - (self.pitches[:, ::-1] > 0).argmax(axis=1))

    @cached_property
    def class_set(self) -> Ints:
        """Bit n is set where pitch class n sounds."""
        present = self.counts(self.notes.pitch_midi % 12) > 0
        return np.asarray(present @ (1 << np.arange(present.shape[1])))

    @cached_property
    def heard_quarters(self) -> Floats:
        """The slices' lengths, with 0 for silence."""
        return self.quarters * (self.pitch_count > 0)

    @cached_property
    def interval_quarters(self) -> Floats:
        """For each distance in semitones, how long pairs of notes sound that far apart."""
        sounding = self.pitches.astype(np.float64)
        together = (sounding.T * self.quarters) @ sounding
        pitch = np.arange(len(together))
        doubled = (sounding * (sounding - 1)).sum(axis=1) @ self.quarters
        totals = np.bincount(np.abs(pitch - pitch[:, None]).ravel(), together.ravel())
        totals[0] = doubled
        return np.asarray(totals / 2)


def find_slices(notes: Notes) -> Slices:
    times = np.concatenate([notes.onset_quarter, notes.onset_quarter + notes.duration_quarter])
    order = np.argsort(times, kind="stable")
    ranked = times[order]
    is_edge = np.append(True, ranked[1:] - ranked[:-1] > SLACK_QUARTER)
    edge = np.empty_like(order)
    edge[order] = np.cumsum(is_edge) - 1
    return Slices(notes, ranked[is_edge], edge[: len(notes)], edge[len(notes) :])


def held_quarters(state: Column, quarters: Floats) -> tuple[Column, Floats]:
    """Each run of equal states over the slices: its state, and its length."""
    first = np.flatnonzero(changes(state))
    return state[first], np.add.reduceat(quarters, first)


@cache
def chord_tables() -> tuple[Ints, Ints]:
    """For each of the 4,096 class sets: its index in CHORD_TYPES, and its root or -1."""
    size = np.bitwise_count(np.arange(4096))
    unnamed = ("one_class", "one_class", "two_classes", "other_three", "other_four", "five_or_more")
    kinds = np.array([CHORD_TYPES.index(name) for name in unnamed])[np.minimum(size, 5)]
    roots = np.full(4096, -1)
    for name, shape in _SHAPES.items():
        sets = (1 << (np.arange(12)[:, None] + shape) % 12).sum(axis=1)
        kinds[sets] = CHORD_TYPES.index(name)
        if len(set(sets.tolist())) == 12:  # a symmetrical chord has no one root
            roots[sets] = np.arange(12)
    return kinds, roots
