"""The 88 keys of a piano, drawn to fill a rectangle."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPalette, QPen

from core.model.pitch import PIANO_KEYS

_BLACK_SHIFT = {1: -0.08, 3: 0.08, 6: -0.1, 8: 0.0, 10: 0.1}  # off centre, as on a real piano
BLACK_KEYS = [pitch for pitch in PIANO_KEYS if pitch % 12 in _BLACK_SHIFT]
WHITE_KEYS = [pitch for pitch in PIANO_KEYS if pitch not in BLACK_KEYS]
_IVORY, _DIM_IVORY, _EBONY = QColor("#fffefb"), QColor("#d9d7d1"), QColor("#26272b")


def key_area(keyboard: QRectF, pitch: int) -> QRectF:
    """A pitch beyond the piano gets its outermost key."""
    pitch = min(max(pitch, PIANO_KEYS[0]), PIANO_KEYS[-1])
    width = keyboard.width() / len(WHITE_KEYS)
    if (shift := _BLACK_SHIFT.get(pitch % 12)) is None:
        left = keyboard.left() + width * WHITE_KEYS.index(pitch)
        return QRectF(left, keyboard.top(), width, keyboard.height())
    middle = keyboard.left() + width * (WHITE_KEYS.index(pitch + 1) + shift)
    return QRectF(middle - 0.32 * width, keyboard.top(), 0.64 * width, 0.6 * keyboard.height())


def paint_keys(
    painter: QPainter, keyboard: QRectF, palette: QPalette, colours: Mapping[int, QColor]
) -> None:
    """`colours` are for the keys that stand out, by pitch."""
    ivory = _DIM_IVORY if palette.window().color().lightness() < 128 else _IVORY
    unit = min(keyboard.width() / len(WHITE_KEYS) / 10, 1)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(0, 0, 0, 70), unit))
    for pitches, plain in ((WHITE_KEYS, ivory), (BLACK_KEYS, _EBONY)):
        for pitch in pitches:
            painter.setBrush(colours.get(pitch, plain))
            painter.drawRoundedRect(key_area(keyboard, pitch), 1.5 * unit, 1.5 * unit)
