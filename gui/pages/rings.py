"""Rings around notes: a teacher's pencil ring, and the plain ones that our own remarks point to."""

from math import cos, pi, sin

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.model.annotation import AnnotationKind
from gui.pages.remarks import remark_colour
from gui.state.sheet import Sheet

_CHANGE, _GREY_CHANGE = QColor("#7fdca4"), QColor("#c4c4c4")
_PENCIL_STEPS = 44
_PENCIL_TURNS = 1.14  # its end runs past its start, as when drawn in one stroke


def paint_ring(
    painter: QPainter, kind: AnnotationKind, centre: QPointF, space: float, sheet: Sheet
) -> None:
    """Around one note head. `space` is the distance between two lines of its staff."""
    colour = remark_colour(kind, sheet)
    if kind is AnnotationKind.RING:
        painter.setPen(QPen(colour, 0.21 * space, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([centre + point * space for point in _pencil_stroke()])
        return
    if kind is AnnotationKind.EASIER:  # too many for rings, so they are highlighted
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_GREY_CHANGE if sheet.grey else _CHANGE)
    else:
        painter.setPen(QPen(colour, 0.2 * space))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, 1.12 * space, space)


def _pencil_stroke() -> list[QPointF]:
    """A slanted oval that widens as it goes, in staff spaces from its centre."""
    points = []
    for step in range(_PENCIL_STEPS + 1):
        share = step / _PENCIL_STEPS
        angle, size = -pi / 3 - 2 * pi * _PENCIL_TURNS * share, 1 + 0.24 * share
        x, y = 1.36 * size * cos(angle), 1.06 * size * sin(angle)
        points.append(QPointF(x, y - 0.16 * x))
    return points
