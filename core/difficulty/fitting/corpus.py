"""Reads the labelled data sets that the models are trained and measured on."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from core.difficulty import paper
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.workload import find_workload
from core.model.score import Floats, Ints, Score, TempoOrigin
from core.readers.read import read_score
from core.support.csv_records import listed_path, read_records
from core.support.errors import HardbarsError

_LEAST_PASSES = 3  # through a bar, for its slips to count


@dataclass(frozen=True, eq=False)
class MeasuredFile:
    """What the models need of one file."""

    score: Score
    amounts: Floats  # bars x hands x demands
    bar_notes: Floats
    bar_seconds: Floats
    harmonies: int
    dm_bar: Floats


@dataclass(frozen=True, eq=False)
class Work:
    key: str
    composer: str
    level: float
    files: tuple[MeasuredFile, ...]

    @cached_property
    def dm_bar(self) -> Floats:
        """The paper takes a work as the run of all its bars."""
        return np.vstack([file.dm_bar for file in self.files])

    @property
    def tempo_origin(self) -> TempoOrigin:
        """Where the tempo of its longest file comes from."""
        return max(self.files, key=lambda file: file.bar_notes.sum()).score.tempo.origin


@dataclass(frozen=True, eq=False)
class LabelledBars:
    key: str  # the work that the file belongs to
    composer: str
    file: MeasuredFile
    bars: Ints
    values: Floats  # for each of `bars`: 1 if it is marked as hard, or its slips a note


@dataclass(frozen=True)
class _Row:
    table: Path
    line: int
    cells: dict[str, str]

    def text(self, column: str) -> str:
        if not self.cells[column] or "\0" in self.cells[column]:
            raise self.fault(f"has no {column}")
        return self.cells[column]

    def name(self, column: str) -> str:
        """An optional cell that groups rows, such as the work.

        Spacing and the heading's punctuation are ignored, or they could silently split a work.
        """
        cells = {re.sub(r"[\W_]", "", key): cell for key, cell in self.cells.items()}
        return " ".join(cells.get(column.replace("_", ""), "").split())

    def path(self, column: str) -> Path:
        return listed_path(self.table, self.text(column))

    def number(self, column: str, least: float = 0, most: float = math.inf) -> float:
        try:
            value = float(self.text(column))
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and least <= value <= most):
            wanted = f"from {least:g}" + (f" to {most:g}" if most < math.inf else "")
            raise self.fault(f"has the {column} “{self.cells[column]}”, not a number {wanted}")
        return value

    def fault(self, what: str) -> HardbarsError:
        return HardbarsError(f"Cannot read {self.table}: line {self.line} {what}.")


def measure_file(path: Path) -> MeasuredFile:
    score = read_score(path)
    workload = find_workload(score)
    if not workload.notes:
        raise HardbarsError(f"Cannot learn from {path}: it has no notes.")
    return MeasuredFile(
        score,
        workload.amounts(1.0),
        workload.bar_notes,
        workload.bar_seconds,
        workload.harmonies,
        paper.measure(score),
    )


def read_works(manifest: Path) -> list[Work]:
    """A row a file, with its `path`, its `level` from 1 to 9 and, if known, `composer`.

    Files that share a `work_id` are one work.
    """
    return _works(manifest, "level", EASIEST, HARDEST)


def read_syllabus(folder: Path) -> list[Work]:
    """As `read_works`, but with a `grade` on any scale."""
    return _works(folder / "manifest.csv", "grade", 0, math.inf)


def read_marked(folder: Path) -> list[LabelledBars]:
    """The pieces in which some bars, but not all, are marked as hard."""
    about = {row.path("score"): row for row in _rows(folder / "pieces.csv", "score", "work_id")}
    pieces = []
    for path, file, bars, rows in _bar_rows(folder, "marked"):
        if path not in about:
            raise rows[0].fault("names a score that pieces.csv does not")
        key, composer = about[path].name("work_id") or str(path), about[path].name("composer")
        marks = np.array([row.number("marked", 0, 1) for row in rows]).round()
        pieces.append(LabelledBars(key, composer, file, bars, marks))
    return [piece for piece in pieces if np.ptp(piece.values)]


def read_slips(folder: Path) -> list[LabelledBars]:
    columns = ("performances", "score_notes", "missed", "extra")
    pieces = []
    for path, file, bars, rows in _bar_rows(folder, *columns):
        passes, notes, missed, extra = np.array([[r.number(c) for r in rows] for c in columns])
        counts = (passes >= _LEAST_PASSES) & (notes > 0)
        slips = (missed + extra)[counts] / (passes * notes)[counts]
        pieces.append(LabelledBars(str(path), "", file, bars[counts], slips))
    return [piece for piece in pieces if len(set(piece.values)) > 1]


def _rows(table: Path, *columns: str) -> list[_Row]:
    rows = [_Row(table, line, cells) for line, cells in read_records(table, columns)]
    if not rows:
        raise HardbarsError(f"Cannot read {table}: it lists no scores.")
    return rows


def _works(manifest: Path, column: str, least: float, most: float) -> list[Work]:
    """The works that a manifest lists. Every row is checked before the first score is read."""
    first_rows: dict[str, _Row] = {}
    keys: dict[Path, str] = {}
    paths = defaultdict(list)
    for row in _rows(manifest, "path", column):
        path = row.path("path")
        key = row.name("work_id") or row.text("path")
        first = first_rows.setdefault(key, row)
        if row.number(column, least, most) != first.number(column):
            raise row.fault(f"gives its work another {column} than line {first.line} does")
        if path not in keys:
            paths[key].append(path)
        if keys.setdefault(path, key) != key:
            raise row.fault(f"lists a file that already belongs to the work {keys[path]}")
    return [
        Work(
            key,
            row.name("composer"),
            row.number(column),
            tuple(map(measure_file, paths[key])),
        )
        for key, row in first_rows.items()
    ]


def _bar_rows(folder: Path, *columns: str) -> Iterator[tuple[Path, MeasuredFile, Ints, list[_Row]]]:
    by_score = defaultdict(list)
    for row in _rows(folder / "bars.csv", "score", "bar_index", *columns):
        by_score[row.text("score")].append(row)
    for rows in by_score.values():
        path = rows[0].path("score")
        file = measure_file(path)
        bars = [int(row.number("bar_index", 0, len(file.bar_notes) - 1)) for row in rows]
        yield path, file, np.array(bars), rows
