"""`hardbars features`: a table of descriptive features for files and folders."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from core.cli import output_options
from core.features.families.catalogue import FAMILIES, SETS
from core.features.families.reference import reference_page
from core.features.tables.collection import export_features
from core.features.tables.settings import MERGES, OPTIONS, read_settings, settings_from
from core.features.tables.writers import TABLE_SUFFIXES, is_feature_table
from core.model.words import plural
from core.support.csv_records import with_decimal_point
from core.support.errors import HardbarsError
from core.support.progress import show_progress


class _Reference(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        sys.stdout.buffer.write(reference_page().encode())
        parser.exit()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Families: {', '.join(family.name for family in FAMILIES)}. Sets: {', '.join(SETS)}. "
        "A bad file is skipped and listed, and the exit status is then 1."
    )
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="score files, or folders of them")
    output_options.add_arguments(parser, "a .csv, .parquet or .arff file, or a folder")
    add("--settings", type=Path, metavar="FILE", help="a TOML file; options win over it")
    add("--reference", action=_Reference, nargs=0, help="list every feature, and exit")
    add_running_arguments(parser)

    add = parser.add_argument_group("what to describe").add_argument
    names: dict[str, Any] = {"type": _commas, "action": "extend", "metavar": "NAME,..."}
    add("--families", **names, help="families or sets of them (default: all but music21)")
    add("--parts", **names, help="parts, by instrument, family, name or number")
    add("--exclude", action="append", metavar="PATTERN", help="leave out files that match")
    add("--window", type=int, metavar="BARS", help="a row for each window of so many bars")
    add("--overlap", type=int, metavar="BARS", help="what a window shares with the one before")
    add("--window-seconds", type=number, metavar="SECONDS", help="windows by playing time")
    add("--overlap-seconds", type=number, metavar="SECONDS", help="their overlap")
    add("--unfold", action="store_true", default=None, help="play the repeats out first")

    add = parser.add_argument_group("post-processing, in this order").add_argument
    add("--merge", action="append", type=_merge, metavar="NAME=PATTERN,...", help="join columns")
    add("--merge-by", choices=MERGES, help="how to join them (default: sum)")
    add("--drop", action="append", metavar="PATTERN", help="drop columns, such as 'part_*'")
    add("--keep", action="append", metavar="PATTERN", help="keep only these, or spare from --drop")
    add("--fill", action="append", type=_fill, metavar="PATTERN=VALUE", help="a number, or mean")
    add("--fill-below", type=number, metavar="SHARE", help="fill only columns with so few NaNs")
    add("--max-row-nan", type=number, metavar="SHARE", help="drop rows with more NaNs")
    add("--max-column-nan", type=number, metavar="SHARE", help="drop columns with more NaNs")
    add("--nan-rule", action="store_true", default=None, help="leave no NaN, by musif's rule")


def add_running_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--plugin", action="append", dest="plugins", metavar="FILE", help="your features and hooks")
    add("--jobs", type=int, metavar="N", help="worker processes (default: one a core)")
    add("--no-cache", action="store_false", dest="cache", default=None, help="compute afresh")


@contextmanager
def checking_options() -> Iterator[None]:
    """Within this, a HardbarsError is a wrong option, which has its own exit status."""
    try:
        yield
    except HardbarsError as error:
        raise argparse.ArgumentError(None, str(error)) from error


def run(arguments: argparse.Namespace) -> int:
    options = {name: getattr(arguments, name) for name in OPTIONS}
    options |= {name: dict(options[name]) for name in ("merge", "fill") if options[name]}
    saved = read_settings(arguments.settings)
    with checking_options():
        settings = settings_from(saved, options)
    is_own = partial(is_feature_table, merged=list(options["merge"] or ()))
    target = output_options.read_output(arguments).file("features", TABLE_SUFFIXES, is_own)
    report = export_features(arguments.paths, target, show_progress, settings=settings)
    for message in report.messages:
        print(message, file=sys.stderr)
    skipped = f"; skipped {len(report.skipped):,}" if report.skipped else ""
    if report.described:
        print(f"Described {plural(report.described, 'file')} in {target}{skipped}.")
    else:
        print(f"No file could be described, so {target} was not written.", file=sys.stderr)
    return int(bool(report.skipped))


def number(text: str) -> float:
    """Reads a decimal point or a decimal comma. argparse puts this function's name in its error."""
    return float(with_decimal_point(text))


def _commas(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _merge(text: str) -> tuple[str, list[str]]:
    name, _, patterns = text.partition("=")
    if not (name and patterns):
        raise argparse.ArgumentTypeError("write it as NAME=PATTERN, such as 'notes=part_*.notes'")
    return name, _commas(patterns)


def _fill(text: str) -> tuple[str, float | str]:
    pattern, _, value = text.rpartition("=")
    try:
        return pattern or "*", value if value == "mean" else number(value)
    except ValueError:
        raise argparse.ArgumentTypeError("write it as PATTERN=NUMBER or PATTERN=mean") from None
