"""What can be pointed at in the notes of one hand in some bars."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.difficulty.rating import Rating
from core.model.bar_range import BarRange
from core.model.score import Bools, Hand, Ints
from core.technique.figures import Figure, Figures, naming
from core.technique.figures.catalogue import Method
from core.technique.figures.found import notes_of
from core.technique.figures.motion import Motion

_OPENING_STROKES = 8


@dataclass(frozen=True, eq=False)
class HandBars:
    """One hand's strokes in some bars: rows `start` up to `stop`."""

    rating: Rating
    hand: Hand
    bars: BarRange
    start: int
    stop: int

    @classmethod
    def of(cls, rating: Rating, hand: Hand, bars: BarRange) -> "HandBars":
        strokes = rating.figures.motion.strokes
        first, end = strokes.hand.searchsorted([hand, hand + 1])
        start, stop = first + strokes.bar[first:end].searchsorted([bars.first, bars.last + 1])
        return cls(rating, hand, bars, int(start), int(stop))

    @property
    def figures(self) -> Figures:
        return self.rating.figures

    @property
    def motion(self) -> Motion:
        return self.figures.motion

    @property
    def span(self) -> slice:
        return slice(self.start, self.stop)

    @cached_property
    def rows(self) -> Ints:
        return np.arange(self.start, self.stop)

    @property
    def opening(self) -> Ints:
        """Its first few strokes."""
        return self.rows[:_OPENING_STROKES]

    def having(self, column: Bools) -> Ints:
        """Those of its strokes that are true in a column of all the score's strokes."""
        return column[self.span].nonzero()[0] + self.start

    def place(self, first_stroke: int, last_stroke: int | None = None) -> str:
        """Such as " in bar 5". Empty if there is only one bar that could be meant."""
        is_plain = self.bars.first == self.bars.last and first_stroke >= self.start
        return "" if is_plain else f" in {naming.bar_name(self.motion, first_stroke, last_stroke)}"


@dataclass(frozen=True, eq=False)
class Observation:
    text: str  # "a leap of a tenth, from C up to E in bar 5"
    short: str  # "leap of a tenth"
    strokes: Ints  # all that the text is about
    example: Ints  # consecutive strokes, to practise first
    notes: Ints | None = None  # rows of `Score.played`; left out, those of the strokes
    strength: float = 1.0  # less where it is a mild case of its kind


@dataclass(frozen=True, eq=False)
class Topic:
    """A kind of thing to point at: a figure, or an event such as a wide chord."""

    key: str
    observe: Callable[[HandBars], Observation | None]
    catch: str  # what makes it hard, to follow the observation and a comma
    methods: tuple[Method, ...]
    skills: tuple[str, ...]  # keys of the skills that it calls on, the chief one first
    weight: float  # how much it tells a teacher, beside the other topics
    is_brief: bool = False  # it is over in a moment, so its share of the notes says little
    is_general: bool = False  # it is true of any music, and is said only for want of better


def figure_topic(figure: Figure) -> Topic:
    def observe(h: HandBars) -> Observation | None:
        group = h.figures.group(figure, h.start, h.stop)
        if group is None or (said := figure.wording(group)) is None:
            return None
        notes = notes_of(figure, h.motion, group.strokes)
        return Observation(said.text, said.short, group.strokes, said.example, notes)

    return Topic(
        figure.key,
        observe,
        figure.catch,
        figure.methods,
        figure.skills,
        figure.weight,
        is_brief=figure.fewest == 1,
    )
