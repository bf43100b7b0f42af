"""Reads CSV files that list scores, as spreadsheets save them."""

import csv
import io
from pathlib import Path

from core.support.errors import HardbarsError
from core.support.text_file import read_text


def listed_path(file: Path, cell: str) -> Path:
    """Paths count from the folder of the file that lists them."""
    return (file.parent / cell.replace("\\", "/")).resolve()


def read_records(file: Path, needed: tuple[str, ...]) -> list[tuple[int, dict[str, str]]]:
    """Each row under the header, with its line number. Column names are put in lower case."""
    text = read_text(file)
    try:
        for delimiter in ",;\t|":
            if (records := _under_header(text, delimiter, needed)) is not None:
                return records
        raise HardbarsError(f"no line names the columns {' and '.join(needed)}")
    except csv.Error as error:
        raise HardbarsError(f"Cannot read {file}: a quote is out of place ({error}).") from error
    except HardbarsError as error:
        raise HardbarsError(f"Cannot read {file}: {error}.") from error


def _under_header(
    text: str, delimiter: str, needed: tuple[str, ...]
) -> list[tuple[int, dict[str, str]]] | None:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = ([cell.strip() for cell in row] for row in reader)
    lowered = ([cell.lower() for cell in row] for row in rows)
    try:
        header = next(row for row in lowered if set(needed) <= set(row))
    except (StopIteration, csv.Error):
        return None
    records = []
    for row in filter(any, rows):
        if any(row[len(header) :]):
            raise HardbarsError(
                f"line {reader.line_num} has more cells than the header; "
                f"put quotes around a value that holds “{delimiter}”"
            )
        if [cell.lower() for cell in row] != header:
            records.append(
                (reader.line_num, dict(zip(header, row + [""] * len(header), strict=False)))
            )
    return records
