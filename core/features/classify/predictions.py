"""What a classifier said of each file: counted by class, and written as CSV."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from core.features.classify.labels import Example
from core.support.files import replacing
from core.support.spreadsheet import safe_cell

Confusion = dict[str, dict[str, int]]  # files by their label, and then by the predicted one

_COLUMNS = ("path", "label", "predicted", "group")


def confusion(examples: Sequence[Example], predicted: Sequence[str]) -> Confusion:
    counts = Counter(zip((example.label for example in examples), predicted, strict=True))
    labels = sorted({example.label for example in examples})
    return {label: {guess: counts[label, guess] for guess in labels} for label in labels}


def recall(counts: Confusion) -> dict[str, float]:
    """For each class, the share of its files that were given their own label."""
    return {label: row[label] / sum(row.values()) for label, row in counts.items()}


def write_predictions(examples: Sequence[Example], predicted: Sequence[str], target: Path) -> None:
    """A row a file, with its path as the file of labels lists it."""
    with replacing(target) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        for example, guess in zip(examples, predicted, strict=True):
            group = "" if example.group == str(example.path) else example.group
            writer.writerow(map(safe_cell, (example.listed_as, example.label, guess, group)))


def is_predictions_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(100).rstrip() == ",".join(_COLUMNS).encode()
