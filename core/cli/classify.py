"""`hardbars classify`: how well feature sets predict the labels of a collection."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.cli import output_options
from core.cli.features import add_running_arguments, checking_options
from core.features.classify import predictions
from core.features.classify.labels import Example, read_examples
from core.features.families.catalogue import CUSTOM, families_named
from core.features.tables.collection import describe
from core.features.tables.plugins import load_plugins
from core.features.tables.settings import Settings, load_settings
from core.features.tables.writers import TABLE_SUFFIXES, check_target
from core.model.words import plural
from core.support.errors import HardbarsError
from core.support.progress import show_progress

if TYPE_CHECKING:
    import pandas as pd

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
        help="families joined by commas, a table that `features` wrote, or another tool's CSV with "
        "a path column; repeat it to compare and combine sets "
        f"(default: {', '.join(_DEFAULT_SETS)})",
    )
    add("--folds", type=int, default=10, metavar="N", help="default: 10")
    add("--min-files", type=int, metavar="N", help="drop smaller classes (default: one a fold)")
    add("--seed", type=int, default=0, metavar="N", help="shuffles the works into other folds")
    add("--json", action="store_true", help="print JSON")
    add("-o", "--output", "--predictions", metavar="OUT", help="write the predictions to this CSV")
    output_options.add_force(parser)
    add_running_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    names = list(dict.fromkeys(arguments.sets or _DEFAULT_SETS))
    with checking_options():
        families, settings = _checked(arguments, names)
    has_custom = bool(load_plugins(settings.recipe.plugins).features)
    if has_custom and not any(CUSTOM in members for members in families.values()):
        names.append(CUSTOM)
        families[CUSTOM] = {CUSTOM}
    saved = [name for name in names if name not in families]
    target = _predictions_file(arguments, [arguments.labels, *map(Path, saved)])
    listed = read_examples(arguments.labels)

    from core.features.classify import classification
    from core.features.classify.saved_table import read_saved_table

    fewest = arguments.min_files or arguments.folds
    examples, dropped = classification.testable(listed, fewest)
    tables = {name: read_saved_table(Path(name), [each.path for each in listed]) for name in saved}
    problems = [
        f"Skipped {each.path}. It has no row in {name}."
        for name in saved
        for each in examples
        if each.path not in tables[name].index
    ]
    if families:
        computed, messages = _computed(arguments.labels, examples, families, settings)
        tables, problems = tables | computed, messages + problems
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
    confusion = predictions.confusion(examples, comparison.predicted)
    task = {
        "files": len(examples),
        "groups": len({example.group for example in examples}),
        "folds": arguments.folds,
        "classes": dict(sorted(Counter(example.label for example in examples).items())),
        "dropped_classes": dropped | shrunk,
        "empty_sets": [name for name in names if name not in filled],
        "skipped": problems,
        "confusion": confusion,
        "recall": predictions.recall(confusion),
    }
    print(_as_json(task, comparison) if arguments.json else _as_text(task, comparison))
    if target:
        predictions.write_predictions(examples, comparison.predicted, target)
        print(f"Wrote the predictions to {target}.", file=sys.stderr)
    return int(bool(problems))


def _checked(
    arguments: argparse.Namespace, names: list[str]
) -> tuple[dict[str, set[str]], Settings]:
    """The families of each set that is not a saved table, and the settings that compute them."""
    if len(names) > _MOST_SETS:
        raise HardbarsError(f"Give at most {_MOST_SETS} sets, as every combination is tested.")
    if arguments.folds < 2 or not 0 <= arguments.seed < 1 << 31:
        raise HardbarsError("--folds must be 2 or more, and --seed from 0 to two billion.")
    if arguments.min_files is not None and arguments.min_files < 1:
        raise HardbarsError("--min-files must be 1 or more.")
    families = {}
    for name in (name for name in names if not name.lower().endswith(TABLE_SUFFIXES)):
        members = [member.strip() for member in name.split(",")]
        built_in = families_named(member for member in members if member != CUSTOM)
        families[name] = {family.name for family in built_in} | ({CUSTOM} & set(members))
    wanted = set().union(*families.values())
    if CUSTOM in wanted and not arguments.plugins:
        raise HardbarsError(f"The set “{CUSTOM}” needs a --plugin.")
    options = {name: getattr(arguments, name) for name in ("jobs", "cache", "plugins")}
    return families, load_settings(None, {"families": [*wanted - {CUSTOM}], **options})


def _predictions_file(arguments: argparse.Namespace, inputs: list[Path]) -> Path | None:
    if arguments.output is None:
        return None
    output = output_options.read_output(arguments)
    target = output.file("predictions", (".csv",), predictions.is_predictions_file, inputs)
    check_target(target)
    return target


def _computed(
    labels: Path, examples: list[Example], families: dict[str, set[str]], settings: Settings
) -> tuple[dict[str, "pd.DataFrame"], list[str]]:
    """A table for each set of families, indexed by path, and a message for each skipped file."""
    paths = [example.path for example in examples]
    if folder := next(filter(Path.is_dir, paths), None):
        raise HardbarsError(f"{labels} lists a folder, {folder}. List its files.")
    with describe(paths, settings, show_progress) as (table, report):
        frame = table.frame()
    skipped = {failure.path for failure in report.skipped}
    frame.index = [path for path in paths if path not in skipped]
    pieces = {column: column.split(".") for column in frame if "." in column}
    family_of = {column: CUSTOM if p[0] == CUSTOM else p[1] for column, p in pieces.items()}
    tables = {
        name: frame[[column for column, family in family_of.items() if family in members]]
        for name, members in families.items()
    }
    return tables, report.messages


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
    lines += ["", f"Confusion matrix of {names[-1]}, with a column for each predicted class:"]
    return "\n".join(lines + _confusion_lines(task["confusion"], task["recall"]))


def _confusion_lines(confusion: predictions.Confusion, recall: dict[str, float]) -> list[str]:
    """The confusion matrix: a row for each true class, and a column for each predicted one."""
    rows = [["True class", *confusion, "Recall"]]
    rows += [[k, *map(str, row.values()), f"{recall[k]:.3f}"] for k, row in confusion.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
