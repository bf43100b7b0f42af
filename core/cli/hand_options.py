"""The options by which commands are told about the player."""

import argparse

from core.cli.bounds import bounded
from core.difficulty.henle import EASIEST, HARDEST, SCALE
from core.model.player import REACHES, Player, Reach


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your hands and your level")
    add_reach_arguments(group, "flag chords wider than this")
    group.add_argument(
        "--my-level",
        type=bounded(float, EASIEST, HARDEST, f"a level from {SCALE}"),
        metavar="LEVEL",
        help=f"single out the bars above this level, from {SCALE}",
    )


def add_reach_arguments(group: argparse._ActionsContainer, purpose: str) -> None:
    for option, meaning in (
        ("--reach", f"{purpose}: {', '.join(REACHES)}, or 5 to 12"),
        ("--left-reach", "the same, for the left hand alone"),
        ("--right-reach", "the same, for the right hand alone"),
    ):
        group.add_argument(option, type=_reach, metavar="INTERVAL", help=meaning)


def read_player(arguments: argparse.Namespace) -> Player:
    return Player(read_reach(arguments), arguments.my_level)


def read_reach(arguments: argparse.Namespace) -> Reach:
    return Reach(arguments.right_reach or arguments.reach, arguments.left_reach or arguments.reach)


def _reach(text: str) -> int:
    for number, (name, semitones) in enumerate(REACHES.items(), 5):
        if text.lower() in (name, str(number), f"{number}th"):
            return semitones
    raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(REACHES)}, or 5 to 12")
