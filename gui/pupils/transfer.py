"""Sending a pupil her pieces as one file, and opening such a file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.model.words import plural
from core.readers.suffixes import PUPIL_FILE
from core.store.assignments import Assignment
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
        self.writer, self.reader = Worker(self), Worker(self)
        for worker in (self.writer, self.reader):
            worker.failed.connect(document.told)

    def send(self) -> None:
        players, store = self._players, self._document.link.store
        name, kinds = f"{players.whose} pieces", {PUPIL_FILE: "Pieces for Hardbars"}
        if target := ask_where_to_save(self._window, "Export the pieces", name, kinds):
            self._document.told.emit(f"Writing {target.name}…")
            self.writer.run(
                partial(write_pupil_file, target, players.name, store, players.assignments),
                partial(self._sent, target, len(players.assignments)),
            )

    def receive(self, path: Path) -> None:
        self._document.told.emit(f"Reading {path.name}…")
        self.reader.run(partial(read_pupil_file, path, _received_folder()), self._adopt)

    def _sent(self, target: Path, count: int, left_out: list[Assignment]) -> None:
        sentence = f"Exported {plural(count - len(left_out), 'piece')} to {target}."
        if left_out:
            titles = ", ".join(f"“{each.title[:60]}”" for each in left_out)
            sentence += f" Left out, because the file cannot be read: {titles}."
        self._document.told.emit(sentence)

    def _adopt(self, file: PupilFile) -> None:
        """A teacher is asked first, since she may have chosen the wrong pupil."""
        players, pieces = self._players, plural(len(file.pieces), "piece")
        whose = players.whose if players.name else players.whose.lower()
        question = (
            f"Add {pieces}{file.name and ' of '}{file.name}, with their marks, to {whose} pieces?"
        )
        if players.pupils and not confirm(self._window, question, "Add them"):
            self._document.told.emit("Nothing was added.")
            return

        def adopt(store: Store) -> None:
            adopt_pupil_file(file, store)
            store.add_folder(_received_folder())

        self._document.link.write(adopt)
        self._document.told.emit(f"Added {pieces}, with their marks. They are in the library too.")
        self.received.emit()


def _received_folder() -> Path:
    return (data_folder() / "Received scores").resolve()
