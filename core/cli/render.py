"""`hardbars render`: a piece, or some of its bars, as a WAV or MIDI file."""

import argparse
from pathlib import Path

from core.cli import output_options, score_options
from core.model.bar_numbers import find_bars
from core.model.score import Hand
from core.piece import open_piece
from core.playback.export import write_excerpt
from core.playback.request import Excerpt, Options
from core.readers.source import load_source
from core.support.files import replacing
from core.support.outputs import is_signed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a score")
    output_options.add_arguments(parser, "a .wav or .mid file, or a folder")
    add("--bars", metavar="N-M", help="printed bar numbers: 9, 9-12, or 9- for the rest")
    add("--hand", choices=("left", "right"), help="this hand alone")
    add("--count-in", action="store_true", help="click for a bar first")
    add("--metronome", action="store_true", help="click on every beat")
    add("--soundfont", type=Path, metavar="SF2", help="another piano")
    score_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    output = output_options.read_output(arguments)
    target = output.file(
        arguments.file.stem, (".wav", ".mid", ".midi"), is_signed, [arguments.file]
    )
    score = open_piece(load_source(arguments.file), score_options.read_overrides(arguments)).score
    excerpt = Excerpt(*find_bars(score.bars, arguments.bars)) if arguments.bars else Excerpt()
    hand = Hand[arguments.hand.upper()] if arguments.hand else None
    options = Options(arguments.tempo, hand, arguments.count_in, arguments.metronome)
    with replacing(target) as scratch:
        write_excerpt(score, excerpt, options, arguments.soundfont, scratch)
    return 0
