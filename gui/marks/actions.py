"""The menu actions for the user's data, and what each does."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from core.library.samples import names
from core.model.words import plural
from core.store import backup, exchange
from core.store.records import Mark, PieceKey
from gui.common.dialogs import ask_what_to_open, ask_where_to_save, confirm
from gui.marks import dialogs

if TYPE_CHECKING:
    from gui.state.user_data import UserData

_MARKS_FILE = {".json": "Hardbars marks"}
_BACKUP_FILE = {".sqlite": "Hardbars backup"}


class MarksActions(QObject):
    def __init__(self, marks: UserData, window: QWidget | None) -> None:
        super().__init__(marks)
        self._marks, self._window, self._tell = marks, window, marks.document.told.emit
        self.undo = marks.history.createUndoAction(self, "&Undo")
        self.redo = marks.history.createRedoAction(self, "Re&do")
        self.edit_details = self._action("Piece det&ails…", self._edit_details)
        self.export_marks = self._action("Export &marks…", self._export_marks)
        self.import_marks = self._action("&Import marks…", self._import_marks)
        self.back_up = self._action("&Back up everything…", self._back_up)
        self.restore = self._action("Res&tore a backup…", self._restore)
        self.undo.setShortcuts(QKeySequence.StandardKey.Undo)
        self.redo.setShortcuts(QKeySequence.StandardKey.Redo)
        self.edit_details.setShortcut("Ctrl+I")
        marks.changed.connect(self._enable)
        self._enable()

    def may_close(self) -> bool:
        """Saves what waits; where that fails, asks whether to give it up."""
        return self._marks.link.flush() or dialogs.confirm_loss(self._window)

    def _action(self, text: str, run: Callable[[], None]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(run)
        return action

    def _enable(self) -> None:
        for action in (self.edit_details, self.import_marks):
            action.setEnabled(self._marks.piece is not None)
        self.export_marks.setEnabled(bool(self._marks.record.marks))

    def _names(self) -> tuple[str, str]:
        document = self._marks.document
        assert document.path
        assert document.analysis
        return names(document.path, document.analysis.score.title, document.analysis.score.composer)

    def _edit_details(self) -> None:
        record = self._marks.record
        dialog = dialogs.DetailsDialog(self._window, self._names(), record.details, record.tags)
        if dialog.exec():
            self._marks.set_details(dialog.details)
            self._marks.set_tags(dialogs.split_tags(dialog.tags.text()))
        dialog.deleteLater()

    def _export_marks(self) -> None:
        piece, record = self._marks.piece, self._marks.record
        title = record.details.title or self._names()[0]
        name = f"{title} marks"
        target = ask_where_to_save(self._window, "Export marks", name, _MARKS_FILE)
        if piece and target:
            self._marks.link.ask(
                lambda: exchange.write_marks(target, piece, title, record.marks),
                lambda _: self._tell(f"Exported {plural(len(record.marks), 'mark')} to {target}."),
            )

    def _import_marks(self) -> None:
        path = ask_what_to_open(self._window, "Import marks", "Hardbars marks", _MARKS_FILE)
        if path and (piece := self._marks.piece):
            self._marks.link.ask(
                lambda: exchange.read_marks(path, piece), lambda read: self._adopt(piece, read)
            )

    def _adopt(self, piece: PieceKey, read: list[Mark]) -> None:
        if piece != self._marks.piece:
            return
        new = self._marks.adopt(read)
        sentence = f"Imported {plural(len(new), 'mark')}"
        if had := len(read) - len(new):
            sentence += f"; you already had {had}"
        if unplaced := sum(mark.bars is None for mark in new):
            sentence += f"; {unplaced} found no bars here, and are listed as unplaced"
        self._tell(f"{sentence}.")

    def _back_up(self) -> None:
        name = f"Hardbars backup {date.today()}"
        if target := ask_where_to_save(self._window, "Back up", name, _BACKUP_FILE):
            self._marks.link.ask(
                lambda: backup.back_up(self._marks.store, target),
                lambda _: self._tell(f"Backed up your marks, tags and practice to {target}."),
            )

    def _restore(self) -> None:
        path = ask_what_to_open(self._window, "Restore a backup", "Hardbars backup", _BACKUP_FILE)
        if path and confirm(
            self._window,
            f"Replace all your marks, tags, details and practice with those in {path.name}? "
            "A copy of what you have now is kept.",
            "Restore",
        ):
            self._marks.link.ask(lambda: backup.restore(self._marks.store, path), self._restored)

    def _restored(self, kept: Path) -> None:
        self._marks.history.clear()
        self._marks.link.flush()
        self._tell(f"Restored the backup. What you had before is kept in {kept}.")
