"""`hardbars train`: fits the difficulty models and writes them as JSON."""

import argparse
import sys
from pathlib import Path

from core.cli import output_options
from core.difficulty.fitting.corpus import LabelledBars, Work, read_marked, read_works
from core.difficulty.shipped import SHIPPED, Models, is_model_file, to_json
from core.model import words
from core.support.errors import HardbarsError
from core.support.files import replacing

_LEAST_WORKS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    meaning = f"a .json file, or a folder (default: {SHIPPED.name} in the current folder)"
    output_options.add_arguments(parser, meaning, default=".")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "manifest",
        type=Path,
        metavar="MANIFEST",
        help="a CSV file with the columns path and level, and if known work_id and composer",
    )
    add_folder_argument(parser, "marked", "pieces with their hard bars marked")


def add_folder_argument(parser: argparse.ArgumentParser, name: str, content: str) -> None:
    parser.add_argument(
        f"--{name}",
        type=Path,
        metavar="FOLDER",
        help=f"{content} (default: the folder “{name}” beside the manifest's folder)",
    )


def find_folder(arguments: argparse.Namespace, name: str) -> Path | None:
    """The data set that the option names, or else the one beside the manifest's folder."""
    given: Path | None = getattr(arguments, name)
    beside: Path = arguments.manifest.resolve().parent.parent / name
    if given or beside.is_dir():
        return given or beside
    print(f"Going on without --{name}: there is no folder {beside}.", file=sys.stderr)
    return None


def read_training_data(arguments: argparse.Namespace) -> tuple[list[Work], list[LabelledBars]]:
    works = read_works(arguments.manifest)
    if len(works) < _LEAST_WORKS:
        raise HardbarsError(
            f"Cannot learn from {arguments.manifest}: it lists {words.plural(len(works), 'work')}, "
            f"and at least {_LEAST_WORKS} are needed."
        )
    folder = find_folder(arguments, "marked")
    return works, read_marked(folder) if folder else []


def run(arguments: argparse.Namespace) -> int:
    target = output_options.read_output(arguments).file(SHIPPED.stem, [".json"], is_model_file)
    works, marked = read_training_data(arguments)
    from core.difficulty.fitting.training import fit_hardbars, fit_paper  # slow to import

    models = Models(fit_hardbars(works, marked), fit_paper(works))
    with replacing(target) as scratch:
        scratch.write_text(to_json(models), encoding="utf-8")
    data = f"{words.plural(len(works), 'work')} and {words.plural(len(marked), 'marked piece')}"
    print(f"Fitted to {data}; wrote {target}.")
    return 0
