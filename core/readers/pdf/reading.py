"""Reads pages in a process that can be cancelled, and caches them by the file's content."""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from core.readers.books import PageSpan, pages_in
from core.readers.pdf.document import MAX_PAGE_SECONDS, page_sizes
from core.readers.pdf.pages import has_staves, page_symbols
from core.readers.pdf.symbols import PageSymbols
from core.readers.pdf.transcribe import transcribe
from core.readers.pdf.transcription import (
    BarOnPage,
    Box,
    Correction,
    Doubt,
    Place,
    SystemOnPage,
    Transcription,
)
from core.support.cache import digest_of, versioned_folder
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.job import Job, JobDied, JobFault, JobTimedOut


def transcription_of(
    data: bytes, span: PageSpan | None, corrections: Sequence[Correction]
) -> Transcription:
    """Where no music can be read, each page stands as one empty bar, to be commented on."""
    sizes = page_sizes(data)
    pages, start, stop = pages_in(span, len(sizes)), None, None
    if span and span.first_system:
        start = _system_place(data, span.first, span.first_system)
    if span and span.last_system is not None:
        stop = _system_place(data, span.last, span.last_system + 1)
    read = transcribe(read_pages(data, pages), corrections, start, stop)
    if any(bar.heads for bar in read.bars):
        return read
    blanks = (_blank(position, page, *sizes[page]) for position, page in enumerate(pages))
    return Transcription(b"", tuple(blanks))


def read_pages(data: bytes, pages: Sequence[int]) -> Iterator[PageSymbols]:
    folder = versioned_folder("pages") / digest_of(data)
    for done, page in enumerate(pages):
        try:
            symbols: PageSymbols = pickle.loads(zlib.decompress((folder / str(page)).read_bytes()))
        except (OSError, zlib.error):
            yield from _read_afresh(data, pages[done:], folder)
            return
        yield symbols


def holds_music(data: bytes) -> bool:
    """At a glance. Raises HardbarsError for a file that cannot be opened."""
    job = Job(has_staves, patience_seconds=4 * MAX_PAGE_SECONDS, quiet=True)
    try:
        job.ask(data)
        return bool(job.answer())
    except (JobDied, JobFault):
        raise HardbarsError("it is damaged") from None
    finally:
        job.kill()


def _read_afresh(data: bytes, pages: Sequence[int], folder: Path) -> Iterator[PageSymbols]:
    job, page = Job(page_symbols, patience_seconds=MAX_PAGE_SECONDS, quiet=True), pages[0]
    try:
        job.ask(data, pages)
        for symbols in job.answers():
            with suppress(OSError, HardbarsError):  # a full disk only costs time
                folder.mkdir(exist_ok=True)
                with replacing(folder / str(symbols.page)) as scratch:
                    scratch.write_bytes(zlib.compress(pickle.dumps(symbols), 1))
            page = symbols.page + 1
            yield symbols
    except JobTimedOut:
        limit = f"the limit of {MAX_PAGE_SECONDS} seconds"
        raise HardbarsError(f"its page {page + 1} takes more than {limit} to read") from None
    except (JobDied, JobFault):
        raise HardbarsError(f"its page {page + 1} is damaged") from None
    finally:
        job.kill()


def _system_place(data: bytes, page: int, number: int) -> Place:
    """The foot of the page, if it has fewer systems."""
    for system in transcribe(read_pages(data, [page])).systems[number:]:
        return Place(page, system.box.left, system.staves[0].top)
    return Place(page + 1, 0, 0)


def _blank(position: int, page: int, width: float, height: float) -> SystemOnPage:
    box = Box(0.05 * width, 0.07 * height, 0.95 * width, 0.88 * height)
    bar = BarOnPage(position, box, (), (Doubt.EMPTY,))
    return SystemOnPage(page, box, (box,), range(1), 0.0, (bar,))
