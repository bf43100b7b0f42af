"""A list of things to click, each a figure beside a line or two of text."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from gui.common.chip import paint_chip
from gui.common.widgets import column, row_colour

_PADDING = 5
_WRAP = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Card:
    figure: str
    tint: QColor
    heading: str
    text: str


class Cards(QWidget):
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.cards: list[_CardButton] = []
        self._layout = column(self, margin=0, spacing=0)
        self.setAccessibleName(name)

    def show_entries(self, entries: Sequence[Card]) -> None:
        for number in range(len(self.cards), len(entries)):
            self.cards.append(_CardButton(entries[number]))
            self.cards[-1].clicked.connect(lambda _=False, n=number: self.chosen.emit(n))
            self._layout.addWidget(self.cards[-1])
        for number, card in enumerate(self.cards):
            if number < len(entries):
                card.show_entry(entries[number])
            card.setVisible(number < len(entries))

    def mark(self, chosen: int | None) -> None:
        for number, card in enumerate(self.cards):
            card.setChecked(number == chosen)


class _CardButton(QAbstractButton):
    def __init__(self, entry: Card) -> None:
        super().__init__()
        self.entry = entry
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_entry(self, entry: Card) -> None:
        self.entry = entry
        self.setAccessibleName(f"{entry.heading}, {entry.figure}: {entry.text}")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 2 * self.fontMetrics().height())

    def heightForWidth(self, width: int) -> int:
        return self._areas(width)[2].bottom() + _PADDING + 1

    def paintEvent(self, event: QPaintEvent) -> None:
        figure, heading, text = self._areas(self.width())
        palette = self.palette()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(row_colour(palette, self.isChecked(), self.underMouse()))
            painter.setPen(palette.highlight().color() if self.hasFocus() else QColor(0, 0, 0, 0))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            paint_chip(painter, QRectF(figure), self.entry.tint, self.entry.figure, self._bold())
            painter.setPen(palette.windowText().color())
            painter.drawText(text, _WRAP, self.entry.text)
            painter.setFont(self._bold())
            painter.drawText(heading, _WRAP, self.entry.heading)

    def _bold(self) -> QFont:
        font = self.font()
        font.setWeight(QFont.Weight.DemiBold)
        return font

    def _areas(self, width: int) -> tuple[QRect, QRect, QRect]:
        bold = QFontMetrics(self._bold())
        figure = QRect(
            _PADDING, _PADDING + 1, bold.horizontalAdvance("+0.0") + 8, bold.height() + 8
        )
        room = QRect(figure.right() + 9, _PADDING, width - figure.right() - 9 - _PADDING, 1000)
        heading = bold.boundingRect(room, _WRAP, self.entry.heading)
        room.moveTop(heading.bottom() + 1)
        text = self.fontMetrics().boundingRect(room, _WRAP, self.entry.text)
        heading.setWidth(room.width())
        text.setWidth(room.width())
        return figure, heading, text
