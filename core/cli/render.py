"""`hardbars render`: a piece, or some of its bars, as a WAV or MIDI file."""

import argparse
from pathlib import Path

from core.cli import analyze
from core.model.bar_numbers import find_bars
from core.model.score import Hand
from core.playback.export import check_target, write_excerpt
from core.playback.request import Excerpt, Options
from core.support.files import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a score")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .wav or .mid file")
    add("--bars", metavar="N-M", help="printed bar numbers: 9, 9-12, or 9- for the rest")
    add("--hand", choices=("left", "right"), help="this hand alone")
    add("--count-in", action="store_true", help="click for a bar first")
    add("--metronome", action="store_true", help="click on every beat")
    add("--soundfont", type=Path, metavar="SF2", help="another piano")
    analyze.add_score_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    check_target(arguments.output, arguments.file)
    score = analyze.analyse_file(arguments.file, arguments).score
    excerpt = Excerpt(*find_bars(score.bars, arguments.bars)) if arguments.bars else Excerpt()
    hand = Hand[arguments.hand.upper()] if arguments.hand else None
    options = Options(arguments.tempo, hand, arguments.count_in, arguments.metronome)
    with replacing(arguments.output) as scratch:
        write_excerpt(score, excerpt, options, arguments.soundfont, scratch)
    return 0
