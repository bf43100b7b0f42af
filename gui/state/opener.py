"""Opens a file into the Document: reads it on one thread while another collects its engraving."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from core.engraving.printed_pages import start_engraving
from core.engraving.process import Engraving, start_early
from core.engraving.system import EngravingRequest, Style
from core.model.overrides import Overrides
from core.readers.books import file_of
from core.readers.pdf.transcription import Correction
from core.readers.source import Source, load_source, pieces_in
from core.support.errors import HardbarsError
from gui.common.worker import Worker
from gui.state.document import Document
from gui.state.preview import Preview
from gui.state.systems import SystemsLoader

if TYPE_CHECKING:
    from core.piece import Piece
    from core.store.database import Database
    from core.store.records import PieceKey, Record

_FIRST_PAINT_SECONDS = 0.08


class Opener(QObject):
    progressed = Signal()
    refused = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.style = Style.WRITTEN
        self.reading: Path | None = None
        self._document = document
        self._reader, self._rereader = Worker(self), Worker(self)
        self.loader, self.preview = SystemsLoader(document, self), Preview(self)
        self.first_paint = Event()  # of music, by the view
        self._waiting: Engraving | None = None  # of the file being read
        self._wanted = Overrides()  # what the piece on show was last read with, or is being
        self._corrections: tuple[Correction, ...] = ()  # the same
        self._saved_at: int | None = None
        self._watcher = QFileSystemWatcher(self)
        # Editors save in several steps, often by replacing the file.
        self._settled = QTimer(self, singleShot=True, interval=400)
        self._watcher.fileChanged.connect(self._touched)
        self._watcher.directoryChanged.connect(self._touched)
        self._settled.timeout.connect(self._reload_if_changed)
        self._reader.failed.connect(self._refuse)
        self._rereader.failed.connect(document.told)
        self.loader.progressed.connect(self.progressed)
        document.record_changed.connect(self._apply_overrides)

    @property
    def is_engraving(self) -> bool:
        return self.loader.is_busy

    def open(self, path: Path, started: Engraving | None = None) -> None:
        """The piece on show stays until this one has been read. `started` is its engraving."""
        self._drop_waiting()
        self._await(started)
        self.reading, saved_at = path, _saved_at(path)
        owner, earlier = self._document.owner, self._document.piece
        saved = partial(_saved_record, self._document.database, owner)

        def read() -> Iterator[Callable[[], None]]:
            source = load_source(next(iter(pieces_in(path)), path))  # a book opens at its first
            yield partial(self._start_engraving, source)
            if started:  # loading the readers would take the GIL from the painting of the music
                self.first_paint.wait(_FIRST_PAINT_SECONDS)
            yield from self.preview.steps(source) if source.is_pages else [self.preview.end]
            piece = _read(source, Overrides(), saved, earlier)
            yield partial(self._accept, piece, owner, saved_at)

        self._reader.stream(read, lambda step: step())
        self.progressed.emit()

    def stop_reading(self) -> None:
        """The piece that was on show, if any, comes back."""
        self._reader.cancel()
        self.reading = None
        self.preview.end()
        self.progressed.emit()

    def reload(self) -> None:
        if path := self.reading or self._document.path:
            self.open(path)

    def set_style(self, style: Style) -> None:
        self.style = style
        self.loader.engrave_again(style=style)

    def close(self) -> None:
        self._drop_waiting()
        self.loader.collect(None)
        self._settled.stop()
        self._watcher.blockSignals(True)

    def _start_engraving(self, source: Source) -> None:
        if not (self._waiting and self._waiting.request.source == source):
            self._drop_waiting()
            shown = self._document.piece if source.path == self._document.path else None
            self._await(
                start_early(self._request(source, shown.overrides if shown else Overrides()))
            )

    def _await(self, engraving: Engraving | None) -> None:
        """With no piece on show, the music is shown as it comes, ahead of its analysis."""
        self._waiting = engraving
        if self._document.piece is None:
            self._document.set_systems(())
            self.loader.collect(engraving)

    def _request(self, source: Source, overrides: Overrides) -> EngravingRequest:
        is_new = source.path != self._document.path
        return EngravingRequest(source, self.style, overrides.on_notes, draft=is_new)

    def _accept(self, piece: Piece, owner: str, saved_at: int | None) -> None:
        if owner != self._document.owner:  # another player was chosen while it was being read
            self.open(piece.source.path)
            return
        path, request = piece.source.path, self._request(piece.source, piece.overrides)
        if self._waiting and self._waiting.request.overrides != request.overrides:
            self._drop_waiting()
        engraving, self._waiting = self._waiting or start_engraving(request), None
        self.reading, self._wanted, self._saved_at = None, piece.overrides, saved_at
        self._corrections = piece.source.corrections
        self._rereader.cancel()
        if engraving is not self.loader.engraving:
            self.loader.collect(engraving, keep_on_show=path == self._document.path)
        self._watch(path)
        self._document.open(piece, self.loader.systems or self.preview.systems)
        self.preview.end()
        self._settled.start()  # in case it was saved again while it was being read
        self.progressed.emit()

    def _refuse(self, message: str) -> None:
        self._drop_waiting()
        self.reading = None
        self.preview.end()
        if self._document.path is None:
            self.loader.collect(None)
            self._document.set_systems(())
        self.refused.emit(message)
        self.progressed.emit()

    def _drop_waiting(self) -> None:
        if self._waiting:
            self._waiting.cancel()
        self._waiting = None

    def _apply_overrides(self) -> None:
        piece, record = self._document.piece, self._document.user_data.record
        before, wanted = self._wanted, record.overrides
        if piece is None or (wanted, record.corrections) == (before, self._corrections):
            return
        self._wanted, self._corrections = wanted, record.corrections
        self._rereader.run(
            partial(_read, piece.source.corrected(record.corrections), wanted), self._take_reading
        )
        if wanted.on_notes != before.on_notes:
            self.loader.engrave_again(overrides=wanted.on_notes)

    def _take_reading(self, piece: Piece) -> None:
        is_corrected = self._document.piece and piece.source != self._document.piece.source
        self._document.set_reading(piece)
        if is_corrected:
            self.loader.engrave_again(source=piece.source)

    def _watch(self, path: Path) -> None:
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self._watcher.addPaths([str(file_of(path)), str(path.parent)])

    def _touched(self) -> None:
        self._settled.start()

    def _reload_if_changed(self) -> None:
        path = self._document.path
        if path and not self.reading and _saved_at(path) not in (None, self._saved_at):
            self._saved_at = _saved_at(path)
            self._watch(path)
            self.open(path)


def _read(
    source: Source,
    overrides: Overrides,
    saved: Callable[[PieceKey], Record] | None = None,
    earlier: Piece | None = None,
) -> Piece:
    """On a worker, which also loads NumPy and works out what would stall the GUI thread."""
    from core.piece import open_piece

    piece = open_piece(source, overrides, saved, even_unread=True, cached=True)
    _ = piece.analysis.passages, piece.key.fingerprint, piece.alignment_with(earlier)
    return piece


def _saved_record(database: Database, owner: str, key: PieceKey) -> Record:
    from core.store.records import Record
    from core.store.store import Store

    try:
        return Store(database, owner).load(key)
    except HardbarsError:  # scores still open, and the document reports the damaged library
        return Record()


def _saved_at(path: Path) -> int | None:
    try:
        return file_of(path).stat().st_mtime_ns
    except OSError:
        return None
