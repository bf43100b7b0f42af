"""`hardbars finger`: a copy of a score with fingering written in."""

import argparse
from pathlib import Path

import numpy as np

from core.cli import hand_options, output_options, score_options
from core.editing.saving import save_musicxml
from core.model import words
from core.readers import suffixes
from core.readers.source import load_source
from core.remedies.fingered_copy import FingeredCopy, fingered_copy, fingered_stem
from core.support.outputs import is_signed
from core.technique.fingering.suggest import Origin


def add_arguments(
    parser: argparse.ArgumentParser, outputs: str = "a .musicxml or .mxl file, or a folder"
) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a score")
    output_options.add_arguments(parser, outputs)
    parser.add_argument(
        "--all",
        action="store_true",
        help="a finger on every note (default: only those that an editor would print)",
    )
    parser.add_argument(
        "--bars", default="", metavar="RANGES", help="by printed number, such as 9-16,40"
    )
    hand_options.add_reach_arguments(parser, "the widest interval that a hand can strike")
    score_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    output = output_options.read_output(arguments)
    target = output.file(
        fingered_stem(arguments.file), suffixes.MUSICXML, is_signed, [arguments.file]
    )
    copy = fingered_copy(
        load_source(arguments.file),
        score_options.read_overrides(arguments),
        hand_options.read_reach(arguments),
        arguments.bars,
        arguments.all,
        arguments.tempo,
    )
    save_musicxml(copy.root, target)
    print(_report(copy, target))
    return 0


def _report(copy: FingeredCopy, target: Path) -> str:
    added = len(np.unique(copy.score.played.written_id[copy.is_added]))
    printed = int((copy.fingering.origin == Origin.PRINTED).sum())
    kept = f" to the {printed} in the score" if printed else ""
    return "\n".join(
        [f"Added {words.plural(added, 'finger')}{kept}; wrote {target}.", *copy.misfits]
    )
