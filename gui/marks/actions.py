"""The menu actions for the user's data, and what each does."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from core.library.samples import names
from core.model.words import plural, tempo_unit
from core.store import backup, exchange
from core.store.records import Edit, Mark, PieceKey, Record
from gui.common.dialogs import ask_what_to_open, ask_where_to_save, confirm
from gui.common.widgets import make_action
from gui.marks import dialogs
from gui.state.document import Document

_MARKS_FILE = {".json": "Hardbars marks"}
_BACKUP_FILE = {".sqlite": "Hardbars backup"}


class MarksActions(QObject):
    def __init__(self, document: Document, window: QWidget | None) -> None:
        super().__init__(document)
        user_data = self._user_data = document.user_data
        self._document, self._window, self._tell = document, window, document.told.emit
        self.undo = user_data.history.createUndoAction(self, "&Undo")
        self.redo = user_data.history.createRedoAction(self, "Re&do")
        self.edit_details = make_action(self, "Piece det&ails…", self._edit_details, "Ctrl+I")
        self.export_marks = make_action(self, "Export &marks…", self._export_marks)
        self.import_marks = make_action(self, "&Import marks…", self._import_marks)
        self.back_up = make_action(self, "&Back up everything…", self._back_up)
        self.restore = make_action(self, "Res&tore a backup…", self._restore)
        self.undo.setShortcuts(QKeySequence.StandardKey.Undo)
        self.redo.setShortcuts(QKeySequence.StandardKey.Redo)
        user_data.changed.connect(self._enable)
        for signal in (document.opened, user_data.switched):
            signal.connect(self._tell_of_stray_marks)
        self._enable()
        self._tell_of_stray_marks()

    def _enable(self) -> None:
        for action in (self.edit_details, self.import_marks):
            action.setEnabled(self._user_data.key is not None)
        self.export_marks.setEnabled(
            bool(self._user_data.record.marks or self._user_data.record.edits)
        )

    def _names(self) -> tuple[str, str]:
        document = self._document
        assert document.path
        assert document.analysis
        return names(document.path, document.analysis.score.title, document.analysis.score.composer)

    def _edit_details(self) -> None:
        record = self._user_data.record
        _, beat = tempo_unit(self._document.sheet.analysis.score)
        dialog = dialogs.DetailsDialog(
            self._window, self._names(), record.details, record.tags, beat
        )
        if dialog.exec():
            self._user_data.set_details(dialog.details)
            self._user_data.set_tags(dialogs.split_tags(dialog.tags.text()))
        dialog.deleteLater()

    def _export_marks(self) -> None:
        piece, record = self._user_data.key, self._user_data.record
        title = record.details.title or self._names()[0]
        name = f"{title} marks"
        target = ask_where_to_save(self._window, "Export marks", name, _MARKS_FILE)
        if piece and target:
            self._user_data.link.ask(
                lambda: exchange.write_marks(target, piece, title, record),
                lambda _: self._tell(
                    f"Exported {_counted(record.marks, record.edits)} to {target}."
                ),
            )

    def _import_marks(self) -> None:
        path = ask_what_to_open(self._window, "Import marks", "Hardbars marks", _MARKS_FILE)
        if path and (piece := self._user_data.key):
            self._user_data.link.ask(
                lambda: exchange.read_marks(path, piece), partial(self._import, piece)
            )

    def _import(self, piece: PieceKey, read: exchange.MarksFile) -> None:
        adopt = partial(self._adopt, piece, read)
        if read.is_for_this_piece:
            adopt()
        else:
            self._document.offered.emit(
                f"Those marks were made for other music, “{read.title[:200]}”. None was imported.",
                {"Put them on the same bars here": adopt},
            )

    def _tell_of_stray_marks(self) -> None:
        record, key = self._user_data.record, self._user_data.key

        def settle(wanted: bool) -> None:
            if key == self._user_data.key:
                self._user_data.settle_displaced(wanted)

        if record.displaced:
            count = plural(len(record.displaced), "mark")
            self._document.offered.emit(
                f"This file held other music before, on which you had made {count}. "
                "Your marks are kept for when that music turns up again.",
                {
                    "Copy them to the same bars here": partial(settle, True),
                    "They do not belong here": partial(settle, False),
                },
            )
        elif unplaced := sum(mark.bars is None for mark in record.marks):
            self._tell(
                f"The bars of {plural(unplaced, 'mark')} are no longer in this file. "
                "In the Marks tab you can choose other bars for each, or delete it."
            )

    def _adopt(self, piece: PieceKey, read: exchange.MarksFile) -> None:
        if piece != self._user_data.key:
            return
        new = self._user_data.adopt(read.marks, read.edits)
        sentence = f"Imported {_counted(new, read.edits)}"
        if had := len(read.marks) - len(new):
            sentence += f"; you already had {had}"
        if unplaced := sum(mark.bars is None for mark in new):
            sentence += f"; {unplaced} found no bars here, and are listed as unplaced"
        self._tell(f"{sentence}.")

    def _back_up(self) -> None:
        name = f"Hardbars backup {date.today()}"
        if target := ask_where_to_save(self._window, "Back up", name, _BACKUP_FILE):
            self._user_data.link.ask(
                lambda: backup.back_up(self._document.database, target),
                lambda _: self._tell(f"Backed up your marks, tags and practice to {target}."),
            )

    def _restore(self) -> None:
        path = ask_what_to_open(self._window, "Restore a backup", "Hardbars backup", _BACKUP_FILE)
        if path and confirm(
            self._window,
            f"Replace all your marks, pupils, tags and practice with those in {path.name}? "
            "A copy of what you have now is kept.",
            "Restore",
        ):
            self._user_data.link.ask(
                lambda: backup.restore(self._document.database, path), self._restored
            )

    def _restored(self, kept: Path) -> None:
        self._user_data.history.clear()
        self._user_data.link.flush()
        self._tell(f"Restored the backup. What you had before is kept in {kept}.")


def _counted(marks: Sequence[Mark], edits: Sequence[Edit]) -> str:
    """Such as "2 marks" or "1 mark, 1 easier phrase"."""
    record, parts = Record(edits=tuple(edits)), [plural(len(marks), "mark")]
    if notes := {mark.address for mark in record.note_marks if mark.address}:
        parts.append(f"fingers, hands or rings on {plural(len(notes), 'note')}")
    if record.easier:
        parts.append(plural(len(record.easier), "easier phrase"))
    return ", ".join(parts)
