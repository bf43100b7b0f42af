"""Round icons in a colour of their own, for hands and for progress."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from gui.common.theme import ACCENT

_SIDE = 72
_DISC = QRect(20, 18, 36, 36)
_FULL_TURN = 360 * 16  # in Qt's units


def dot(colour: QColor, filled: float = 1.0) -> QIcon:
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour, 6))
        painter.drawEllipse(_DISC)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPie(_DISC, _FULL_TURN // 4, round(_FULL_TURN * filled))
    return QIcon(pixmap)


def progress_dot(share: float) -> QIcon:
    """Empty and grey for what is not begun, half full for what is under way, and full when done."""
    return dot(ACCENT if share else QColor("#8f8e8a"), share)
