"""Sending a pupil her pieces as one file, and opening such a file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.model.words import plural
from core.readers.suffixes import PUPIL_FILE
from core.store.assignments import Assignment
from core.store.owners import ME
from core.store.pupil_file import PupilFile, adopt_pupil_file, read_pupil_file, write_pupil_file
from core.store.store import Store
from core.support.folders import data_folder
from gui.common.dialogs import ask_where_to_save, confirm
from gui.common.worker import Worker
from gui.state.document import Document


class Transfer(QObject):
    received = Signal()

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._players, self._window = document, document.players, window
        self._writer, self._reader = Worker(self), Worker(self)
        for worker in (self._writer, self._reader):
            worker.failed.connect(document.told)

    def send(self) -> None:
        if self._writer.is_busy:  # a second request would cancel it
            self._document.told.emit("The last export is still being written. Try again shortly.")
            return
        players, store = self._players, self._document.link.store
        name, listed, kinds = players.name, players.assignments, {PUPIL_FILE: "Pieces for Hardbars"}
        file_name = f"{players.whose} pieces"
        if target := ask_where_to_save(self._window, "Export the pieces", file_name, kinds):
            self._document.told.emit(f"Writing {target.name}…")
            self._writer.run(
                partial(write_pupil_file, target, name, store, listed),
                partial(self._sent, target, len(listed)),
            )

    def receive(self, path: Path) -> None:
        self._document.told.emit(f"Reading {path.name}…")
        self._reader.run(partial(read_pupil_file, path, _received_folder()), self._adopt)

    def _sent(self, target: Path, count: int, left_out: list[Assignment]) -> None:
        sentence = f"Exported {plural(count - len(left_out), 'piece')} to {target}."
        if left_out:
            titles = ", ".join(f"“{each.title[:60]}”" for each in left_out)
            sentence += (
                f" Left out, because the file cannot be read or holds other music: {titles}."
            )
        self._document.told.emit(sentence)

    def _adopt(self, file: PupilFile) -> None:
        """A teacher is asked first, since she may have chosen the wrong pupil."""
        players, pieces = self._players, plural(len(file.pieces), "piece")
        whose, is_teacher = players.whose_in_a_sentence, players.pupils or players.owner != ME
        question = (
            f"Add {pieces}{file.name and ' of '}{file.name}, with their marks, to {whose} pieces?"
        )
        if is_teacher and not confirm(self._window, question, "Add them"):
            file.discard()
            self._document.told.emit("Nothing was added.")
            return

        def adopt(store: Store) -> None:
            adopt_pupil_file(file, store)
            store.add_folder(_received_folder())

        players.write(adopt)
        self._document.told.emit(f"Added {pieces}, with their marks. They are in the library too.")
        self.received.emit()


def _received_folder() -> Path:
    return (data_folder() / "Received scores").resolve()
