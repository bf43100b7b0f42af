"""Reads the labels of a classification task."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from core.support.csv_records import listed_path, read_records, with_decimal_point
from core.support.errors import HardbarsError

PATH_COLUMNS = ("path", "file")  # the second is the name that a table of features has


@dataclass(frozen=True)
class Example:
    path: Path
    label: str
    group: str  # the work, whose files must stay on one side of every split
    listed_as: str = field(default="", compare=False)  # the path as it was typed


def read_examples(file: Path) -> list[Example]:
    """A file without a group is a work of its own. A class is named as it is first spelled."""
    examples: dict[Path, Example] = {}
    spellings: dict[str, str] = {}
    for line, row in read_records(file, (PATH_COLUMNS, "label")):
        listed = next(row[name] for name in PATH_COLUMNS if name in row)
        if "\0" in listed:
            raise HardbarsError(f"Cannot read {file}: the path on line {line} is damaged.")
        if not (listed and row["label"]):
            missing = "label" if listed else "path"
            raise HardbarsError(f"Cannot read {file}: line {line} has no {missing}.")
        path = listed_path(file, listed)
        label = spellings.setdefault(_class_key(row["label"]), row["label"])
        example = Example(path, label, row.get("group") or str(path), listed)
        if examples.setdefault(path, example) != example:
            raise HardbarsError(
                f"Cannot read {file}: line {line} gives {listed} a second label or group."
            )
    if not examples:
        raise HardbarsError(f"Cannot read {file}: it lists no files.")
    return list(examples.values())


def _class_key(label: str) -> str:
    """The same for labels that differ only in case, spacing or the decimal sign."""
    return with_decimal_point(" ".join(unicodedata.normalize("NFC", label).casefold().split()))
