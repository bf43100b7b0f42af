"""Plain text on the page. Sizes are page units, so it wraps alike at every zoom and on paper."""

import re
from base64 import b64decode
from functools import cache

from PySide6.QtCore import QLoggingCategory, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter, QTextLayout

from core.engraving.system import TEXT_FONT
from core.support.folders import package_folder
from gui.common.theme import INK

LINE_SPACING = 1.3


def register_score_font() -> None:
    """Verovio spaces words for Times; left alone, Qt may pick a much wider sans."""
    css = (package_folder("verovio") / "data" / "Liberation.css").read_bytes()
    for face in re.findall(rb"base64,([^)]+)\)", css):
        QFontDatabase.addApplicationFontFromData(b64decode(face))
    QFont.insertSubstitution(TEXT_FONT, "Times New Roman")
    # Qt remarks that the font lacks a script, and then rightly takes another.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")


@cache
def font(size: int, *, bold: bool = False, italic: bool = False, serif: bool = False) -> QFont:
    face = QFont(TEXT_FONT) if serif else QFont()
    face.setPixelSize(size)
    face.setBold(bold)
    face.setItalic(italic)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return face


def width_of(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text)


def elided(text: str, face: QFont, width: float) -> str:
    return QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, width)


def wrapped(text: str, face: QFont, width: float) -> list[str]:
    lines = []
    for paragraph in text.expandtabs(4).splitlines():
        units = paragraph.encode("utf-16-le", "replace")  # Qt counts in these
        layout = QTextLayout(paragraph, face)
        option = layout.textOption()
        option.setWrapMode(option.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start, end = line.textStart(), line.textStart() + line.textLength()
            lines.append(units[2 * start : 2 * end].decode("utf-16-le").rstrip())
        layout.endLayout()
    return lines


def write(
    painter: QPainter,
    x: float,
    baseline: float,
    text: str,
    face: QFont,
    colour: QColor = INK,
    align: float = 0.0,
) -> None:
    """`align` is the share of the text that lies left of `x`."""
    painter.setFont(face)
    painter.setPen(colour)
    painter.drawText(QPointF(x - (align and align * width_of(text, face)), baseline), text)
