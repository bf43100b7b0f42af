"""The list from which she chooses a piece of the open book."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QPushButton, QWidget

from core.readers.books import file_of
from core.readers.source import Source, pieces_in, pieces_on_pages
from gui.common.widgets import named
from gui.common.worker import Worker
from gui.state.document import Document

_MOST_PAGES = 4  # of a PDF that is taken for one piece, unless more are found in it


class Contents(QWidget):
    """It shows only while the open piece is a book, or one of a book's."""

    chosen = Signal(Path)

    def __init__(self, document: Document) -> None:
        super().__init__(visible=False)
        self._document, self._worker = document, Worker(self)
        self._titles: dict[Path, str] = {}
        self.pieces = named(QComboBox(maxVisibleItems=24), "Piece in this book")
        self.choose = QPushButton("Other pages…")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 4, 12, 4)
        row.addWidget(QLabel("Show"))
        row.addWidget(self.pieces, 1)
        row.addWidget(self.choose)
        self.pieces.activated.connect(lambda row: self.chosen.emit(list(self._titles)[row]))
        document.opened.connect(self._look)

    def _look(self) -> None:
        assert self._document.piece
        source = self._document.piece.source
        self.choose.setVisible(source.is_pages)
        known = self._titles if file_of(source.path) in self._titles else {}
        self._worker.run(partial(_titles, source, known), self._show)
        if source.span:
            self._document.user_data.keep_in_library()

    def _show(self, titles: dict[Path, str]) -> None:
        self._titles = titles
        self.pieces.clear()
        self.pieces.addItems([title[:120] for title in titles.values()])
        if (path := self._document.path) and path in titles:
            self.pieces.setCurrentIndex(list(titles).index(path))
        self.setVisible(bool(titles))


def _titles(source: Source, known: dict[Path, str]) -> dict[Path, str]:
    """`known` are those found in the same PDF a moment ago."""
    file = file_of(source.path)
    if not source.is_pages:
        tunes = pieces_in(file) if file != source.path else {}
        return {path: f"{n}. {title}" for n, (path, title) in enumerate(tunes.items(), start=1)}
    pieces = pieces_on_pages(source)
    if not (pieces or source.span or source.transcription.systems[-1].page >= _MOST_PAGES):
        return {}
    own = {source.path: source.span.words.capitalize()} if source.span else {}
    return {file: "The whole file", **known, **(own if source.path not in known else {}), **pieces}
