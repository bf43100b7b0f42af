"""Reads the CSV files of a classification task: its labels, and tables made by other tools."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from core.support.errors import HardbarsError
from core.support.text_file import read_text


@dataclass(frozen=True)
class Example:
    path: Path
    label: str
    group: str  # the work, whose files must stay on one side of every split


def read_examples(file: Path) -> list[Example]:
    """A file without a group is a work of its own."""
    examples: dict[Path, Example] = {}
    for line, row in read_records(file, ("path", "label")):
        if "\0" in row["path"]:
            raise HardbarsError(f"Cannot read {file}: the path on line {line} is damaged.")
        if missing := next((name for name in ("path", "label") if not row[name]), None):
            raise HardbarsError(f"Cannot read {file}: line {line} has no {missing}.")
        path = listed_path(file, row["path"])
        example = Example(path, row["label"], row.get("group") or str(path))
        if examples.setdefault(path, example) != example:
            raise HardbarsError(
                f"Cannot read {file}: line {line} gives {row['path']} a second label or group."
            )
    if not examples:
        raise HardbarsError(f"Cannot read {file}: it lists no files.")
    return list(examples.values())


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
