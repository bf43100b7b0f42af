"""How well feature sets, alone and combined, predict the labels of files."""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from core.features.classify import validation
from core.features.classify.labels import Example
from core.features.families.catalogue import CUSTOM
from core.features.tables.table import IDENTITY
from core.model.score import Floats, Ints
from core.model.words import plural
from core.support.errors import HardbarsError
from core.support.pool import Failed, map_paths
from core.support.progress import Progress

FEWEST_WORKS = 3  # one to test on, and two for the search within the training fold


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """A row an example. In short pieces the columns of single parts are mostly noise, so the
    search may prefer those of the whole score.
    """

    every: Floats
    of_score: Floats


@dataclass(frozen=True)
class Accuracy:
    sets: tuple[str, ...]
    columns: int
    all_features: float
    ten_components: float


@dataclass(frozen=True)
class Comparison:
    accuracies: tuple[Accuracy, ...]  # the last is of all the sets together
    dummy: float
    predicted: tuple[str, ...]  # for each example, from all features of the last combination


def testable(
    examples: Sequence[Example], fewest_files: int
) -> tuple[list[Example], dict[str, int]]:
    """The examples of the classes that are large enough, and the sizes of the other classes."""
    files = Counter(example.label for example in examples)
    works = Counter(label for label, _ in {(each.label, each.group) for each in examples})
    small = {k: n for k, n in sorted(files.items()) if n < fewest_files or works[k] < FEWEST_WORKS}
    if len(files) - len(small) < 2:
        sizes = (
            f"{k} has {plural(n, 'file')} of {plural(works[k], 'work')}" for k, n in small.items()
        )
        raise HardbarsError(
            f"Classifying needs two classes, each with {fewest_files} usable files of "
            f"{FEWEST_WORKS} works or more{''.join(f'; {size}' for size in sizes)}."
        )
    return [example for example in examples if example.label not in small], small


def as_set(table: pd.DataFrame) -> FeatureSet:
    of_score = [name for name in table if name.lower().startswith(("score", f"{CUSTOM}."))]
    return FeatureSet(_as_numbers(table), _as_numbers(table[of_score] if of_score else table))


def _as_numbers(table: pd.DataFrame) -> Floats:
    """Without the columns that name the piece, and with a 0/1 column for each value of a text."""
    table = table.drop(columns=[name for name in IDENTITY if name in table])
    numbers = table.select_dtypes("number")
    blocks = [numbers, *(pd.get_dummies(table[name]) for name in table if name not in numbers)]
    values = np.hstack([block.to_numpy(dtype=float) for block in blocks])
    known = np.isfinite(values)
    return np.where(known, values, np.nan)[:, known.any(axis=0)]


def every_combination(names: Sequence[str]) -> list[tuple[str, ...]]:
    return [each for size in range(1, len(names) + 1) for each in combinations(names, size)]


def compare(
    examples: Sequence[Example],
    sets: Mapping[str, FeatureSet],
    chosen: Sequence[tuple[str, ...]],
    folds: int,
    seed: int,
    jobs: int,
    progress: Progress,
) -> Comparison:
    """Test each chosen combination of `sets`, which have a row an example, on the same folds."""
    classes, labels = np.unique([example.label for example in examples], return_inverse=True)
    groups = np.unique([example.group for example in examples], return_inverse=True)[1]
    if (works := groups.max() + 1) < folds or np.bincount(labels).max() < folds:
        raise HardbarsError(
            f"{plural(len(labels), 'file')} of {works} works are too few for {folds} folds."
        )
    task = partial(_predictions, labels=labels, groups=groups, folds=folds, seed=seed)
    predicted: dict[Path, list[Ints]] = {}
    progress(0, len(chosen))
    with tempfile.TemporaryDirectory() as folder:
        files = {Path(folder, f"{index}.npz"): names for index, names in enumerate(chosen)}
        for file, names in files.items():
            every = np.hstack([sets[name].every for name in names])
            of_score = np.hstack([sets[name].of_score for name in names])
            np.savez(file, *([every] if every.shape == of_score.shape else [of_score, every]))
        for outcome in map_paths(task, files, jobs):
            if isinstance(outcome, Failed):
                raise HardbarsError(outcome.message)
            predicted[outcome.path] = outcome.value
            progress(len(predicted), len(chosen))
    accuracies = (
        Accuracy(
            names,
            sum(sets[name].every.shape[1] for name in names),
            *(validation.balanced_accuracy(labels, each) for each in predicted[file]),
        )
        for file, names in files.items()
    )
    dummy = validation.balanced_accuracy(labels, validation.guessed(labels, groups, folds, seed))
    last = predicted[list(files)[-1]][0]
    return Comparison(tuple(accuracies), dummy, tuple(classes[last].tolist()))


def _predictions(file: Path, labels: Ints, groups: Ints, folds: int, seed: int) -> list[Ints]:
    """From all features, and from ten components."""
    with np.load(file) as stored:
        views = list(stored.values())
    return [
        validation.predictions(views, labels, groups, folds, seed, reduce)
        for reduce in (False, True)
    ]
