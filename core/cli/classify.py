"""`hardbars classify`: how well feature sets predict the labels of a collection."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.cli.features import add_running_arguments
from core.features.classify.labels import read_examples
from core.features.families.catalogue import families_named
from core.features.tables.collection import describe
from core.features.tables.settings import load_settings
from core.model.words import plural
from core.support.errors import HardbarsError
from core.support.progress import show_progress

if TYPE_CHECKING:
    from core.features.classify.classification import Comparison

_DEFAULT_SETS = ("notation", "sound", "difficulty")  # together, the default families
_MOST_SETS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("labels", type=Path, metavar="LABELS.csv", help="columns path, label and group (the work)")
    add(
        "--set",
        action="append",
        dest="sets",
        metavar="SET",
        help="families joined by commas, or another tool's CSV with a path column; "
        f"repeat it to compare and combine sets (default: {', '.join(_DEFAULT_SETS)})",
    )
    add("--folds", type=int, default=10, metavar="N", help="default: 10")
    add("--min-files", type=int, metavar="N", help="drop smaller classes (default: one a fold)")
    add("--seed", type=int, default=0, metavar="N", help="shuffles the works into other folds")
    add("--json", action="store_true", help="print JSON")
    add_running_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    names = list(dict.fromkeys(arguments.sets or _DEFAULT_SETS))
    if len(names) > _MOST_SETS:
        raise HardbarsError(f"Give at most {_MOST_SETS} sets, as every combination is tested.")
    if arguments.folds < 2 or not 0 <= arguments.seed < 1 << 31:
        raise HardbarsError("--folds must be 2 or more, and --seed from 0 to two billion.")
    families = {
        name: {family.name for family in families_named(name.split(","))}
        for name in names
        if not name.lower().endswith(".csv")
    }
    options = {"jobs": arguments.jobs, "cache": arguments.cache}
    settings = load_settings(None, {"families": [*set().union(*families.values())], **options})
    listed = read_examples(arguments.labels)

    from core.features.classify import classification

    fewest = arguments.min_files or arguments.folds
    examples, dropped = classification.testable(listed, fewest)
    tables = {n: classification.read_other_table(Path(n)) for n in names if n not in families}
    problems = []
    if families:
        paths = [example.path for example in examples]
        if folder := next(filter(Path.is_dir, paths), None):
            raise HardbarsError(f"{arguments.labels} lists a folder, {folder}. List its files.")
        with describe(paths, settings, show_progress) as (table, report):
            frame = table.frame()
        problems += report.messages
        skipped = {failure.path for failure in report.skipped}
        frame.index = [path for path in paths if path not in skipped]
        family_of = {column: column.split(".")[1] for column in frame if "." in column}
        for name, members in families.items():
            tables[name] = frame[[each for each in family_of if family_of[each] in members]]
    for name in (name for name in names if name not in families):
        absent = (each.path for each in examples if each.path not in tables[name].index)
        problems += [f"Skipped {path}. It has no row in {name}." for path in absent]
    for message in problems:
        print(message, file=sys.stderr)

    usable = [each for each in examples if all(each.path in t.index for t in tables.values())]
    examples, shrunk = classification.testable(usable, fewest)
    rows = [example.path for example in examples]
    numbers = {name: classification.as_set(tables[name].loc[rows]) for name in names}
    filled = [name for name in names if numbers[name].every.size]
    if not filled:
        raise HardbarsError(f"These files have no values in {', '.join(names)}.")
    chosen = classification.every_combination(filled)
    comparison = classification.compare(
        examples, numbers, chosen, arguments.folds, arguments.seed, settings.jobs, show_progress
    )
    task = {
        "files": len(examples),
        "groups": len({example.group for example in examples}),
        "folds": arguments.folds,
        "classes": dict(sorted(Counter(example.label for example in examples).items())),
        "dropped_classes": dropped | shrunk,
        "empty_sets": [name for name in names if name not in filled],
        "skipped": problems,
    }
    print(_as_json(task, comparison) if arguments.json else _as_text(task, comparison))
    return int(bool(problems))


def _as_json(task: dict[str, Any], comparison: "Comparison") -> str:
    sets = [
        {
            "sets": each.sets,
            "columns": each.columns,
            "balanced_accuracy": each.all_features,
            "balanced_accuracy_pca": each.ten_components,
        }
        for each in comparison.accuracies
    ]
    headline = {key: value for key, value in sets[-1].items() if key.startswith("balanced")}
    return json.dumps({**headline, "dummy": comparison.dummy, **task, "combinations": sets})


def _as_text(task: dict[str, Any], comparison: "Comparison") -> str:
    def counted(classes: dict[str, int]) -> str:
        return ", ".join(f"{label} ({count})" for label, count in classes.items())

    lines = [
        f"{plural(task['files'], 'file')} of {task['groups']} works: {counted(task['classes'])}"
    ]
    if task["dropped_classes"]:
        lines.append(f"Too small to test: {counted(task['dropped_classes'])}")
    if task["empty_sets"]:
        lines.append(f"No values for these files: {', '.join(task['empty_sets'])}")
    heading = f"Balanced accuracy, {task['folds']} folds"
    names = [" + ".join(each.sets) for each in comparison.accuracies]
    width = max(map(len, [heading, *names]))
    lines += ["", f"{heading:{width}}  Columns  All features  Ten components"]
    for name, each in zip(names, comparison.accuracies, strict=True):
        scores = f"{each.all_features:12.3f}  {each.ten_components:14.3f}"
        lines.append(f"{name:{width}}  {each.columns:7,}  {scores}")
    lines.append(f"{'dummy guessing':{width}}  {'':7}  {comparison.dummy:12.3f}")
    return "\n".join(lines)
