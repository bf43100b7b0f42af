"""The options by which `analyze` and `export` are told about the player."""

import argparse

from core.cli.bounds import bounded
from core.difficulty.henle import EASIEST, HARDEST, SCALE
from core.model.player import REACHES, Player, Reach


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your hands and your level")
    for option, meaning in (
        ("--reach", f"flag chords wider than this: {', '.join(REACHES)}, or 7 to 12"),
        ("--left-reach", "the same, for the left hand alone"),
        ("--right-reach", "the same, for the right hand alone"),
    ):
        group.add_argument(option, type=_reach, metavar="INTERVAL", help=meaning)
    group.add_argument(
        "--my-level",
        type=bounded(float, EASIEST, HARDEST, f"a level from {SCALE}"),
        metavar="LEVEL",
        help=f"single out the bars above this level, from {SCALE}",
    )


def read_player(arguments: argparse.Namespace) -> Player:
    right, left = arguments.right_reach or arguments.reach, arguments.left_reach or arguments.reach
    return Player(Reach(right, left), arguments.my_level)


def _reach(text: str) -> int:
    for number, (name, semitones) in enumerate(REACHES.items(), 7):
        if text.lower() in (name, str(number), f"{number}th"):
            return semitones
    raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(REACHES)}, or 7 to 12")
