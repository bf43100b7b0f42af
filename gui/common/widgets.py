"""Small pieces that every panel uses."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

AnyWidget = TypeVar("AnyWidget", bound=QWidget)


def label(text: str = "", *, size: float = 1.0, bold: bool = False, quiet: bool = False) -> QLabel:
    """A wrapping label that never takes its text for markup."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    widget.setFont(font)
    if quiet:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def status_line() -> QLabel:
    """A quiet line that is cut short sooner than widen its window."""
    widget = label(quiet=True)
    widget.setWordWrap(False)
    widget.setMinimumWidth(1)
    return widget


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so users' text must be escaped as markup."""
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>' if text else ""


def column(widget: QWidget, margin: int = 10, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    return layout


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(widget)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def literal(text: str) -> str:
    """Users' text for a menu or button, where an ampersand would mark a shortcut key."""
    return " ".join(text.split()).replace("&", "&&")


def named(widget: AnyWidget, name: str) -> AnyWidget:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def row_colour(palette: QPalette, is_chosen: bool, is_hovered: bool) -> QColor:
    """Behind a row of one of the inspector's lists."""
    colour = QColor(palette.highlight().color())
    colour.setAlpha(52 if is_chosen else 20 if is_hovered else 0)
    return colour


def flat_button(text: str, tip: str = "") -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setText(text)
    button.setToolTip(tip)
    return button


class LinkButton(QAbstractButton):
    """Looks like a link in a line of text, and takes the keyboard's focus as a button does."""

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        font.setUnderline(self.hasFocus() or self.underMouse())
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(self.palette().link().color())
            painter.drawText(self.contentsRect(), Qt.TextFlag.TextHideMnemonic, self.text())


class Choice(QComboBox):
    """One of several named values. Qt would turn an enum or a Path into something else."""

    def __init__(self, name: str, choices: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName(name)
        self.choices: list[tuple[str, Any]] = []
        self.offer(choices)

    @property
    def value(self) -> Any:
        return self.choices[self.currentIndex()][1] if self.choices else None

    def choose(self, value: Any) -> None:
        values = [each for _, each in self.choices]
        self.setCurrentIndex(values.index(value) if value in values else 0)

    def offer(self, choices: Iterable[tuple[str, Any]]) -> None:
        """Keeps the value if it is still on offer, and signals nothing."""
        if (choices := list(choices)) != self.choices:
            value, self.choices = self.value, choices
            self.blockSignals(True)
            self.clear()
            self.addItems([name for name, _ in choices])
            self.choose(value)
            self.blockSignals(False)


def make_action(
    parent: QObject, text: str, run: Callable[[], object], key: str = "", tip: str = ""
) -> QAction:
    """An action that calls `run` with no arguments."""
    action = QAction(text, parent, toolTip=tip)
    action.setShortcut(key)
    action.triggered.connect(lambda: run())
    return action


def button_for(action: QAction) -> QPushButton:
    """A button that follows its action's text, and whether that is enabled and visible."""

    def follow() -> None:
        button.setText(action.text())
        button.setToolTip(action.toolTip())
        button.setEnabled(action.isEnabled())
        if button.parent():  # without one, showing it would make it a window
            button.setVisible(action.isVisible())

    button = QPushButton()
    button.clicked.connect(action.trigger)
    action.changed.connect(follow)
    follow()
    return button
