"""A small piano keyboard that shows which keys each hand plays."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.model.pitch import MIDDLE_C
from core.model.score import Hand
from gui.common.piano_keys import BLACK_KEYS, WHITE_KEYS, key_area, paint_keys
from gui.common.theme import LEFT_HAND, RIGHT_HAND
from gui.pages.text import font

Keys = frozenset[tuple[int, Hand]]  # MIDI pitches

HAND_COLOURS = {Hand.LEFT: LEFT_HAND, Hand.RIGHT: RIGHT_HAND}
_WIDEST_KEY = 17
_AT_FOOT = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom


class Keyboard(QWidget):
    """The keys of a bar carry a dot, and those that are down are filled and show their finger."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: Keys = frozenset()
        self.down: Keys = frozenset()
        self.fingers: Mapping[int, int] = {}  # of the keys that are down, by pitch
        self.setAccessibleName("Keyboard")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(12 * len(WHITE_KEYS), 52)

    def show_keys(self, marked: Keys, down: Keys, fingers: Mapping[int, int]) -> None:
        if (marked, down, fingers) != (self.marked, self.down, self.fingers):
            self.marked, self.down, self.fingers = marked, down, fingers
            self.update()

    def key_area(self, pitch: int) -> QRectF:
        return key_area(self._keyboard(), pitch)

    def paintEvent(self, event: QPaintEvent) -> None:
        pressed = {pitch: HAND_COLOURS[hand] for pitch, hand in sorted(self.down)}
        with QPainter(self) as painter:
            paint_keys(painter, self._keyboard(), self.palette(), pressed)
            self._paint_middle_c(painter)
            painter.setPen(Qt.PenStyle.NoPen)
            for pitch in {pitch for pitch, _ in self.marked} - pressed.keys():
                self._paint_dots(painter, pitch)
            painter.setPen(QColor("white"))
            painter.setFont(font(11, bold=True))
            for pitch, finger in self.fingers.items():
                painter.drawText(self.key_area(pitch).adjusted(-4, 0, 4, -1), _AT_FOOT, str(finger))

    def _keyboard(self) -> QRectF:
        width = min(self.width() - 1, _WIDEST_KEY * len(WHITE_KEYS))
        return QRectF((self.width() - width) / 2, 0.5, width, self.height() - 1)

    def _paint_dots(self, painter: QPainter, pitch: int) -> None:
        area = self.key_area(pitch)
        size = min(area.width() - 2.5, 9)
        dot = QRectF(area.center().x() - size / 2, area.bottom() - size - 2, size, size)
        for hand, colour in HAND_COLOURS.items():
            if (pitch, hand) in self.marked:
                painter.setBrush(colour.lighter(130 if pitch in BLACK_KEYS else 100))
                painter.drawEllipse(dot)
                dot.translate(0, -size - 0.5)

    def _paint_middle_c(self, painter: QPainter) -> None:
        if not any(pitch == MIDDLE_C for pitch, _ in self.marked | self.down):
            painter.setFont(font(9))
            painter.setPen(QColor("#69665f"))
            painter.drawText(self.key_area(MIDDLE_C).adjusted(0, 0, 0, -2), _AT_FOOT, "C")
