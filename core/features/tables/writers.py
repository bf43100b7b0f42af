"""Writes a table as CSV, Parquet or ARFF, a few rows at a time."""

import csv
import os
from collections.abc import Callable, Container, Iterator
from pathlib import Path

from core.features.tables.table import IDENTITY, FeatureTable
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.spreadsheet import safe_cell

_ARFF_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def check_target(target: Path) -> None:
    """Refuse before the work is done what would be refused after it."""
    if not os.access(target.parent, os.W_OK):
        raise HardbarsError(f"Cannot write {target}: its folder is missing or read-only.")


def is_feature_table(path: Path, merged: Container[str] = ()) -> bool:
    """Whether a file has only the columns that Hardbars writes, or that `--merge` names."""
    with path.open("rb") as file:
        first_line = file.readline(10_000_000)
    if first_line.startswith(b"PAR1"):
        from core.features.tables import parquet

        try:
            columns = list(parquet.read_columns(path, names_only=True))
        except HardbarsError:
            return False
    else:
        columns = first_line.decode(errors="replace").rstrip().split(",")
    is_ours = (name in IDENTITY or name in merged or name.count(".") > 1 for name in columns)
    return first_line.rstrip() == b"@relation hardbars" or (
        columns[:1] == ["file"] and all(is_ours)
    )


def write_table(table: FeatureTable, target: Path) -> None:
    with replacing(target) as scratch:
        _WRITERS[target.suffix.lower()](table, scratch)


def _lines(
    table: FeatureTable, no_number: str, cell: Callable[[str | None], str]
) -> Iterator[list[str]]:
    places = [place for place, name in enumerate(table.columns) if name in table.text_columns]
    template = "%.12g " * len(table.number_columns)
    for chunk in table.chunks():
        for numbers, *texts in zip(chunk.numbers, *chunk.texts.values(), strict=True):
            cells = (template % tuple(numbers.tolist())).replace("nan", no_number).split()
            for place, text in zip(places, texts, strict=True):
                cells.insert(place, cell(text))
            yield cells


def _write_csv(table: FeatureTable, path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(safe_cell, table.columns))
        writer.writerows(_lines(table, "NaN", lambda text: safe_cell(text or "")))


def _write_arff(table: FeatureTable, path: Path) -> None:
    def quoted(text: str | None) -> str:
        return "?" if text is None else f"'{text.translate(_ARFF_ESCAPES)}'"

    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.write("@relation hardbars\n\n")
        for name in table.columns:
            kind = "string" if name in table.text_columns else "numeric"
            file.write(f"@attribute {quoted(name)} {kind}\n")
        file.write("\n@data\n")
        file.writelines(",".join(cells) + "\n" for cells in _lines(table, "?", quoted))


def _write_parquet(table: FeatureTable, path: Path) -> None:
    from core.features.tables import parquet

    parquet.write(table, path)


_WRITERS = {".csv": _write_csv, ".parquet": _write_parquet, ".arff": _write_arff}
TABLE_SUFFIXES = tuple(_WRITERS)
