"""For a PDF: what was read, shown beside the page, and the user's corrections to it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from core.editing.editable import save_as_musicxml
from core.readers.source import Source
from core.store.records import PageCorrection
from gui.common.dialogs import ask_where_to_save
from gui.common.widgets import make_action
from gui.common.worker import Worker
from gui.marks.correction_dialog import CorrectionDialog
from gui.score.companion import Companion
from gui.state.sheet import Look
from gui.window.frame import Frame


class Proofreading(QObject):
    def __init__(self, window: Frame, companion: Companion) -> None:
        super().__init__(window)
        self._window, self._document, self._companion = window, window.document, companion
        self._shown: Source | None = None
        self.show_reading = make_action(self, "Show what was &read", self._toggle, "R")
        self.correct = make_action(self, "Correct the clef, &key, metre or tempo…", self._ask, "K")
        self.forget = make_action(self, "Remove my corrections", self._forget)
        self.save = make_action(self, "Save what was read as MusicXML…", self._save)
        self._saver = Worker(self)
        self._saver.failed.connect(self._document.told)
        companion.closed.connect(self._end)
        self._document.analysed.connect(self._follow)
        self._follow()

    @property
    def actions(self) -> list[QAction]:
        return [self.show_reading, self.correct, self.forget, self.save]

    def apply(self, dialog: CorrectionDialog, bar: int) -> None:
        assert self._document.piece
        edition = self._document.piece.key.fingerprint
        edits = [PageCorrection(edition, bar, each) for each in dialog.corrections()]
        self._document.user_data.change_edits("correcting the reading", edits)

    def _follow(self) -> None:
        source = self._document.piece.source if self._document.piece else None
        for action in self.actions:
            action.setVisible(bool(source and source.is_pages and source.transcription.musicxml))
        self.forget.setEnabled(bool(source and source.corrections))
        if self._shown and self._shown != source:
            self._show()

    def _toggle(self) -> None:
        was_shown = self._shown
        self._companion.put_away()
        if not was_shown:
            self._show()

    def _show(self) -> None:
        if piece := self._document.piece:
            source = Source(piece.source.path.with_suffix(".musicxml"), piece.source.content.data)
            self._companion.fingers.show(frozenset(), every_note=False)
            self._companion.show_piece(replace(piece, source=source), Look.READING)
            self._companion.heading.setText(
                "What Hardbars read. Press K to correct it from a bar on."
            )
            self._shown = piece.source

    def _end(self) -> None:
        self._shown = None

    def _ask(self) -> None:
        assert self._document.piece
        bar = self._document.bars_in_focus.first
        dialog = CorrectionDialog(self._window, self._document.piece, bar)
        dialog.accepted.connect(lambda: self.apply(dialog, bar))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _save(self) -> None:
        assert self._document.piece
        source, kinds = self._document.piece.source, {".musicxml": "MusicXML"}
        if target := ask_where_to_save(self._window, "Save as MusicXML", source.path.stem, kinds):
            self._saver.run(
                partial(save_as_musicxml, source, target),
                lambda _: self._document.told.emit(f"Saved {target}."),
            )

    def _forget(self) -> None:
        user_data = self._document.user_data
        user_data.change_edits("removing corrections", [], user_data.record.page_corrections)
