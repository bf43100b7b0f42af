"""`hardbars analyze`: levels and hard passages, as a report or as JSON."""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

from core.cli import hand_options
from core.cli.bounds import bounded
from core.cli.player_report import player_json, player_report
from core.cli.report import as_json, report
from core.difficulty.analysis import FASTEST, SLOWEST, Analysis, analyse
from core.model.metre import FASTEST_QPM, SLOWEST_QPM
from core.readers.read import read_score
from core.readers.source import find_scores
from core.support.errors import HardbarsError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a score, or a folder to search for scores"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON a file")
    add_score_arguments(parser)
    hand_options.add_arguments(parser)


def add_score_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that `analyse_file` reads."""
    parser.add_argument(
        "--tempo",
        type=bounded(float, SLOWEST, FASTEST, f"a factor from {SLOWEST:g} to {FASTEST:g}"),
        default=1.0,
        metavar="FACTOR",
        help="a practice tempo: 0.8 is 80%% of the piece's own",
    )
    parser.add_argument(
        "--qpm",
        type=bounded(
            float, SLOWEST_QPM, FASTEST_QPM, f"a tempo from {SLOWEST_QPM} to {FASTEST_QPM}"
        ),
        help="the opening tempo in quarter notes a minute, where the score's is missing or wrong",
    )
    parser.add_argument(
        "--part",
        type=_part_index,
        metavar="N",
        help="the player's part, counted from 1 at the top of the score (default: the piano's)",
    )


def _part_index(text: str) -> int:
    """Users count parts from 1, and the Score from 0."""
    return int(bounded(int, 1, math.inf, "the number of a part, from 1")(text)) - 1


def analyse_file(path: Path, arguments: argparse.Namespace) -> Analysis:
    score = read_score(path, arguments.part)
    return analyse(score.with_tempo(arguments.qpm) if arguments.qpm else score, arguments.tempo)


def run(arguments: argparse.Namespace) -> int:
    player = hand_options.read_player(arguments)
    status, gap = 0, ""
    for name, outcome in _outcomes(arguments):
        if isinstance(outcome, HardbarsError):
            status = 1
            if arguments.json:
                print(json.dumps({"file": name, "error": str(outcome)}), flush=True)
            else:
                print(outcome, file=sys.stderr)
        elif arguments.json:
            print(json.dumps(as_json(outcome, name) | player_json(outcome, player)), flush=True)
        else:
            print(gap + report(outcome, name) + player_report(outcome, player), flush=True)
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
