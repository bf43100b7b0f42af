"""A score file's bytes, read once.

The reader, the engraver and the PDF code all share one Source, so they see the same version of a
file that is being saved again. The window imports this before its first paint: keep it light.
"""

import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from core.readers import books
from core.readers.formats import Content, identify
from core.support import limits
from core.support.errors import HardbarsError


@dataclass(frozen=True)
class Source:
    """The path only names it, and need not exist: music made in memory has a Source too."""

    path: Path
    data: bytes = field(repr=False)

    @cached_property
    def content(self) -> Content:
        """Unpacked or converted, which can be slow. Once made, it is pickled with the Source."""
        with naming(self.path):
            return identify(self.data, self.path.suffix.lower())


def load_source(path: Path) -> Source:
    """Of a book, the path must name one piece: see `pieces_in`."""
    file, number = books.place_in_book(path)
    with naming(path):
        data = _read(file)
        count = len(books.tunes_in(data)) if books.may_be_book(path) else 1
        if number > count if number else count > 1:
            first, last = (books.piece_path(file, each).name for each in (1, count))
            raise HardbarsError(
                f"it holds {count:,} tunes, so name one, from “{first}” to “{last}”"
            )
    return Source(path, books.tunes_in(data)[number - 1].data if number else data)


def pieces_in(file: Path) -> dict[Path, str]:
    """The path and title of each piece of a book. Empty for any other file."""
    if books.may_be_book(file):
        with suppress(HardbarsError):  # whoever reads the file will report that
            if len(tunes := books.tunes_in(_read(file))) > 1:
                return {books.piece_path(file, n): tune.title for n, tune in enumerate(tunes, 1)}
    return {}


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
        limits.check_size(status.st_size, limits.MAX_FILE_BYTES)
        data = path.read_bytes()
    except FileNotFoundError:
        raise HardbarsError("there is no such file") from None
    except OSError as error:
        raise HardbarsError((error.strerror or str(error)).lower()) from error
    if not data or data.isspace():
        raise HardbarsError("it is empty")
    return data
