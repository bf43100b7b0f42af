"""Each bar's tint and label under one view of the heat."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PySide6.QtGui import QColor

from core.difficulty.analysis import Analysis
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.metrics import METRICS, own_range
from core.model import note_names
from core.model.score import Hand
from gui.common.heat import HeatView, tint

_PAPER = QColor("white")
_MOST_IN_DOUBT = 0.6


class Shading:
    def __init__(self, analysis: Analysis, as_written: Analysis, view: HeatView) -> None:
        self.analysis, self.as_written, self.view = analysis, as_written, view
        self.metric = METRICS[view.metric]
        self.values: list[float] = self.metric.values(analysis).tolist()
        by_hand = self.metric.by_hand if view.by_hand else None
        self._hands: list[list[float]] | None = by_hand(analysis).tolist() if by_hand else None
        # The written tempo's range is kept in view, so that slowing down visibly cools the page.
        self.low, self.high = (
            self.metric.scale(analysis)
            if view.absolute
            else own_range(self.metric, [analysis, as_written], view.by_hand)
        )

    @property
    def is_by_hand(self) -> bool:
        return self._hands is not None

    @cached_property
    def caption(self) -> str:
        unit = note_names.reworded(self.metric.unit)
        words = self.metric.name + (f" ({unit})" if unit not in self.metric.name else "")
        if self.is_by_hand:
            words += ", each hand"
        if self.view.only_above is not None:
            words += f", only above level {self.view.only_above:g}"
        return words

    def text(self, value: float) -> str:
        return self.metric.form.format(value)

    def label(self, bar: int) -> str:
        score = self.analysis.score
        figure = "" if bar in score.unread_bars else self.text(self.values[bar])
        return figure + "?" * (bar in score.doubts)

    def colour(self, bar: int, hand: Hand | None = None) -> QColor:
        """Where the heat is by hand, a whole bar has the tint of its harder hand."""
        if bar in self.analysis.score.unread_bars:
            return _PAPER
        value = self.values[bar]
        if self._hands is not None:
            value = max(self._hands[bar]) if hand is None else self._hands[bar][hand]
        share = (value - self.low) / (self.high - self.low)
        if bar in self.analysis.score.doubts:  # a misreading must not glow
            share = min(share, _MOST_IN_DOUBT)
        if self.view.only_above is None:
            return tint(share, self.view.grey)
        if self.analysis.bar_levels[bar] <= self.view.only_above:
            return _PAPER
        return tint(max(share, 0.25), self.view.grey)  # never so pale as to pass for untinted

    def level_colour(self, level: float) -> QColor:
        """As a bar of that level is tinted, if the heat shows levels; else on the whole scale."""
        same = self.metric.key == "level" and not self.is_by_hand
        low, high = (self.low, self.high) if same else (EASIEST, HARDEST)
        return tint((level - low) / (high - low), self.view.grey)

    def hands_on(self, bar: int, staves: Sequence[int]) -> list[Hand | None]:
        """Whose tint each staff takes: on any but a grand staff, the hand that plays most of it."""
        if not self.is_by_hand:
            return [None] * len(staves)
        if len(staves) == 2:
            return [Hand.RIGHT, Hand.LEFT]
        notes = self.analysis.score.played
        rows = notes.bar == bar
        hands, homes = notes.hand[rows], notes.staff[rows]
        found: list[Hand | None] = []
        for staff in staves:
            counts = np.bincount(hands[homes == staff])
            if len(counts):
                found.append(Hand(int(counts.argmax())))
            else:  # a silent staff goes with the nearest outer one
                found.append(Hand.RIGHT if 2 * len(found) < len(staves) else Hand.LEFT)
        return found
