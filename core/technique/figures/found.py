"""The figures of one score: as masks, bar by bar, one by one, and in summary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.model.bar_range import BarRange
from core.model.score import Bools, Floats, Hand, Ints, Score
from core.technique.figures.catalogue import FIGURES, Figure, Form
from core.technique.figures.finders import FigureFinder
from core.technique.figures.motion import Motion
from core.technique.figures.runs import Runs
from core.technique.figures.wording import Group
from core.technique.strokes import HANDS, Strokes, find_strokes

_MOST_IN_A_BAR = 4
_FEATURED_SHARE, _FEATURED_BARS = 0.15, 16  # of a piece's bars, or so many of them
_ROW = {figure.key: row for row, figure in enumerate(FIGURES)}
_WEIGHTS = np.array([figure.weight for figure in FIGURES])
_FEWEST = np.array([min(figure.fewest, 2) for figure in FIGURES])


@dataclass(frozen=True, eq=False)
class FoundFigure:
    figure: Figure
    motion: Motion
    first_stroke: int
    last_stroke: int

    @property
    def name(self) -> str:
        """As in the JSON, such as "broken-octaves"."""
        return self.figure.key

    @property
    def strokes(self) -> Ints:
        return np.arange(self.first_stroke, self.last_stroke + 1)

    @property
    def hand(self) -> Hand:
        return Hand(self.motion.strokes.hand[self.first_stroke])

    @property
    def bars(self) -> BarRange:
        bar = self.motion.strokes.bar
        return BarRange(int(bar[self.first_stroke]), int(bar[self.last_stroke]))

    @property
    def notes(self) -> Ints:
        """Rows of `score.played`, in order of time."""
        return notes_of(self.figure, self.motion, self.strokes)

    @property
    def description(self) -> str:
        """Such as "a two-octave A minor arpeggio"."""
        return self.figure.describe(self.motion, self.strokes)


@dataclass(frozen=True, eq=False)
class Figures:
    motion: Motion
    runs: tuple[Runs, ...]  # in the order of FIGURES

    @cached_property
    def masks(self) -> Bools:
        """FIGURES x strokes: whether the stroke is part of that figure."""
        return np.array([runs.mask(len(self.motion)) for runs in self.runs])

    def stroke_mask(self, name: str) -> Bools:
        return np.asarray(self.masks[_ROW[name]])

    @cached_property
    def found(self) -> tuple[FoundFigure, ...]:
        """Every figure, in order of time."""
        found = [
            FoundFigure(figure, self.motion, first, last)
            for figure, runs in zip(FIGURES, self.runs, strict=True)
            for first, last in zip(runs.first.tolist(), runs.last.tolist(), strict=True)
        ]
        onset = self.motion.strokes.onset_quarter
        return tuple(sorted(found, key=lambda each: onset[each.first_stroke]))

    def group(self, figure: Figure, start: int, stop: int) -> Group | None:
        """The figures of one kind among strokes `start` up to `stop`, which are one hand's.

        A gesture is kept whole if most of it is there, or a leap if it lands there.
        """
        runs = self.runs[_ROW[figure.key]]
        inside = Runs(np.maximum(runs.first, start), np.minimum(runs.last, stop - 1))
        if Form.GESTURE in figure.form:
            lands = (inside.length > 0) & (runs.length == 2) & (runs.last < stop)
            runs = runs.where((2 * inside.length > runs.length) | lands)
        else:
            runs = inside.at_least(figure.fewest)
        if not len(runs):
            return None
        bar = self.motion.strokes.bar
        names_bars = bar[min(start, runs.first[0])] != bar[max(stop - 1, runs.last[-1])]
        return Group(self.motion, runs, figure.name, figure.describe, bool(names_bars))

    @cached_property
    def hand_shares(self) -> Floats:
        """Hands x FIGURES: the share of the hand's strokes that are in the figure."""
        hands = np.split(self.masks, [self.motion.strokes.hand.searchsorted(Hand.LEFT)], axis=1)
        return np.array([masks.sum(axis=1) / max(masks.shape[1], 1) for masks in hands])

    @cached_property
    def bar_shares(self) -> Floats:
        """Bars x hands x FIGURES: the share of the hand's strokes that are in the figure.

        It is 0 where a figure only lands in the bar, or sets out from its last note.
        """
        strokes, cells = self.motion.strokes, len(self.motion.score.bars) * len(HANDS)
        cell = strokes.bar * len(HANDS) + strokes.hand
        figure, stroke = self.masks.nonzero()
        counts = np.bincount(cell[stroke] * len(FIGURES) + figure, None, cells * len(FIGURES))
        counts = counts.reshape(cells, len(FIGURES))
        totals = np.maximum(np.bincount(cell, None, cells), 1)[:, None]
        return np.asarray(counts * (counts >= _FEWEST) / totals).reshape(
            -1, len(HANDS), len(FIGURES)
        )

    def names_by_bar(self, hand: Hand) -> list[list[str]]:
        """For each bar, at most four names, the most telling first."""
        telling = np.sqrt(self.bar_shares[:, hand]) * _WEIGHTS
        order = np.argsort(-telling, axis=1, kind="stable")[:, :_MOST_IN_A_BAR]
        counts = np.count_nonzero(telling, axis=1)
        return [
            [FIGURES[row].key for row in rows[:count]]
            for rows, count in zip(order.tolist(), counts.tolist(), strict=True)
        ]

    def featured(self) -> tuple[str, ...]:
        """The names of the figures that a teacher would set this piece for, the chief first.

        A figure must be a real part of at least two bars, and of 15% of the piece or 16 bars.
        """
        bars = (np.sqrt(self.bar_shares) * _WEIGHTS >= 0.55).any(axis=1).sum(axis=0)
        sounding = len(np.unique(self.motion.strokes.bar))
        least = max(2.0, min(_FEATURED_SHARE * sounding, max(_FEATURED_BARS, sounding / 12)))
        order = np.argsort(-bars * _WEIGHTS, kind="stable").tolist()
        return tuple(FIGURES[row].key for row in order if bars[row] >= least)


def find_figures(score: Score, strokes: Strokes | None = None) -> Figures:
    """All the figures of a score. Pass its strokes if they are at hand, to save finding them."""
    motion = Motion(score, find_strokes(score) if strokes is None else strokes)
    finder = FigureFinder(motion)
    return Figures(motion, tuple(figure.find(finder) for figure in FIGURES))


def notes_of(figure: Figure, motion: Motion, strokes: Ints) -> Ints:
    """The rows of `score.played` that make the figure in these strokes."""
    return (
        np.asarray(motion.line_note[strokes])
        if Form.LINE in figure.form
        else motion.notes_of(strokes)
    )
