"""The brackets over hard passages, and their labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.model.annotation import Annotation, AnnotationKind
from core.model.bar_range import BarRange
from gui.common.theme import INK
from gui.state.sheet import Sheet

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis

LABEL_SIZE = 23
HOOK = 9.0
_COLOUR = QColor("#a3322a")
_VERDICTS = (AnnotationKind.HARD, AnnotationKind.NOT_HARD)


@dataclass(frozen=True)
class Bracket:
    bars: BarRange
    labels: Sequence[str]  # from the longest to the shortest, so that none need be cut off
    is_partial: bool  # it repeats only some of its passage, and is dashed

    def paint_line(
        self, painter: QPainter, span: QRectF, y: float, shown: range, sheet: Sheet
    ) -> None:
        """Over `span`, with a hook at each end that is among the bars `shown`."""
        left, right = span.left() + 2, span.right() - 2
        line = [QPointF(left, y + HOOK)] * (self.bars.first in shown)
        line += [QPointF(left, y), QPointF(right, y)]
        line += [QPointF(right, y + HOOK)] * (self.bars.last in shown)
        style = Qt.PenStyle.DashLine if self.is_partial else Qt.PenStyle.SolidLine
        painter.setPen(QPen(bracket_colour(sheet), 3, style))
        painter.drawPolyline(line)


def bracket_colour(sheet: Sheet) -> QColor:
    return INK if sheet.grey else _COLOUR


def brackets_over(shown: range, sheet: Sheet) -> list[Bracket]:
    """Those that cover any of these bars, from left to right."""
    verdicts = tuple(each for each in sheet.annotations if each.kind in _VERDICTS)
    every = _brackets(sheet.analysis.as_written, verdicts)
    return [
        each for each in every if each.bars.first < shown.stop and shown.start <= each.bars.last
    ]


@lru_cache(maxsize=1)
def _brackets(analysis: Analysis, verdicts: tuple[Annotation, ...]) -> list[Bracket]:
    from core.remedies.marked_passages import partial_repeats, shown_passages

    passages, brackets = shown_passages(analysis, verdicts), list[Bracket]()
    for number, passage in enumerate(passages, 1):
        hand, reason = passage.explanation.reasons[0].hand.words, passage.short
        words = (f" {hand}: {reason}", f" {hand[0].upper()}H: {reason}", f" {reason}", "")
        labels = [f"{number}.{each}" for each in words]
        brackets += (Bracket(place, labels, False) for place in passage.places)
    for rank, bars in partial_repeats(analysis, passages, verdicts):
        brackets.append(Bracket(bars, [f"partly as in {rank + 1}", f"({rank + 1})"], True))
    return sorted(brackets, key=lambda bracket: bracket.bars)
