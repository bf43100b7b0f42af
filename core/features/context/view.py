"""What a feature looks at: some of the notes of a stretch of a work.

Whatever several features need is computed once, when the first of them asks.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.features.context.duets import Duets, find_duets
from core.features.context.instruments import Instrument
from core.features.context.lines import (
    SLACK_QUARTER,
    Lines,
    Moves,
    find_lines,
    find_moves,
    strand_of,
)
from core.features.context.numerals import Label, Tonic, read_label
from core.features.context.slices import Slices, find_slices
from core.features.context.statistics import changes
from core.model.repeats import spliced
from core.model.score import Bools, Floats, Hand, Marking, NoteFlag, Notes, Score
from core.model.tonality import Key, Mode, estimate_key, score_key

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Work:
    score: Score
    instruments: tuple[Instrument, ...]
    file: Path | None = None  # the file, as long as the score is just what it holds

    @cached_property
    def analysis(self) -> "Analysis | None":
        """None without a keyboard part."""
        from core.difficulty.analysis import analyse

        return analyse(self.score) if (self.score.notes.hand != Hand.NONE).any() else None

    @cached_property
    def lead_in_quarter(self) -> Floats:
        """What each bar lacks at its start: a pickup, or the second half of a split bar."""
        bars = self.score.bars
        missing = np.maximum(bars.metre_quarter - bars.length_quarter, 0)
        completes = np.abs(missing[1:] - bars.length_quarter[:-1]) < SLACK_QUARTER
        lead_in = missing * np.append(len(bars) > 1, completes)
        for bar in np.flatnonzero(completes) + 1:
            lead_in[bar] *= not lead_in[bar - 1]
        return np.asarray(lead_in)

    def whole(self) -> "Excerpt":
        return Excerpt(self, self.score, 0, 0.0, float(self.score.bars.end_quarter[-1]))

    def bars(self, first: int, last: int) -> "Excerpt":
        bars = self.score.bars
        return self._cut(first, last, bars.start_quarter[first], bars.end_quarter[last])

    def between(self, start: float, end: float) -> "Excerpt":
        """The notes struck from one moment until another, given in quarters."""
        inside = [start + SLACK_QUARTER, max(end - SLACK_QUARTER, start + SLACK_QUARTER)]
        first, last = np.searchsorted(self.score.bars.start_quarter, inside, side="right") - 1
        return self._cut(int(first), int(last), start, end)

    def _cut(self, first: int, last: int, start: float, end: float) -> "Excerpt":
        if start == 0 and end >= self.score.bars.end_quarter[-1] and first == 0:
            return self.whole()

        def inside(onset: Floats) -> Bools:
            return (onset > start - SLACK_QUARTER) & (onset < end - SLACK_QUARTER)

        def marked(markings: tuple[Marking, ...]) -> tuple[Marking, ...]:
            rows = np.flatnonzero(inside(np.array([each.onset_quarter for each in markings])))
            return tuple(markings[row] for row in rows)

        score = self.score
        notes = score.notes.take(inside(score.notes.onset_quarter))
        lengths = np.minimum(notes.duration_quarter, end - notes.onset_quarter)
        narrowed = replace(
            score,
            notes=replace(notes, duration_quarter=lengths),
            dynamics=marked(score.dynamics),
            lyrics=marked(score.lyrics),
            harmonies=marked(score.harmonies),
        )
        offset = float(score.bars.start_quarter[first])
        cut = spliced(narrowed, np.arange(first, last + 1))
        return Excerpt(self, cut, first, float(start - offset), float(end - offset))


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Whole bars of a work, as a score of their own, and the stretch of them that counts."""

    work: Work
    score: Score
    first_bar: int
    start_quarter: float
    end_quarter: float

    @property
    def is_whole(self) -> bool:
        return self.score is self.work.score

    @property
    def last_bar(self) -> int:
        return self.first_bar + len(self.score.bars) - 1

    @property
    def quarters(self) -> float:
        return self.end_quarter - self.start_quarter

    @cached_property
    def seconds(self) -> float:
        start, end = self.score.tempo.seconds_at([self.start_quarter, self.end_quarter])
        return float(end - start)

    @cached_property
    def beat_quarter(self) -> Floats:
        """The length of a beat in each bar."""
        return self.score.bars.pulse_quarter

    @cached_property
    def bar_beats(self) -> Floats:
        """How many beats of each bar count. A recording has none."""
        bars = self.score.bars
        ends = np.minimum(bars.end_quarter, self.end_quarter)
        lengths = ends - np.maximum(bars.start_quarter, self.start_quarter)
        return np.asarray(lengths / self.beat_quarter * (not self.score.is_live))

    def in_force(self, markings: list[Marking]) -> list[Marking]:
        """Of the work's markings in time order: those in the excerpt, and the one it opens under.

        They come back in the excerpt's own time.
        """
        offset = self.work.score.bars.start_quarter[self.first_bar]
        onsets = np.array([marking.onset_quarter for marking in markings]) - offset
        edges = [self.start_quarter + SLACK_QUARTER, self.end_quarter - SLACK_QUARTER]
        opening, stop = np.searchsorted(onsets, edges)
        onsets = np.maximum(onsets, self.start_quarter)
        return [
            Marking(float(onsets[row]), markings[row].part, markings[row].text)
            for row in range(max(opening - 1, 0), stop)
        ]

    @cached_property
    def labels(self) -> tuple[Floats, list[Label]]:
        """The Roman numerals in force, and when each starts."""
        markings = self.in_force(list(self.work.score.harmonies))
        onsets = np.array([marking.onset_quarter for marking in markings])
        return onsets, [read_label(marking.text) for marking in markings]

    @cached_property
    def estimated_key(self) -> Key:
        """A passage may have left the key of its signature, so there only the notes count."""
        notes = self.score.notes
        if self.is_whole or not len(notes):
            return score_key(self.score)
        key = estimate_key(notes.pitch_midi, notes.duration_quarter)
        scale_centre = key.fifths + 2
        respelled = key.fifths + 12 * round((notes.spelling_fifths.mean() - scale_centre) / 12)
        return replace(key, fifths=respelled) if abs(respelled) <= 8 else key

    @cached_property
    def key(self) -> Key:
        """The annotated global key, or else the estimate."""
        home = next((label.home for label in self.labels[1] if label.home), None)
        if home is None:
            return self.estimated_key
        return Key(home.fifths - 3 * home.is_minor, Mode.MINOR if home.is_minor else Mode.MAJOR, 1)

    def home(self, label: Label) -> Tonic:
        """The global key that a label counts from, even if the annotator named none."""
        return label.home or Tonic(self.key.tonic_fifths, self.key.mode is Mode.MINOR)


