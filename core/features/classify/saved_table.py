"""Reads a table of features from a file: one that `hardbars features` wrote, or another tool's."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from core.features.classify.labels import PATH_COLUMNS
from core.features.tables import parquet
from core.support.csv_records import listed_path, read_records, with_decimal_point
from core.support.errors import HardbarsError
from core.support.text_file import read_text

_NO_VALUE = ["", "NaN", "nan", "NA", "?"]
_ARFF_ATTRIBUTE = re.compile(r"(?im)^@attribute\s+(?:'((?:\\.|[^'\\])*)'|(\S+))")


def read_saved_table(file: Path, scores: Sequence[Path]) -> pd.DataFrame:
    """The rows that describe any of `scores`, one a score and indexed by its path.

    The windows of one score are averaged.
    """
    table = _READERS[file.suffix.lower()](file)
    column = next((name for name in PATH_COLUMNS if name in table), None)
    if column is None:
        raise HardbarsError(f"Cannot read {file}: it has no column named path or file.")
    cells = table.pop(column).fillna("").astype(str)
    table = _typed(table.drop(columns=["label", "group"], errors="ignore"))
    if table.select_dtypes("number").columns.empty:
        raise HardbarsError(f"Cannot read {file}: no column holds numbers, such as 0.25, alone.")
    found = _scores_of_cells(file, cells.unique().tolist(), scores)
    table = table[cells.isin(found)]
    table.index = [found[cell] for cell in cells if cell in found]
    if not table.index.has_duplicates:
        return table
    if "window" not in table:
        twice = table.index[table.index.duplicated()][0]
        raise HardbarsError(f"Cannot read {file}: it has two rows for {twice}.")
    numbers = table.select_dtypes("number")
    texts = table.drop(columns=numbers.columns)
    means = numbers.groupby(level=0, sort=False).mean()
    return pd.concat([means, texts[~texts.index.duplicated()]], axis=1)


def _scores_of_cells(file: Path, cells: list[str], scores: Sequence[Path]) -> dict[str, Path]:
    """The score that each cell names, where it names one.

    `features` writes paths as they were typed, in a folder that the table does not record. So a
    path that leads to no score from the table's folder may be the end of exactly one score's path.
    """
    by_ending = defaultdict(list)
    for score in scores:
        for start in range(len(score.parts)):
            by_ending[score.parts[start:]].append(score)
    known, exact, by_guess = set(scores), {}, {}
    for cell in (cell for cell in cells if cell and "\0" not in cell):
        # An apostrophe may have been put in front, to keep a spreadsheet from running the name.
        for name in dict.fromkeys((cell, cell.removeprefix("'"))):
            places = listed_path(file, name), listed_path(Path(file.name), name)
            ending = tuple(part for part in Path(name.replace("\\", "/")).parts if part != "..")
            if place := next((each for each in places if each in known), None):
                exact[cell] = place
            elif len(by_ending[ending]) == 1 and not places[0].exists():
                by_guess[cell] = by_ending[ending][0]
    taken = set(exact.values())
    return {cell: score for cell, score in by_guess.items() if score not in taken} | exact


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Columns of text that hold only numbers become numbers, and the signs for a gap become NaN."""
    columns = {}
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            columns[name] = column
            continue
        cells = [None if pd.isna(cell) or cell in _NO_VALUE else str(cell) for cell in column]
        try:
            numbers = [float(with_decimal_point(cell)) if cell else None for cell in cells]
            columns[name] = pd.Series(numbers, dtype=float)
        except ValueError:
            columns[name] = pd.Series(cells, dtype="string")
    return pd.DataFrame(columns, index=table.index)


def _read_csv(file: Path) -> pd.DataFrame:
    records = [row for _, row in read_records(file, (PATH_COLUMNS,))]
    return pd.DataFrame(records, columns=None if records else PATH_COLUMNS[:1], dtype=object)


def _read_parquet(file: Path) -> pd.DataFrame:
    return pd.DataFrame(parquet.read_columns(file))


def _read_arff(file: Path) -> pd.DataFrame:
    head, *data = re.split(r"(?im)^@data\s*$", read_text(file), maxsplit=1)
    names = [quoted or bare for quoted, bare in _ARFF_ATTRIBUTE.findall(head)]
    lines = (line for line in "".join(data).split("\n") if line.strip() and line[0] != "%")
    try:
        rows = list(csv.reader(lines, quotechar="'", escapechar="\\", skipinitialspace=True))
    except csv.Error as error:
        raise HardbarsError(f"Cannot read {file}: a quote is out of place ({error}).") from error
    if not data or any(len(row) != len(names) for row in rows):
        raise HardbarsError(f"Cannot read {file}: it is not ARFF with a value for each attribute.")
    return pd.DataFrame([dict(zip(names, row, strict=True)) for row in rows], dtype=object)


_READERS = {".csv": _read_csv, ".parquet": _read_parquet, ".arff": _read_arff}
