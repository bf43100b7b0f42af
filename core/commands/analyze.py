"""`hardbars analyze`: levels and hard passages, as a report or as JSON."""

import argparse
import io
import json
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from core.difficulty.analysis import FASTEST, SLOWEST, Analysis, analyse
from core.difficulty.report import as_json, report
from core.errors import HardbarsError
from core.readers.read import read_score
from core.readers.source import find_scores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a score, or a folder to search for scores"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON a file")
    add_score_arguments(parser)


def add_score_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that `analyse_file` reads."""
    parser.add_argument(
        "--tempo",
        type=_number(float, SLOWEST, FASTEST, f"a factor from {SLOWEST:g} to {FASTEST:g}"),
        default=1.0,
        metavar="FACTOR",
        help="rate the piece at a practice tempo: 0.8 is 80%% of its own",
    )
    parser.add_argument(
        "--qpm",
        type=_number(float, 10, 1000, "a tempo from 10 to 1000 quarter notes a minute"),
        help="the opening tempo in quarter notes a minute, where the score's is missing or wrong",
    )
    parser.add_argument(
        "--part",
        type=_number(int, 1, math.inf, "the number of a part, from 1"),
        metavar="N",
        help="the part to rate, counted from 1 at the top of the score (default: the piano's)",
    )


def analyse_file(path: Path, arguments: argparse.Namespace) -> Analysis:
    score = read_score(path, arguments.part and arguments.part - 1)
    return analyse(score.with_tempo(arguments.qpm) if arguments.qpm else score, arguments.tempo)


def run(arguments: argparse.Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title need not fit the terminal's encoding
    status, gap = 0, ""
    for name, outcome in _outcomes(arguments):
        if isinstance(outcome, HardbarsError):
            status = 1
            if arguments.json:
                print(json.dumps({"file": name, "error": str(outcome)}), flush=True)
            else:
                print(outcome, file=sys.stderr)
        elif arguments.json:
            print(json.dumps(as_json(outcome, name)), flush=True)
        else:
            print(gap + report(outcome, name), flush=True)
            gap = "\n\n"
    return status


def _outcomes(arguments: argparse.Namespace) -> Iterator[tuple[str, Analysis | HardbarsError]]:
    for given in arguments.paths:
        paths = find_scores([Path(given)])
        if not paths:
            yield given, HardbarsError(f"There are no scores in the folder {given}.")
        for path in paths:
            name = given if path == Path(given) else str(path)
            try:
                yield name, analyse_file(path, arguments)
            except HardbarsError as error:
                yield name, error


def _number(
    kind: Callable[[str], float], least: float, most: float, wanted: str
) -> Callable[[str], float]:
    def convert(text: str) -> float:
        refusal = argparse.ArgumentTypeError(f"{text!r} is not {wanted}")
        try:
            value = kind(text)
        except ValueError:
            raise refusal from None
        if not least <= value <= most:
            raise refusal
        return value

    return convert
