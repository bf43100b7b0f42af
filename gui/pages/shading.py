"""Each bar's tint and label under one view of the heat."""

from functools import cached_property

from PySide6.QtGui import QColor

from core.difficulty.analysis import Analysis
from core.difficulty.henle import EASIEST, HARDEST
from core.metrics import METRICS, own_range
from core.score import Hand
from gui.pages.heat import HeatView, tint

_PAPER = QColor("white")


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

    @cached_property
    def caption(self) -> str:
        words = self.metric.name + (f" ({self.metric.unit})" if self.metric.unit else "")
        if self._hands:
            words += ", each hand"
        if self.view.only_above is not None:
            words += f", only above level {self.view.only_above:g}"
        return words

    def text(self, value: float) -> str:
        return self.metric.form.format(value)

    def label(self, bar: int) -> str:
        return self.text(self.values[bar])

    def colour(self, bar: int) -> QColor:
        return self._tint(bar, self.values[bar])

    def level_colour(self, level: float) -> QColor:
        """As a bar of that level is tinted, if the heat shows levels; else on the whole scale."""
        same = self.metric.key == "level" and self._hands is None
        low, high = (self.low, self.high) if same else (EASIEST, HARDEST)
        return tint((level - low) / (high - low), self.view.grey)

    def tints(self, bar: int) -> tuple[QColor, QColor]:
        """For the upper staff and the lower."""
        if self._hands is None:
            return self.colour(bar), self.colour(bar)
        hands = self._hands[bar]
        return self._tint(bar, hands[Hand.RIGHT]), self._tint(bar, hands[Hand.LEFT])

    def _tint(self, bar: int, value: float) -> QColor:
        share = (value - self.low) / (self.high - self.low)
        if self.view.only_above is None:
            return tint(share, self.view.grey)
        if self.analysis.bar_levels[bar] <= self.view.only_above:
            return _PAPER
        return tint(max(share, 0.25), self.view.grey)  # never so pale as to pass for untinted
