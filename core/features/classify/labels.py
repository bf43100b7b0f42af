"""Reads the labels of a classification task."""

from dataclasses import dataclass
from pathlib import Path

from core.support.csv_records import listed_path, read_records
from core.support.errors import HardbarsError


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
