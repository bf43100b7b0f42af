"""A score file's bytes, read once.

The reader, the engraver and the PDF code all share one Source, so they see the same version of a
file that is being saved again. The window imports this before its first paint: keep it light.
"""

import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from core.readers import books
from core.readers.formats import Content, Format, identify, is_pages
from core.readers.pdf.transcription import Correction, Transcription
from core.support import limits
from core.support.errors import HardbarsError


@dataclass(frozen=True)
class Source:
    """The path only names it, and need not exist: music made in memory has a Source too."""

    path: Path
    data: bytes = field(repr=False)
    span: books.PageSpan | None = None  # of a PDF, where the piece is not all of it
    corrections: tuple[Correction, ...] = ()  # the user's, to what is read from pages

    @property
    def is_pages(self) -> bool:
        """Whether it is a PDF or a picture."""
        return is_pages(self.data, self.path.suffix.lower())

    @cached_property
    def content_key(self) -> str:
        """The same for two Sources only if they are read alike, wherever their files lie."""
        from core.support.cache import digest_of

        return f"{digest_of(self.data)} {self.path.suffix.lower()} {self.span} {self.corrections}"

    def corrected(self, corrections: tuple[Correction, ...]) -> "Source":
        return self if corrections == self.corrections else replace(self, corrections=corrections)

    @cached_property
    def transcription(self) -> Transcription:
        """For pages only. The first time ever, it can take seconds a page."""
        from core.readers.pdf.reading import transcription_of

        with naming(self.path):
            return transcription_of(self.data, self.span, self.corrections)

    def adopt(self, transcription: Transcription) -> None:
        """Take this for `transcription`. It must have been read from an equal Source."""
        vars(self)["transcription"] = transcription

    @cached_property
    def content(self) -> Content:
        """Unpacked or converted, which can be slow. Once made, it is pickled with the Source."""
        if self.is_pages and self.transcription.musicxml:
            return Content(Format.MUSICXML, self.transcription.musicxml)
        with naming(self.path):
            if self.is_pages:
                raise HardbarsError("no music could be read in it")
            return identify(self.data, self.path.suffix.lower())


def load_source(path: Path) -> Source:
    """Of a book, the path must name one piece: see `pieces_in`."""
    file, label = books.place_in_book(path)
    with naming(path):
        data = _read(file)
        if is_pages(data, path.suffix.lower()):
            return Source(path, data, books.PageSpan.named(label))
        number = int(label) if label.isdigit() else 0
        count = len(books.tunes_in(data)) if books.may_hold_tunes(path) else 1
        if number > count if number else count > 1:
            first, last = (books.piece_path(file, each).name for each in (1, count))
            raise HardbarsError(
                f"it holds {count:,} tunes, so name one, from “{first}” to “{last}”"
            )
    return Source(path, books.tunes_in(data)[number - 1].data if number else data)


def pieces_in(file: Path) -> dict[Path, str]:
    """The path and title of each piece of a book. Empty for any other file."""
    if books.may_hold_tunes(file):
        with suppress(HardbarsError):  # whoever reads the file will report that
            if len(tunes := books.tunes_in(_read(file))) > 1:
                return {books.piece_path(file, n): tune.title for n, tune in enumerate(tunes, 1)}
    return {}


def pieces_on_pages(source: Source) -> dict[Path, str]:
    """The path and a name for each piece that begins in a PDF. Empty if it holds only one."""
    read = source.transcription
    if len(read.pieces) < 2 or source.path.suffix.lower() != ".pdf":
        return {}
    found: dict[Path, str] = {}
    pages = [system.page for system in read.systems]
    starts = [
        n
        for n, s in enumerate(read.systems)
        if any(s.bars[0].position == p.bar for p in read.pieces)
    ]
    skipped = source.span.first_system if source.span else 0

    def place(system: int) -> int:
        """Among the systems of its page."""
        return system - pages.index(pages[system]) + skipped * (pages[system] == pages[0])

    for piece, first, stop in zip(read.pieces, starts, [*starts[1:], len(pages)], strict=True):
        ends_page = pages[stop : stop + 1] != [pages[stop - 1]]
        span = books.PageSpan(
            pages[first], pages[stop - 1], place(first), None if ends_page else place(stop - 1)
        )
        name = (
            f"{piece.title}, {span.words}"
            if piece.title
            else f"Piece {len(found) + 1}, {span.words}"
        )
        found[books.piece_path(books.file_of(source.path), span.label)] = name
    return found


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn a bare cause, such as "it is empty", into the sentence that users see."""
    try:
        yield
    except HardbarsError as error:
        raise HardbarsError(f"Cannot read {path.name or path}: {error}.") from error


def _read(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise HardbarsError("it is a folder" if path.is_dir() else "it is not a regular file")
        is_pdf = path.suffix.lower() == ".pdf"
        limits.check_size(status.st_size, limits.MAX_PDF_BYTES if is_pdf else limits.MAX_FILE_BYTES)
        data = path.read_bytes()
    except FileNotFoundError:
        raise HardbarsError("there is no such file") from None
    except OSError as error:
        raise HardbarsError((error.strerror or str(error)).lower()) from error
    if not data or data.isspace():
        raise HardbarsError("it is empty")
    return data
