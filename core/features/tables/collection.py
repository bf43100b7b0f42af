"""Describes many files: from the cache where it can, and in worker processes where it cannot."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from core.features.families.catalogue import in_column_order
from core.features.tables.cache import Cache
from core.features.tables.plugins import load_plugins
from core.features.tables.rows import Rows
from core.features.tables.settings import Recipe, Settings, load_settings
from core.features.tables.table import IDENTITY, FeatureTable
from core.features.tables.tidying import tidy
from core.features.tables.writers import check_target, write_table
from core.readers.find import find_scores
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError
from core.support.pool import Failed, map_paths
from core.support.progress import Progress


@dataclass(frozen=True)
class Report:
    described: int  # files
    skipped: tuple[Failed, ...]  # in the order given
    remarks: tuple[str, ...]  # on the post-processing

    @property
    def messages(self) -> list[str]:
        """A reader names a file without its folder, and a collection may have namesakes."""
        return [*(f"Skipped {each.path}. {each.message}" for each in self.skipped), *self.remarks]


def export_features(
    paths: Sequence[Path], target: Path, progress: Progress, settings: Settings | None = None
) -> Report:
    """Write the table to a .csv, .parquet or .arff file.

    If the work is cancelled, or no file could be described, an earlier `target` is left as it was.
    """
    check_target(target)
    with describe(paths, settings or load_settings(None, {}), progress) as (table, report):
        if report.described:
            write_table(table, target)
        return report


@contextmanager
def describe(
    paths: Sequence[Path], settings: Settings, progress: Progress
) -> Iterator[tuple[FeatureTable, Report]]:
    """The table can be read until the block ends. Its rows are in the order of the files."""
    recipe = settings.recipe
    load_plugins(recipe.plugins)  # so that a faulty one is reported once, and at once
    found = dict.fromkeys(find_scores(paths))
    files = [path for path in found if not any(map(path.match, filter(None, settings.exclude)))]
    if not files:
        raise HardbarsError(f"There are no scores in {', '.join(map(str, paths)) or 'the list'}.")
    # A plugin's result may depend on anything, so no key could tell when it has gone stale.
    cache = Cache.open(recipe) if settings.cache and not recipe.plugins else None
    failures: dict[Path, Failed] = {}

    with _temporary_file() as file:
        spool = _Spool(file)
        progress(0, len(files))
        for path in files:
            check_cancelled()
            if cache and (hit := cache.load(path)):
                spool.add(path, *hit)
                progress(len(spool.places), len(files))
        waiting = [path for path in files if path not in spool.places]
        task = partial(_describe_and_store, recipe=recipe, cache=cache)
        with closing(map_paths(task, waiting, settings.jobs)) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, Failed):
                    failures[outcome.path] = outcome
                else:
                    spool.add(outcome.path, outcome.value, Rows.decode(outcome.value))
                progress(len(spool.places) + len(failures), len(files))
        check_cancelled()
        remarks: list[str] = []
        table = tidy(spool.table(files), settings.tidying, remarks.append)
        skipped = tuple(failures[path] for path in files if path in failures)
        yield table, Report(len(spool.places), skipped, tuple(remarks))


def _describe_and_store(path: Path, recipe: Recipe, cache: Cache | None) -> bytes:
    from core.features.tables.extraction import describe_file

    entry = cache.entry(path) if cache else None
    data = describe_file(path, recipe).encode()
    if cache and entry and entry == cache.entry(path):  # or it was saved again meanwhile
        cache.store(entry, data)
    return data


@contextmanager
def _temporary_file() -> Iterator[IO[bytes]]:
    try:
        with tempfile.TemporaryFile() as file:
            yield file
    except OSError as error:
        raise HardbarsError(f"Cannot gather the table: {error.strerror or error}.") from error


class _Spool:
    """Holds the rows on disk until the columns of all files are known."""

    def __init__(self, file: IO[bytes]) -> None:
        self.places: dict[Path, tuple[int, int]] = {}
        self._file = file
        self._numbers: set[str] = set()
        self._texts = {"file"}

    def add(self, path: Path, data: bytes, rows: Rows) -> None:
        self.places[path] = self._file.tell(), self._file.write(data)
        self._numbers.update(rows.number_columns)
        self._texts.update(rows.texts)

    def table(self, files: list[Path]) -> FeatureTable:
        def pieces() -> Iterator[Rows]:
            for path in filter(self.places.__contains__, files):
                check_cancelled()
                start, size = self.places[path]
                self._file.seek(start)
                rows = Rows.decode(self._file.read(size))
                name = os.fsencode(path).decode(errors="replace")
                yield replace(rows, texts={"file": [name] * len(rows), **rows.texts})

        names = self._numbers | self._texts
        columns = [
            *(name for name in IDENTITY if name in names),
            *in_column_order(names - {*IDENTITY}),
        ]
        return FeatureTable(columns, frozenset(self._texts), pieces)
