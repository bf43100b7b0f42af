"""`hardbars analyze`: levels and hard passages, as a report or as JSON."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from core.cli import hand_options, score_options
from core.cli.notes_report import notes_json, notes_report
from core.cli.player_report import player_json, player_report
from core.cli.report import as_json, report
from core.difficulty.analysis import Analysis, analyse
from core.piece import open_piece
from core.readers.find import find_scores, is_other_pdf
from core.readers.source import load_source
from core.support.errors import HardbarsError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a score, or a folder to search for scores"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON a file")
    parser.add_argument("--notes", action="store_true", help="list every note too")
    score_options.add_arguments(parser)
    hand_options.add_arguments(parser)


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
            notes = {"notes": notes_json(outcome.score)} if arguments.notes else {}
            fields = as_json(outcome, name, player) | player_json(outcome, player) | notes
            print(json.dumps(fields), flush=True)
        else:
            listed = notes_report(outcome.score) if arguments.notes else ""
            print(
                gap + report(outcome, name, player) + player_report(outcome, player) + listed,
                flush=True,
            )
            gap = "\n\n"
    return status


def _outcomes(arguments: argparse.Namespace) -> Iterator[tuple[str, Analysis | HardbarsError]]:
    for given in arguments.paths:
        found = find_scores([Path(given)], with_pdfs=True)
        paths = [path for path in found if path == Path(given) or _is_score(path)]
        if not paths:
            yield given, HardbarsError(f"There are no scores in the folder {given}.")
        for path in paths:
            name = given if path == Path(given) else str(path)
            try:
                piece = open_piece(load_source(path), score_options.read_overrides(arguments))
                yield name, analyse(piece.score, arguments.tempo)
            except HardbarsError as error:
                yield name, error


def _is_score(path: Path) -> bool:
    """A folder's other PDFs must not fail the command, even if they cannot be opened."""
    try:
        return not is_other_pdf(path)
    except HardbarsError:
        return False
