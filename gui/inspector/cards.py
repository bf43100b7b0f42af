"""A list of things to click, each a figure beside a line or two of text."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from gui.common.chip import paint_chip
from gui.common.widgets import column, row_colour, tooltip

_PADDING = 5
_WRAP = Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Card:
    figure: str
    tint: QColor
    heading: str
    text: str
    sign: QIcon | None = None  # at the end of a brief card


class Cards(QWidget):
    chosen = Signal(int)

    def __init__(self, name: str, is_brief: bool = False) -> None:
        """A brief card has one line, and its text is cut short to fit."""
        super().__init__()
        self._kind = _BriefCardButton if is_brief else _CardButton
        self.buttons: list[_CardButton] = []
        self._layout = column(self, margin=0, spacing=0)
        self.setAccessibleName(name)

    def show_cards(self, cards: Sequence[Card]) -> None:
        for number in range(len(self.buttons), len(cards)):
            self.buttons.append(self._kind(cards[number]))
            self.buttons[-1].clicked.connect(lambda _=False, n=number: self.chosen.emit(n))
            self._layout.addWidget(self.buttons[-1])
        for number, button in enumerate(self.buttons):
            if number < len(cards):
                button.show_card(cards[number])
            button.setVisible(number < len(cards))

    def mark(self, chosen: int | None) -> None:
        for number, button in enumerate(self.buttons):
            button.setChecked(number == chosen)


class _CardButton(QAbstractButton):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card = card
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_card(self, card: Card) -> None:
        self.card = card
        self.setAccessibleName(f"{card.heading}, {card.figure}: {card.text}")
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
            paint_chip(painter, QRectF(figure), self.card.tint, self.card.figure, self._bold())
            painter.setPen(palette.windowText().color())
            self._write(painter, heading, text)

    def _write(self, painter: QPainter, heading: QRect, text: QRect) -> None:
        painter.drawText(text, _WRAP, self.card.text)
        painter.setFont(self._bold())
        painter.drawText(heading, _WRAP, self.card.heading)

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
        heading = bold.boundingRect(room, _WRAP, self.card.heading)
        room.moveTop(heading.bottom() + 1)
        text = self.fontMetrics().boundingRect(room, _WRAP, self.card.text)
        heading.setWidth(room.width())
        text.setWidth(room.width())
        return figure, heading, text


class _BriefCardButton(_CardButton):
    def show_card(self, card: Card) -> None:
        super().show_card(card)
        self.setToolTip(tooltip(f"{card.heading}: {card.text}"))

    def heightForWidth(self, width: int) -> int:
        return self.sizeHint().height()

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 2 * _PADDING)

    def _write(self, painter: QPainter, heading: QRect, text: QRect) -> None:
        if self.card.sign:
            self.card.sign.paint(painter, QRect(text.right(), 0, self.height(), self.height()))
        for area, words, font in (
            (text, self.card.text, self.font()),
            (heading, self.card.heading, self._bold()),
        ):
            painter.setFont(font)
            words = painter.fontMetrics().elidedText(
                words, Qt.TextElideMode.ElideRight, area.width()
            )
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, words)

    def _areas(self, width: int) -> tuple[QRect, QRect, QRect]:
        bold, height = QFontMetrics(self._bold()), self.height()
        figure = QRect(_PADDING, 2, bold.horizontalAdvance("+0.0") + 8, height - 4)
        text = QRect(0, 0, width - (height if self.card.sign else _PADDING), height)
        heading = QRect(
            figure.right() + 9, 0, bold.horizontalAdvance(self.card.heading) + 9, height
        )
        text.setLeft(heading.right())
        return figure, heading, text
