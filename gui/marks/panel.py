"""The inspector's tab for commenting on the selected bars and listing the piece's marks."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QUndoStack
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from core.model import words
from core.model.annotation import AnnotationKind
from core.model.bar_range import BarRange
from core.store.loading import KIND_NAMES
from core.store.owners import EVERYONE
from core.store.records import Mark
from core.support.text import capitalised
from gui.common.widgets import column, label, tooltip
from gui.state.document import Document

_MARK = Qt.ItemDataRole.UserRole
_LONGEST_PREVIEW = 110  # letters


class MarksPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        user_data = self._user_data = document.user_data
        self._chosen: str | None = None  # the id of the mark that the list highlights
        self._comment: Mark | None = None  # the one in the editor
        self._listed: tuple[Mark, ...] | None = None
        self.heading = label(bold=True)
        self.editor = _Editor(user_data.history)
        self.hard, self.not_hard = QPushButton("Hard"), QPushButton("Not hard")
        for button in (self.hard, self.not_hard):
            button.setCheckable(True)
            button.setToolTip(f"Mark these bars as {button.text().lower()}, whatever the estimate")
        self.shared = QCheckBox("For everyone")
        self.shared.setToolTip("Every pupil sees this mark, and has it on her printouts")
        self.unsaved = label("Not saved yet: Hardbars cannot write to the disk.", bold=True)
        self.unsaved.setVisible(user_data.link.is_failing)
        self.listing = QListWidget()
        self.listing.setWordWrap(True)
        self.listing.setSpacing(3)
        self.listing.setAccessibleName("Marks in this piece")
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.listing.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.listing.setMinimumHeight(48)
        self._empty = label("Your comments and markings on this piece are listed here.", quiet=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.place, self.delete = QPushButton(), QPushButton("Delete")
        self._lay_out()

        remove = QAction(self.listing, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        remove.setShortcuts([QKeySequence("Delete"), QKeySequence("Backspace")])
        remove.triggered.connect(self.delete.click)
        self.listing.addAction(remove)
        self.editor.textChanged.connect(self._typed)
        self.hard.clicked.connect(lambda: self._toggle(AnnotationKind.HARD))
        self.not_hard.clicked.connect(lambda: self._toggle(AnnotationKind.NOT_HARD))
        self.listing.currentItemChanged.connect(self._choose)
        self.listing.itemClicked.connect(self._choose)
        self.shared.clicked.connect(self._share)
        self.place.clicked.connect(self._place)
        self.delete.clicked.connect(self._delete)
        user_data.changed.connect(self._refresh)
        user_data.switched.connect(lambda: self._choose(None))
        document.players.changed.connect(self._refresh)
        user_data.link.saving_failed.connect(self.unsaved.setVisible)
        self._document.selection_changed.connect(self._refresh)
        self._refresh()

    def focus_comment(self) -> None:
        self.editor.setFocus()
        self.editor.moveCursor(self.editor.textCursor().MoveOperation.End)

    def _lay_out(self) -> None:
        top, bottom = QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.heading, 1)
        for button in (self.hard, self.not_hard):
            button.setMaximumWidth(button.fontMetrics().horizontalAdvance(button.text()) + 20)
            top.addWidget(button)
        bottom.addWidget(self.shared)
        bottom.addWidget(self.place, 1)
        bottom.addStretch()
        bottom.addWidget(self.delete)
        layout = column(self)
        layout.addLayout(top)
        for widget in (self.editor, self.unsaved):
            layout.addWidget(widget)
        for listed in (self.listing, self._empty):
            layout.addWidget(listed, 1)
        layout.addLayout(bottom)

    @property
    def _bars(self) -> BarRange | None:
        selection = self._document.selection
        return selection.bars if selection and self._user_data.key else None

    @property
    def _chosen_mark(self) -> Mark | None:
        return next(
            (mark for mark in self._user_data.record.marks if mark.id == self._chosen), None
        )

    def _name(self, bars: BarRange) -> str:
        assert self._document.analysis
        return words.bar_range(self._document.analysis.score.bars, *bars)

    def _refresh(self) -> None:
        bars, chosen = self._bars, self._chosen_mark
        # An unplaced mark stays chosen while she selects the bars to put it on.
        if chosen is None or chosen.bars not in (None, bars):
            # Never one for everyone, unasked: what she types next is meant for this player.
            own = (mark for mark in self._user_data.record.marks if not mark.is_shared)
            chosen = next((mark for mark in own if bars and mark.bars == bars), None)
        self._chosen = chosen.id if chosen else None
        self._show_selection(bars, chosen)
        self._show_list()
        players = self._document.players
        self.shared.setVisible(bool(players.pupils and chosen) and players.owner != EVERYONE)
        self.shared.setChecked(bool(chosen and chosen.is_shared))
        self.delete.setEnabled(chosen is not None)
        self.place.setVisible(chosen is not None and chosen.bars is None)
        self.place.setEnabled(bars is not None)
        self.place.setText(f"Place at {self._name(bars)}" if bars else "Select bars to place it")

    def _show_selection(self, bars: BarRange | None, chosen: Mark | None) -> None:
        self.heading.setText(capitalised(self._name(bars)) if bars else "No bars selected")
        for button, kind in (
            (self.hard, AnnotationKind.HARD),
            (self.not_hard, AnnotationKind.NOT_HARD),
        ):
            button.setEnabled(bars is not None)
            button.setChecked(bool(bars and self._user_data.own_marks(bars, kind)))
        comments = self._user_data.own_marks(bars, AnnotationKind.COMMENT) if bars else []
        is_comment = chosen and (chosen.kind, chosen.bars) == (AnnotationKind.COMMENT, bars)
        self._comment = chosen if is_comment else next(iter(comments), None)
        self.editor.setEnabled(bars is not None)
        players = self._document.players
        reader = "everyone" if players.owner == EVERYONE else players.name
        self.editor.setPlaceholderText(
            f"Write a comment{reader and ' for '}{reader}. It is saved as you type."
            if bars
            else "Click a bar to comment on it, or shift-click for a range."
        )
        self.editor.show_text(self._comment.text if self._comment else "")

    def _show_list(self) -> None:
        marks = self._user_data.record.marks
        self.listing.blockSignals(True)
        if marks != self._listed:
            self._listed = marks
            while self.listing.count() > len(marks):
                self.listing.takeItem(len(marks))
            self.listing.addItems([""] * (len(marks) - self.listing.count()))
            for row, mark in enumerate(marks):
                self._describe(self.listing.item(row), mark)
        ids = [mark.id for mark in marks]
        self.listing.setCurrentRow(ids.index(self._chosen) if self._chosen else -1)
        self.listing.blockSignals(False)
        self.listing.setVisible(bool(marks))
        self.delete.setVisible(bool(marks))
        self._empty.setVisible(not marks)

    def _describe(self, item: QListWidgetItem, mark: Mark) -> None:
        where = self._name(mark.bars) if mark.bars else f"unplaced, was at {mark.written_at}"
        text = " ".join(mark.text.split()) or f"marked as {KIND_NAMES[mark.kind]}"
        if len(text) > _LONGEST_PREVIEW:
            text = f"{text[:_LONGEST_PREVIEW].rstrip()}…"
        font = self.listing.font()
        font.setItalic(mark.bars is None)
        item.setText(f"{capitalised(where)}{', for everyone' * mark.is_shared}: {text}")
        item.setFont(font)
        item.setToolTip(tooltip(mark.text))
        item.setData(_MARK, mark.id)

    def _typed(self) -> None:
        if bars := self._bars:
            comment = self._user_data.comment(bars, self.editor.toPlainText(), self._comment)
            if comment and comment.id != self._chosen:  # the tick and Delete now mean this one
                self._chosen = comment.id
                self._refresh()

    def _toggle(self, kind: AnnotationKind) -> None:
        if bars := self._bars:
            self._user_data.toggle(bars, kind)

    def _choose(self, item: QListWidgetItem | None) -> None:
        self._chosen = item.data(_MARK) if item else None
        if (mark := self._chosen_mark) and mark.bars:
            self._document.select(*reversed(mark.bars))
        else:
            self._refresh()

    def _place(self) -> None:
        if (mark := self._chosen_mark) and (bars := self._bars):
            self._user_data.place(mark, bars)

    def _share(self, is_shared: bool) -> None:
        if mark := self._chosen_mark:
            self._user_data.set_shared(mark, is_shared)

    def _delete(self) -> None:
        if mark := self._chosen_mark:
            self._user_data.delete([mark])


class _Editor(QPlainTextEdit):
    """Undo here is the marks' undo, so that there is one history and not two."""

    def __init__(self, history: QUndoStack) -> None:
        super().__init__(undoRedoEnabled=False, tabChangesFocus=True)
        self._history = history
        self.setAccessibleName("Comment on the selected bars")
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 14)

    def show_text(self, text: str) -> None:
        if text != self.toPlainText().strip():
            self.blockSignals(True)
            self.setPlainText(text)
            self.moveCursor(self.textCursor().MoveOperation.End)
            self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self._history.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self._history.redo()
        else:
            super().keyPressEvent(event)
