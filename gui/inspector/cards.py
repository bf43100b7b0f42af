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
        self.cards: list[_CardButton] = []
        self._layout = column(self, margin=0, spacing=0)
        self.setAccessibleName(name)

    def show_entries(self, entries: Sequence[Card]) -> None:
        for number in range(len(self.cards), len(entries)):
            self.cards.append(self._kind(entries[number]))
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
            self._write(painter, heading, text)

    def _write(self, painter: QPainter, heading: QRect, text: QRect) -> None:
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


class _BriefCardButton(_CardButton):
    def show_entry(self, entry: Card) -> None:
        super().show_entry(entry)
        self.setToolTip(tooltip(f"{entry.heading}: {entry.text}"))

    def heightForWidth(self, width: int) -> int:
        return self.sizeHint().height()

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 2 * _PADDING)

    def _write(self, painter: QPainter, heading: QRect, text: QRect) -> None:
        if self.entry.sign:
            self.entry.sign.paint(painter, QRect(text.right(), 0, self.height(), self.height()))
        for area, words, font in (
            (text, self.entry.text, self.font()),
            (heading, self.entry.heading, self._bold()),
        ):
            painter.setFont(font)
            words = painter.fontMetrics().elidedText(
                words, Qt.TextElideMode.ElideRight, area.width()
            )
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, words)

    def _areas(self, width: int) -> tuple[QRect, QRect, QRect]:
        bold, height = QFontMetrics(self._bold()), self.height()
        figure = QRect(_PADDING, 2, bold.horizontalAdvance("+0.0") + 8, height - 4)
        text = QRect(0, 0, width - (height if self.entry.sign else _PADDING), height)
        heading = QRect(
            figure.right() + 9, 0, bold.horizontalAdvance(self.entry.heading) + 9, height
        )
        text.setLeft(heading.right())
        return figure, heading, text
