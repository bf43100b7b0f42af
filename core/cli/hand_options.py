"""The options by which commands are told about the player."""

import argparse

from core.cli.bounds import bounded
from core.difficulty import grades
from core.difficulty.henle import EASIEST, HARDEST, SCALE
from core.model.player import REACHES, Player, Reach


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your hands and your level")
    add_reach_arguments(group, "flag chords wider than this")
    add_level_arguments(group, "my-", "give a verdict, and single out the bars above this level")


def add_level_arguments(group: argparse._ActionsContainer, prefix: str, purpose: str) -> None:
    """Add `--PREFIXlevel` and `--PREFIXgrade`. A grade is stored as its usual level."""
    either = group.add_mutually_exclusive_group()
    level = either.add_argument(
        f"--{prefix}level",
        type=bounded(float, EASIEST, HARDEST, f"a level from {SCALE}"),
        metavar="N",
        help=f"{purpose}, from {SCALE}",
    )
    grade = bounded(float, grades.LOWEST, grades.HIGHEST, f"a grade from {grades.SCALE}")
    either.add_argument(
        f"--{prefix}grade",
        dest=level.dest,
        type=lambda text: grades.level_of(grade(text)),
        metavar="N",
        help=f"the same as an approximate exam grade, from {grades.SCALE}",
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
