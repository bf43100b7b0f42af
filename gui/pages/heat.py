"""How the heat is laid on a page, so that it never makes the notes harder to read."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gui.common.theme import INK
from gui.state.sheet import Sheet

# Smaller and quieter than fingers and chord symbols, and in another face.
LEVEL_SIZE = 20
_LEVEL_PEN = QColor("#4f3f33")
_DARKEST_GROUND = 13  # below white's 255
_HATCH = QColor("#a8a8a8")


def ground(tint: QColor) -> QColor:
    """What lies behind the notes. Past a middling bar's, it changes in hue but grows no darker."""
    parts = (tint.red(), tint.green(), tint.blue())
    darkness = 255 - (0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2])
    share = min(0.5, _DARKEST_GROUND / max(darkness, 1))
    return QColor(*(round(255 - share * (255 - part)) for part in parts))


def level_pen(sheet: Sheet) -> QColor:
    return INK if sheet.grey else _LEVEL_PEN


def hatch(painter: QPainter, area: QRectF) -> None:
    """The sign of a bar that may have been misread."""
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.setPen(QPen(_HATCH, 2))
    starts = range(round(area.left() - area.height()), round(area.right()), 22)
    painter.drawLines([QLineF(x, area.bottom(), x + area.height(), area.top()) for x in starts])
    painter.restore()
