"""The tinted label that shows a level, in lists, in the library and on paper."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPen

from gui.common.theme import INK

_OUTLINE = QColor(90, 70, 30, 50)


def paint_chip(painter: QPainter, area: QRectF, tint: QColor, text: str, face: QFont) -> None:
    painter.save()
    paint_swatch(painter, area, QBrush(tint))
    painter.setFont(face)
    painter.setPen(INK)
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def paint_swatch(painter: QPainter, area: QRectF, brush: QBrush) -> None:
    radius = area.height() / 6
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(_OUTLINE, 1))
    painter.setBrush(brush)
    painter.drawRoundedRect(QRectF(area.toRect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
