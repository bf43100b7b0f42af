"""How the window speaks: a banner for messages, and a status bar with progress and the legend."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QStatusBar, QWidget

from gui.common.icons import icon
from gui.common.widgets import flat_button, label, named, status_line
from gui.pages.header_footer import legend_width, paint_legend
from gui.pages.text import font
from gui.state.document import Document
from gui.state.opener import Opener

_HINT = "Click a bar to see why it is hard. N and P step through the hard passages."
_NOTE_HINT = (
    "Type 1 to 5 for a finger, O for a ring, or X for the other hand. Arrows go from note to note."
)
_INVITATION = "Open a score or a sample from the File menu, or drop one on the window."


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Message")
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = flat_button("Dismiss")
        close.setIcon(icon("close"))
        close.clicked.connect(self.hide)
        self.buttons: list[QPushButton] = []
        row = self._row = QHBoxLayout(self)
        row.setContentsMargins(12, 5, 5, 5)
        row.addWidget(self.message, 1)
        row.addWidget(close)
        self._refusal = ""
        self.hide()

    def tell(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Each choice is a button, which also dismisses the message."""
        self.message.setText(text)
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = []
        for name, act in (choices or {}).items():
            self.buttons.append(button := QPushButton(name))
            button.clicked.connect(self.hide)
            button.clicked.connect(lambda _=False, act=act: act())
            self._row.insertWidget(len(self.buttons), button)
        self.show()

    def refuse(self, text: str) -> None:
        self._refusal = text
        self.tell(text)

    def withdraw_refusal(self) -> None:
        """A file that was caught half saved has been read after all."""
        if self.message.text() == self._refusal:
            self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(70, 130, 220, 56))


class StatusBar(QStatusBar):
    def __init__(self, document: Document, opener: Opener) -> None:
        super().__init__(sizeGripEnabled=False)
        self._document, self._opener = document, opener
        self.doing = status_line()
        self.doing.setIndent(6)
        self.progress = named(QProgressBar(textVisible=False), "Progress")
        self.progress.hide()
        self.progress.setFixedSize(120, 10)
        self.legend = _Legend(document)
        self.addWidget(self.doing, 1)
        self.playing = QLabel()  # how it plays, while the practice controls are out of sight
        self.addPermanentWidget(self.playing)
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.legend)
        opener.progressed.connect(self._show_progress)
        document.selection_changed.connect(self._show_progress)

    def confirm(self, text: str) -> None:
        """For news too small for the banner, which stays until it is dismissed."""
        self.showMessage(text, 6000)

    def show_score_hints(self, shown: bool) -> None:
        self.doing.setVisible(shown)
        self.playing.setVisible(shown)
        self.legend.setVisible(shown)

    def _show_progress(self) -> None:
        reading, engraving = self._opener.reading, self._opener.is_engraving
        percent = 0 if reading else round(100 * self._opener.loader.share_engraved)
        hint = _NOTE_HINT if self._document.selected_notes else _HINT
        hint = hint if self._document.path else _INVITATION
        doing = f"Reading {reading.name}…" if reading else "Engraving…" if engraving else hint
        self.doing.setText(doing)
        self.progress.setMaximum(100 if percent else 0)
        # setValue repaints the whole window at once, and systems can come by the dozen.
        self.progress.setUpdatesEnabled(False)
        self.progress.setValue(percent)
        self.progress.setUpdatesEnabled(True)
        self.progress.setVisible(bool(reading or engraving))


class _Legend(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(accessibleName="Legend of the heat")
        self._document = document
        document.appearance_changed.connect(self._refresh)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(10, self.height() / 2 - 6, self.width() - 20, 11)
        with QPainter(self) as painter:
            pen = self.palette().windowText().color()
            paint_legend(painter, area, self._document.sheet, self._face(), pen)

    def _face(self) -> QFont:
        return font(QFontInfo(self.font()).pixelSize())

    def _refresh(self) -> None:
        self.setFixedWidth(round(legend_width(self._document.sheet, self._face())) + 20)
        self.update()
