"""Reads CSV files that list scores, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from core.support.errors import HardbarsError
from core.support.text_file import read_text

Column = str | tuple[str, ...]  # a name, or several of which any one will do

_DECIMAL_COMMA = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([.\s]\d{3})+),\d+([eE][-+]?\d+)?")


def with_decimal_point(cell: str) -> str:
    """Such as "1234.5" for "1.234,5". Anything but a number with a decimal comma is unchanged."""
    if "," in cell and _DECIMAL_COMMA.fullmatch(cell):
        return re.sub(r"[.\s]", "", cell).replace(",", ".")
    return cell


def listed_path(file: Path, cell: str) -> Path:
    """Paths count from the folder of the file that lists them."""
    return (file.parent / cell.replace("\\", "/")).resolve()


def read_records(file: Path, needed: tuple[Column, ...]) -> list[tuple[int, dict[str, str]]]:
    """Each row under the header, with its line number.

    Column names are put in lower case, but for those that only their case tells apart.
    """
    choices = [(each,) if isinstance(each, str) else each for each in needed]
    text = read_text(file)
    try:
        for delimiter in ",;\t|":
            if (records := _under_header(text, delimiter, choices)) is not None:
                return records
        names = " and ".join(each[0] for each in choices)
        raise HardbarsError(f"no line names the columns {names}")
    except csv.Error as error:
        raise HardbarsError(f"Cannot read {file}: a quote is out of place ({error}).") from error
    except HardbarsError as error:
        raise HardbarsError(f"Cannot read {file}: {error}.") from error


def _under_header(
    text: str, delimiter: str, needed: list[tuple[str, ...]]
) -> list[tuple[int, dict[str, str]]] | None:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = ([cell.strip() for cell in row] for row in reader)
    try:
        typed = next(row for row in rows if _has_columns(row, needed))
    except (StopIteration, csv.Error):
        return None
    lowered = [cell.lower() for cell in typed]
    spellings = Counter(cell.lower() for cell in set(typed))
    sought = {name for names in needed for name in names}
    header = [
        lower if spellings[lower] == 1 or lower in sought else cell
        for cell, lower in zip(typed, lowered, strict=True)
    ]
    records = []
    for row in filter(any, rows):
        if any(row[len(header) :]):
            raise HardbarsError(
                f"line {reader.line_num} has more cells than the header; "
                f"put quotes around a value that holds “{delimiter}”"
            )
        if [cell.lower() for cell in row] != lowered:
            records.append(
                (reader.line_num, dict(zip(header, row + [""] * len(header), strict=False)))
            )
    return records


def _has_columns(row: list[str], needed: list[tuple[str, ...]]) -> bool:
    cells = {cell.lower() for cell in row}
    return all(cells.intersection(names) for names in needed)
