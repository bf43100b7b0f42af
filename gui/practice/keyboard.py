"""A small piano keyboard that shows which keys each hand plays."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.model.score import Hand
from gui.common.theme import LEFT_HAND, RIGHT_HAND

Keys = frozenset[tuple[int, Hand]]  # MIDI pitches

HAND_COLOURS = {Hand.LEFT: LEFT_HAND, Hand.RIGHT: RIGHT_HAND}
_PITCHES = range(21, 109)
_BLACK_SHIFT = {1: -0.08, 3: 0.08, 6: -0.1, 8: 0.0, 10: 0.1}  # off centre, as on a real piano
_WHITES = [pitch for pitch in _PITCHES if pitch % 12 not in _BLACK_SHIFT]
_BLACKS = [pitch for pitch in _PITCHES if pitch % 12 in _BLACK_SHIFT]
_WIDEST_KEY = 17
_IVORY, _DIM_IVORY, _EBONY = QColor("#fffefb"), QColor("#d9d7d1"), QColor("#26272b")


class Keyboard(QWidget):
    """The keys of a bar carry a dot, and those that are down are filled."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: Keys = frozenset()
        self.down: Keys = frozenset()
        self.setAccessibleName("Keyboard")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(12 * len(_WHITES), 52)

    def show_keys(self, marked: Keys, down: Keys) -> None:
        if (marked, down) != (self.marked, self.down):
            self.marked, self.down = marked, down
            self.update()

    def key_area(self, pitch: int) -> QRectF:
        width = min((self.width() - 1) / len(_WHITES), _WIDEST_KEY)
        left = (self.width() - width * len(_WHITES)) / 2
        if (shift := _BLACK_SHIFT.get(pitch % 12)) is None:
            return QRectF(left + width * _WHITES.index(pitch), 0.5, width, self.height() - 1)
        middle = left + width * (_WHITES.index(pitch + 1) + shift)
        return QRectF(middle - 0.32 * width, 0.5, 0.64 * width, 0.6 * self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        is_dark = self.palette().window().color().lightness() < 128
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_keys(painter, _WHITES, _DIM_IVORY if is_dark else _IVORY)
            self._paint_middle_c(painter)
            self._paint_keys(painter, _BLACKS, _EBONY)

    def _paint_keys(self, painter: QPainter, pitches: Iterable[int], colour: QColor) -> None:
        for pitch in pitches:
            area = self.key_area(pitch)
            pressing = [hand for hand in HAND_COLOURS if (pitch, hand) in self.down]
            painter.setPen(QColor(0, 0, 0, 70))
            painter.setBrush(HAND_COLOURS[pressing[0]] if pressing else colour)
            painter.drawRoundedRect(area, 1.5, 1.5)
            painter.setPen(Qt.PenStyle.NoPen)
            size = min(area.width() - 2.5, 9)
            dot = QRectF(area.center().x() - size / 2, area.bottom() - size - 2, size, size)
            for hand in () if pressing else HAND_COLOURS:
                if (pitch, hand) in self.marked:
                    painter.setBrush(HAND_COLOURS[hand].lighter(130 if colour is _EBONY else 100))
                    painter.drawEllipse(dot)
                    dot.translate(0, -size - 0.5)

    def _paint_middle_c(self, painter: QPainter) -> None:
        if not any(pitch == 60 for pitch, _ in self.marked | self.down):
            font = painter.font()
            font.setPixelSize(9)
            painter.setFont(font)
            painter.setPen(QColor("#69665f"))
            place = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(self.key_area(60).adjusted(0, 0, 0, -2), place, "C")
