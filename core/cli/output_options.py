"""The options by which a command is told where to write."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.support.outputs import Output


def add_arguments(parser: ArgumentParser, meaning: str, default: str | None = None) -> None:
    parser.add_argument(
        "-o", "--output", required=default is None, default=default, metavar="OUT", help=meaning
    )
    add_force(parser)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace that file even if Hardbars did not write it"
    )


def read_output(arguments: Namespace, option: str = "output") -> Output:
    typed: str = getattr(arguments, option)
    is_folder = typed.endswith(("/", os.sep)) or os.path.isdir(typed)  # noqa: PTH112
    return Output(Path(typed), is_folder, arguments.force)
