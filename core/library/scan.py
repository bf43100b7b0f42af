"""Bringing the catalogue up to date with the library's folders."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from core.library import catalogue
from core.library.catalogue import File
from core.library.samples import samples
from core.library.summary import Summary, summarise, unrated
from core.readers.books import file_of, piece_path, place_in_book
from core.readers.find import find_scores
from core.readers.pdf.own import is_own_pdf
from core.readers.pdf.transcription import Transcription
from core.readers.source import load_source
from core.store.fingerprint import Edition
from core.store.records import PieceKey, Record
from core.store.store import Store
from core.support.cache import digest_of
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError
from core.support.pool import Done, Failed, map_paths

_BATCH_SECONDS = 0.3


@dataclass(frozen=True)
class ScanProgress:
    done: int
    total: int  # of new and changed files; 0 where files were only removed or set up anew


def scan(
    store: Store, cancelled: Callable[[], bool] = lambda: False, retry: bool = False
) -> Iterator[ScanProgress]:
    """Read the new and changed files into the catalogue, and yield each time that it changes.

    A file that failed is read again only once it changes, or with `retry`.
    """
    folders = store.folders()
    present = [folder for folder in folders if os.path.isdir(folder)]  # noqa: PTH112
    known_pages = set(store.known_pages())
    paths = [*(sample.path for sample in samples()), *_pieces_under(present, known_pages)]
    # A PDF that she has worked on is listed whatever it holds.
    wanted = {
        path: Record() for path in paths if _is_pdf(path.name) and path.resolve() in known_pages
    }
    stamps = {name: stamp_of(name) for name in map(str, paths)}
    known = {file.path: file for file in catalogue.files()}
    if gone := known.keys() - stamps.keys():
        catalogue.forget(gone)
    changed = [
        File(path, stamp)
        for path, stamp in stamps.items()
        if not (file := known.get(path))
        or file.stamp != stamp
        or (retry and file.failure)
        or (not (file.content or file.failure) and Path(path) in wanted)
    ]
    _list_unread(changed)
    if gone or changed:
        yield ScanProgress(0, len(changed))
    if changed:
        yield from _FileReader(store, changed, cancelled).run(wanted)


def _pieces_under(folders: list[Path], known_pages: set[Path]) -> list[Path]:
    """The pieces in these folders. PDFs come last, since they are slow to read."""
    found = find_scores(folders, with_pdfs=True)
    pdfs = {os.path.realpath(path): path for path in found if _is_pdf(path.name)}
    places = (place for place in map(place_in_book, sorted(known_pages)) if place[1])
    chosen = [piece_path(pdfs[str(file)], label) for file, label in places if str(file) in pdfs]
    return sorted([*chosen, *found], key=lambda path: _is_pdf(path.name))


def _is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


def _list_unread(files: list[File]) -> None:
    """List PDFs by name until their turn comes. With no stamp, they count as changed till then."""
    rows, summaries = [], {}
    for file in files:
        check_cancelled()
        with suppress(HardbarsError, OSError):
            if _is_pdf(file.path) and not is_own_pdf(Path(file.path)):
                digest = digest_of(load_source(Path(file.path)).data)
                rows.append(File(file.path, "", content := f"{digest} unread"))
                summaries[content] = unrated(Edition.of_pages(digest, Transcription(b"")))
    catalogue.add(rows, summaries)


def apply_settings(store: Store) -> Iterator[ScanProgress]:
    """Summarise the pieces with the user's own tempo, parts or hands, where that is new."""
    listings, editions = store.listings(), catalogue.digests()
    wanted, records = {}, {}
    for file in catalogue.files() if listings else ():
        digest, parts = editions.get(file.content, ("", 0))
        key = catalogue.variant(file.content, listings.get(digest), parts)
        if file.stamp and key not in editions and (plain := catalogue.summary(file.content)):
            wanted[Path(file.path)] = file, key, plain
            records[Path(file.path)] = store.load(piece_of(file.path, plain))
    with closing(map_paths(partial(summarise, records), wanted)) as outcomes:
        for outcome in outcomes:
            file, key, plain = wanted[outcome.path]
            if stamp_of(file.path) == file.stamp:
                catalogue.add(
                    [], {key: (outcome.value if isinstance(outcome, Done) else None) or plain}
                )
                yield ScanProgress(0, 0)


def piece_of(path: str, summary: Summary) -> PieceKey:
    return PieceKey(Path(os.path.realpath(path)), Edition(summary.edition), summary.parts)


class _FileReader:
    def __init__(self, store: Store, files: list[File], cancelled: Callable[[], bool]) -> None:
        self._store, self._files, self._cancelled = store, files, cancelled
        self._in_flight: dict[Path, File] = {}
        self._batch: list[tuple[File, Summary | None]] = []
        self._done = 0

    def run(self, wanted: Mapping[Path, Record]) -> Iterator[ScanProgress]:
        saved_at = time.monotonic()
        outcomes = map_paths(
            partial(summarise, wanted), self._uncached(), cancelled=self._cancelled
        )
        with closing(outcomes):
            for outcome in outcomes:
                self._take(outcome)
                if time.monotonic() - saved_at > _BATCH_SECONDS:
                    yield self._save()
                    saved_at = time.monotonic()
        yield self._save()

    def _uncached(self) -> Iterator[Path]:
        """The files to analyse. Any that was only moved or touched goes straight into the batch."""
        cached = catalogue.digests()
        for file in self._files:
            if self._cancelled():
                return
            path = Path(file.path)
            hashed = replace(file, content=_content(path))
            if hashed.content in cached and (summary := catalogue.summary(hashed.content)):
                self._batch.append((hashed, summary))
            else:
                self._in_flight[path] = hashed
                yield path

    def _take(self, outcome: Done[Summary | None] | Failed) -> None:
        file = self._in_flight.pop(outcome.path)
        if isinstance(outcome, Failed):
            self._batch.append((replace(file, content="", failure=outcome.message), None))
        elif outcome.value is None:
            self._batch.append((replace(file, content=""), None))
        elif file.content and stamp_of(file.path) == file.stamp:
            self._batch.append((file, outcome.value))
        # Else it was saved while it was being read, and is left to the next scan.

    def _save(self) -> ScanProgress:
        batch, self._batch = self._batch, []
        read = [(file, summary) for file, summary in batch if summary]
        # A store that cannot be written is no reason to show no table. Opening a piece follows it.
        with suppress(HardbarsError):
            self._store.follow([piece_of(file.path, summary) for file, summary in read])
        catalogue.add([file for file, _ in batch], {file.content: each for file, each in read})
        self._done += len(batch)
        return ScanProgress(self._done, len(self._files))


def stamp_of(path: str) -> str:
    """A text that changes whenever the file does. Empty if the file has gone."""
    try:
        status = os.stat(file_of(Path(path)) if "#" in path else path)  # noqa: PTH116
    except OSError:
        return ""
    # Copying tools keep a file's modification time, but cannot keep its time of last change.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _content(path: Path) -> str:
    """The key of a file's summary. Empty if it cannot be read, which the worker will report."""
    try:
        source = load_source(path)
    except HardbarsError:
        return ""
    pages = source.span.label if source.span else ""
    suffix = ascii(path.suffix.lower())  # it can decide the reader
    return digest_of(source.data) + pages + suffix