@dataclass(frozen=True, eq=False)
class View:
    excerpt: Excerpt
    written: Notes  # with grace notes
    instruments: tuple[Instrument, ...]

    @property
    def score(self) -> Score:
        return self.excerpt.score

    @cached_property
    def notes(self) -> Notes:
        written = self.written
        return written.take(
            ~written.has(NoteFlag.GRACE) & (written.duration_quarter > 2 * SLACK_QUARTER)
        )

    @cached_property
    def is_attack(self) -> Bools:
        """True for the first of the notes struck together."""
        return changes(self.notes.onset_quarter)

    @cached_property
    def attacks_quarter(self) -> Floats:
        return self.notes.onset_quarter[self.is_attack]

    @cached_property
    def onset_seconds(self) -> Floats:
        return self.score.tempo.seconds_at(self.notes.onset_quarter)

    @cached_property
    def duration_seconds(self) -> Floats:
        ends = self.notes.onset_quarter + self.notes.duration_quarter
        return self.score.tempo.seconds_at(ends) - self.onset_seconds

    @cached_property
    def beat(self) -> Floats:
        """Each note's onset in beats after the downbeat."""
        bar, excerpt = self.notes.bar, self.excerpt
        into_bar = self.notes.onset_quarter - self.score.bars.start_quarter[bar]
        lead_in = excerpt.work.lead_in_quarter[bar + excerpt.first_bar]
        return np.asarray(np.round((into_bar + lead_in) / excerpt.beat_quarter[bar], 4))

    @cached_property
    def lines(self) -> Lines:
        return find_lines(self.notes, strand_of(self.notes), self.notes.voice)

    @cached_property
    def moves(self) -> Moves:
        return find_moves(self.lines)

    @cached_property
    def strands(self) -> Lines:
        """A line for each staff or hand; or, where there is only one, its voices."""
        strands = find_lines(self.notes, strand_of(self.notes))
        return strands if strands.line.any() else self.lines

    @cached_property
    def duets(self) -> Duets:
        """Needs two strands."""
        return find_duets(self.strands)

    @cached_property
    def slices(self) -> Slices:
        return find_slices(self.notes)

    @cached_property
    def sounding_bars(self) -> Bools:
        """Players x bars: whether a note sounds, struck there or held over."""
        notes, bars = self.notes, self.score.bars
        ends = notes.onset_quarter + notes.duration_quarter - SLACK_QUARTER
        stop = np.maximum(np.searchsorted(bars.start_quarter, ends), notes.bar + 1)
        width = len(bars) + 1
        size, row = len(self.score.parts) * width, notes.part * width
        steps = np.bincount(row + notes.bar, None, size) - np.bincount(row + stop, None, size)
        held = steps.reshape(-1, width)[
            [instrument.part for instrument in self.instruments]
        ].cumsum(axis=1)
        return np.asarray(held[:, :-1] > 0)

    @cached_property
    def sounding_beats(self) -> float:
        return float(self.sounding_bars.any(axis=0) @ self.excerpt.bar_beats)
