"""The list from which she chooses a piece of the open book."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QWidget

from core.readers.books import place_in_book
from core.readers.source import pieces_in
from gui.common.widgets import named
from gui.common.worker import Worker
from gui.state.document import Document


class Contents(QWidget):
    """It shows only while the open piece is one of a book's."""

    chosen = Signal(Path)

    def __init__(self, document: Document) -> None:
        super().__init__(visible=False)
        self._document, self._worker = document, Worker(self)
        self._paths: list[Path] = []
        self.pieces = named(QComboBox(maxVisibleItems=24), "Piece in this book")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 4, 12, 4)
        row.addWidget(QLabel("This file holds several pieces:"))
        row.addWidget(self.pieces, 1)
        self.pieces.activated.connect(lambda row: self.chosen.emit(self._paths[row]))
        document.opened.connect(self._look)

    def _look(self) -> None:
        assert self._document.path
        file, number = place_in_book(self._document.path)
        self._worker.run(lambda: pieces_in(file) if number else {}, self._show)

    def _show(self, titles: dict[Path, str]) -> None:
        self._paths = list(titles)
        self.pieces.clear()
        self.pieces.addItems([f"{n}. {title[:100]}" for n, title in enumerate(titles.values(), 1)])
        if (path := self._document.path) and path in titles:
            self.pieces.setCurrentIndex(self._paths.index(path))
        self.setVisible(bool(titles))
