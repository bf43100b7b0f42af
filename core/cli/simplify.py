"""`hardbars simplify`: an easier version of a score, or of some of its bars."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from core.cli import hand_options, output_options, score_options
from core.difficulty.skills import SKILL_NAMED
from core.model import words
from core.model.bar_numbers import find_ranges
from core.piece import Piece, open_piece
from core.readers import suffixes
from core.readers.source import load_source
from core.remedies.easier.keys import EASIEST_KEY
from core.remedies.easier.request import Hold, Request, Simplification
from core.remedies.easier.simplify import simplify
from core.remedies.easier.version import EasierVersion, save_version, simplified_stem, whole_version
from core.support.outputs import is_signed
from core.support.text import capitalised


@dataclass(frozen=True)
class Outcome:
    piece: Piece  # the original
    request: Request
    simplification: Simplification
    version: EasierVersion


def add_arguments(
    parser: argparse.ArgumentParser, outputs: str = "a .musicxml or .mxl file"
) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a score, which is never changed")
    output_options.add_arguments(parser, f"{outputs}, or a folder")
    hand_options.add_level_arguments(
        parser, "", "the level for --bars, or else the piece, to reach"
    )
    add("--bars", metavar="RANGES", help="only these, by printed number, such as 9-16,40")
    add(
        "--hold",
        choices=[each.value for each in Hold],
        action="append",
        default=[],
        help="leave this hand, or the melody, as it is (may be given twice)",
    )
    add(
        "--skill",
        choices=SKILL_NAMED,
        metavar="SKILL",
        help=f"ease only one of {', '.join(SKILL_NAMED)}",
    )
    add(
        "--key",
        metavar="KEY",
        help=f"move the piece to a key such as G or Bb, or the {EASIEST_KEY}",
    )
    group = parser.add_argument_group("your hands")
    hand_options.add_reach_arguments(group, "make every chord fit this")
    group.add_argument(
        "--reach-only", action="store_true", help="change only the chords that are out of reach"
    )
    score_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    target = output_options.read_output(arguments).file(
        simplified_stem(arguments.file), suffixes.MUSICXML, is_signed, [arguments.file]
    )
    outcome = work_out(arguments)
    save_version(outcome.version, target)
    print(report(outcome, target))
    return 0


def work_out(arguments: argparse.Namespace) -> Outcome:
    """Check the options and make the easier version, in memory."""
    reach = hand_options.read_reach(arguments)
    if arguments.reach_only and (not reach or arguments.level or arguments.skill):
        raise argparse.ArgumentError(None, "--reach-only needs --reach, and no --level or --skill")
    if not (arguments.level or arguments.skill or arguments.key or reach):
        raise argparse.ArgumentError(None, "give --level, --grade, --skill, --reach or --key")
    piece = open_piece(load_source(arguments.file), score_options.read_overrides(arguments))
    request = Request(
        level=arguments.level,
        bars=find_ranges(piece.score.bars, arguments.bars or ""),
        reach=reach,
        tempo=arguments.tempo,
        hold=frozenset(map(Hold, arguments.hold)),
        skill=SKILL_NAMED.get(arguments.skill),
        key=arguments.key,
    )
    result = simplify(piece.source, piece.overrides, request)
    return Outcome(piece, request, result, whole_version(piece.source, piece.overrides, result))


def report(outcome: Outcome, target: Path) -> str:
    """What changed, phrase by phrase, and the level reached."""
    result, request, bars = outcome.simplification, outcome.request, outcome.piece.score.bars
    lines = []
    for phrase in result.phrases:
        name = words.bar_range(bars, *phrase.bars)
        lines += [capitalised(name), *(f"  {change}" for change in phrase.changes)]
    if result.key:
        lines.append(f"Moved to {result.key}.")
    what = ", ".join(words.bar_range(bars, *each) for each in request.bars) or "the piece"
    pace = "" if request.tempo == 1 else f" at {request.tempo:.0%} of the tempo"
    if lines:
        lines.append(f"Level of {what}{pace}: {result.original_level:.1f}, now {result.level:.1f}.")
    else:
        reason = "was changed" if result.shortfall else "needed changing"
        lines.append(f"Level of {what}{pace}: {result.level:.1f}. Nothing {reason}.")
    return "\n".join(filter(None, [*lines, result.shortfall, f"Wrote {target}"]))
