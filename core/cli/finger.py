"""`hardbars finger`: a copy of a score with fingering written in."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.cli import hand_options, output_options, score_options
from core.editing.editable import open_editable
from core.editing.fingers import unmended_root, write_fingers
from core.editing.saving import save_musicxml
from core.model import words
from core.model.bar_numbers import find_ranges
from core.model.score import Bools, Score
from core.readers import suffixes
from core.readers.source import load_source
from core.remedies.misfits import misfit_sentences
from core.support.markup import Element
from core.support.outputs import is_signed
from core.technique.fingering.suggest import Fingering, Origin, suggest_fingering


@dataclass(frozen=True, eq=False)
class FingeredCopy:
    root: Element  # the MusicXML, with the fingers written in
    score: Score  # as read before they were
    fingering: Fingering
    is_added: Bools  # for each row of `score.played`
    misfits: tuple[str, ...]  # where nothing fits in the chosen bars, and what to do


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
    target = output.file(output_stem(arguments), suffixes.MUSICXML, is_signed, [arguments.file])
    copy = fingered_copy(arguments)
    save_musicxml(copy.root, target)
    print(report(copy, target))
    return 0


def output_stem(arguments: argparse.Namespace) -> str:
    return f"{arguments.file.stem} (fingered)"


def fingered_copy(arguments: argparse.Namespace) -> FingeredCopy:
    """The whole piece is fingered, so that chosen bars join those around them."""
    editable = open_editable(load_source(arguments.file), score_options.read_overrides(arguments))
    score = editable.score
    notes, reach = score.played, hand_options.read_reach(arguments)
    ranges = find_ranges(score.bars, arguments.bars)
    is_chosen = np.isin(notes.bar, [bar for each in ranges for bar in each.positions]) | (
        not ranges
    )
    fingering = suggest_fingering(score, reach, tempo=arguments.tempo)
    is_added = is_chosen if arguments.all else fingering.needed_within(score, is_chosen)
    is_added = is_added & (fingering.origin == Origin.SUGGESTED)
    rows = np.flatnonzero(is_added)
    root = unmended_root(editable.source.content.data)
    write_fingers(
        root, score, dict(zip(rows.tolist(), fingering.finger[rows].tolist(), strict=True))
    )
    misfits = misfit_sentences(score, fingering, reach, is_chosen)
    return FingeredCopy(root, score, fingering, is_added, misfits)


def report(copy: FingeredCopy, target: Path) -> str:
    added = len(np.unique(copy.score.played.written_id[copy.is_added]))
    printed = int((copy.fingering.origin == Origin.PRINTED).sum())
    kept = f" to the {printed} in the score" if printed else ""
    return "\n".join(
        [f"Added {words.plural(added, 'finger')}{kept}; wrote {target}.", *copy.misfits]
    )
