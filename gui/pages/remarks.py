"""Comments and other remarks. They get rows of their own under a system, so they hide no note."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from core.engraving.system import SYSTEM_WIDTH
from core.model.annotation import Annotation, AnnotationKind
from gui.common.theme import INK
from gui.pages.layout import Block
from gui.pages.text import font, width_of, wrapped, write
from gui.state.sheet import Sheet

_COLOURS = {
    AnnotationKind.COMMENT: "#1f56ad",
    AnnotationKind.HARD: "#a3322a",
    AnnotationKind.NOT_HARD: "#17715f",
    AnnotationKind.REACH: "#7a36a8",
    AnnotationKind.HAND: "#1f56ad",
    AnnotationKind.EASIER: "#0b7a45",
    AnnotationKind.RING: "#d0261c",
}
_CAPTIONS = {AnnotationKind.HARD: "Marked as hard", AnnotationKind.NOT_HARD: "Marked as not hard"}
_SIZE = 25
_LINE = 32.0
_RULE = 12.0
_LEAST_WIDTH, _TIGHT_WIDTH = 360.0, 900.0
_MOST_LINES = 10  # in a row; a longer comment goes on in the next, which may be on the next page


@dataclass(frozen=True)
class _Remark:
    kind: AnnotationKind
    bars: QRectF  # null where this goes on from the row above
    x: float
    width: float
    lines: Sequence[str]

    @property
    def extent(self) -> QRectF:
        return QRectF(self.x, 0, self.width + 14, 1).united(self.bars.adjusted(2, 0, -2, 0))


class RemarkRow(Block):
    keep_with_previous = True

    def __init__(self, remarks: list[_Remark]) -> None:
        self._remarks = remarks
        self.height = _RULE + _LINE * max(len(remark.lines) for remark in remarks)

    def areas(self) -> Iterator[QRectF]:
        """Where its words stand."""
        for remark in self._remarks:
            yield QRectF(remark.x, _RULE, remark.width, _LINE * len(remark.lines))

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        for remark in self._remarks:
            colour = remark_colour(remark.kind, sheet)
            if not remark.bars.isNull():
                painter.fillRect(QRectF(remark.bars.x() + 2, 5, remark.bars.width() - 4, 4), colour)
            for number, line in enumerate(remark.lines):
                baseline = _RULE + _SIZE + number * _LINE
                write(painter, remark.x + 2, baseline, line, font(_SIZE), colour)


def remark_colour(kind: AnnotationKind, sheet: Sheet) -> QColor:
    return QColor(INK if sheet.grey else _COLOURS[kind])


def remark_text(annotation: Annotation) -> str:
    return ": ".join(filter(None, (_CAPTIONS.get(annotation.kind), annotation.text.strip())))


def whole_lines(room: float) -> float:
    """The most of that height that a row can take without a line being cut through."""
    return _RULE + _LINE * ((room - _RULE) // _LINE)


def remark_rows(
    spans: list[tuple[Annotation, QRectF]], new_from_bar: int, is_tight: bool
) -> Iterator[RemarkRow]:
    """A remark that began before `new_from_bar` is written there; only its rule goes on.

    Where height `is_tight`, as on a publisher's page, words run on rather than wrap.
    """
    rows: list[list[_Remark]] = []
    for annotation, bars in sorted(spans, key=lambda span: span[1].left()):
        text = remark_text(annotation) if annotation.first >= new_from_bar else ""
        first, *rest = _pieces(
            annotation.kind, text, bars, _TIGHT_WIDTH if is_tight else _LEAST_WIDTH
        )
        free = (row for row in rows if row[-1].extent.right() <= first.extent.left())
        if not rest and (row := next(free, None)):
            row.append(first)
        else:
            rows += [[piece] for piece in (first, *rest)]
    return map(RemarkRow, rows)


def _pieces(kind: AnnotationKind, text: str, bars: QRectF, least_width: float) -> list[_Remark]:
    face = font(_SIZE)
    width = min(max(bars.width() - 16, least_width, width_of(text, face) / 2.5), SYSTEM_WIDTH)
    lines = wrapped(text, face, width)
    width = max((width_of(line, face) for line in lines), default=0.0)
    x = min(bars.left(), SYSTEM_WIDTH - width)
    return [
        _Remark(kind, QRectF() if start else bars, x, width, lines[start : start + _MOST_LINES])
        for start in range(0, max(len(lines), 1), _MOST_LINES)
    ]
