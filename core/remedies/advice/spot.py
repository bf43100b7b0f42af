"""The few notes that a step of advice is about, and the ways of naming and copying them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.difficulty.reasons import Reason
from core.model.metre import Metre
from core.model.reach import OCTAVE
from core.model.score import Hand, Ints
from core.remedies.advice.exercise import Exercise, Key, Sketch
from core.support.text import capitalised
from core.technique.figures import FIGURE_NAMED, naming
from core.technique.figures.motion import Motion
from core.technique.fingering.suggest import Fingering

_MOST_STROKES = 16  # of an exercise's material
_MOST_NAMED = 6
_COMMON_TIME = Metre(4, 4)


@dataclass(frozen=True, eq=False)
class Step:
    text: str  # whole sentences
    exercise: Exercise | None = None


@dataclass(frozen=True, eq=False)
class Spot:
    reason: Reason
    fingering: Callable[[], Fingering]  # worked out only if a step needs it
    reach: int | None  # of this hand, in semitones

    @property
    def motion(self) -> Motion:
        return self.reason.where.motion

    @property
    def hand(self) -> Hand:
        return self.reason.where.hand

    @property
    def topic(self) -> str:
        return self.reason.topic.key

    @cached_property
    def rows(self) -> Ints:
        """Consecutive strokes: the reason's example, cut to the length of an exercise."""
        rows = self.reason.observation.example
        is_whole = self.topic in ("scale", "chromatic", "arpeggio")
        return rows if is_whole and len(rows) <= 2 * _MOST_STROKES else rows[:_MOST_STROKES]

    @cached_property
    def line(self) -> Ints:
        """`rows`, with the stroke on which they land."""
        m, last = self.motion, int(self.rows[-1])
        goes_on = last + 1 < len(m) and m.is_even[last + 1] and m.strokes.leap[last + 1] <= OCTAVE
        if goes_on and not m.is_on_beat[last] and m.is_line[last + 1] == m.is_line[last]:
            return np.append(self.rows, last + 1)
        return self.rows

    @cached_property
    def runs(self) -> list[Ints]:
        """Each figure that the reason speaks of; for an event, only its example."""
        where, figure = self.reason.where, FIGURE_NAMED.get(self.topic)
        group = figure and where.figures.group(figure, where.start, where.stop)
        return [group.run(number) for number in range(len(group.runs))] if group else [self.rows]

    def notes(self, stroke: int) -> list[int]:
        """Rows of `Score.played`, from the lowest. Notes held beside a line are left out."""
        m = self.motion
        if m.is_line[stroke] and self.topic not in ("wide-chord", "thick", "chords", "stride"):
            return [int(m.line_note[stroke])]
        notes: list[int] = m.notes_of(np.array([stroke])).tolist()
        return notes

    def keys(self, notes: Sequence[int]) -> list[Key]:
        played, finger = self.motion.score.played, self.fingering().finger
        columns = played.pitch_midi, played.spelling_fifths, finger
        return [Key(*(int(column[note]) for column in columns)) for note in notes]

    def struck(self, stroke: int) -> list[Key]:
        return self.keys(self.notes(stroke))

    def name(self, stroke: int) -> str:
        """Such as "G" or "C-E-G"."""
        return naming.letters(self.motion, self.notes(stroke))

    def changing(self, rows: Ints) -> Ints:
        """These strokes, less any that only strikes the keys of the one before it."""
        shape = self.motion.strokes.shape[rows]
        return np.asarray(rows[np.diff(shape, prepend=-1) != 0])

    def names(self, notes: Ints | Sequence[int]) -> str:
        """The first few notes of a line."""
        is_cut = len(notes) > _MOST_NAMED
        return naming.letters(self.motion, notes[: 4 if is_cut else None]) + " and so on" * is_cut

    def sketch(self, metre: Metre = _COMMON_TIME, qpm: float = 72) -> Sketch:
        bar = self.motion.strokes.bar[self.rows[0]]
        return Sketch(self.hand, int(self.motion.score.bars.key_fifths[bar]), metre, qpm)

    def step(
        self,
        rows: Ints | Sequence[int],
        text: str,
        title: str = "",
        sketch: Callable[[], Sketch] | None = None,
        is_for_both: bool = False,
    ) -> Step:
        """A step whose `text` is headed by the bars of these strokes and the hand.

        With a `sketch`, it has an exercise called `title`.
        """
        # A landing note in the next bar does not make the step that bar's too.
        last = max(rows[0], min(rows[-1], self.reason.where.stop - 1))
        bars = capitalised(naming.bar_name(self.motion, rows[0], last))
        where = f"{bars}, {'both hands' if is_for_both else naming.hand_name(self.hand)}"
        exercise = Exercise(f"{where}: {title}", self.hand, sketch) if sketch else None
        return Step(f"{where}: {text}.", exercise)
