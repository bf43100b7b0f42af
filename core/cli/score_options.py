"""The options by which a command is told how to read a score."""

import argparse
import math

from core.cli.bounds import bounded
from core.model import note_names
from core.model.metre import FASTEST, FASTEST_QPM, SLOWEST, SLOWEST_QPM
from core.model.overrides import Overrides


def add_arguments(parser: argparse.ArgumentParser) -> None:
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
        help=f"the opening tempo in {note_names.notes(1)} a minute, in place of the score's",
    )
    parser.add_argument(
        "--part",
        type=_part_indexes,
        action="extend",
        default=[],
        metavar="N[,N...]",
        help="the player's parts, counted from 1 at the top (default: the piano's)",
    )
    parser.add_argument(
        "--note-names",
        choices=[each.value for each in note_names.Terms],
        action=_UseTerms,
        help="say crotchet (british) or quarter note (american) (default: by the locale)",
    )


class _UseTerms(argparse.Action):
    def __call__(self, _: object, __: object, terms: object, ___: str | None = None) -> None:
        note_names.use_terms(note_names.Terms(str(terms)))


def read_overrides(arguments: argparse.Namespace) -> Overrides:
    return Overrides(arguments.qpm, tuple(arguments.part))


def _part_indexes(text: str) -> list[int]:
    """Users count parts from 1, and the Score from 0."""
    number = bounded(int, 1, math.inf, "the number of a part, from 1")
    return [int(number(each)) - 1 for each in text.split(",")]
