"""`hardbars render`: a piece, or some of its bars, as a WAV or MIDI file."""

import argparse
from pathlib import Path

from core.difficulty.analysis import FASTEST, SLOWEST
from core.errors import HardbarsError
from core.files import replacing
from core.labels import find_bars
from core.playback.export import check_target, write_excerpt
from core.playback.request import Excerpt, Options
from core.readers.read import read_score
from core.score import Hand


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a score")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .wav or .mid file")
    add("--bars", metavar="N-M", help="printed bar numbers: 9, 9-12, or 9- for the rest")
    add("--tempo", type=float, default=1.0, metavar="FACTOR", help="0.8 is 80%% of the tempo")
    add("--hand", choices=("left", "right"), help="this hand alone")
    add("--count-in", action="store_true", help="click for a bar first")
    add("--metronome", action="store_true", help="click on every beat")
    add("--soundfont", type=Path, metavar="SF2", help="another piano")


def run(arguments: argparse.Namespace) -> int:
    if not SLOWEST <= arguments.tempo <= FASTEST:
        raise HardbarsError(f"--tempo takes a factor from {SLOWEST:g} to {FASTEST:g}, such as 0.8.")
    check_target(arguments.output, arguments.file)
    score = read_score(arguments.file)
    excerpt = Excerpt(*find_bars(score.bars, arguments.bars)) if arguments.bars else Excerpt()
    hand = Hand[arguments.hand.upper()] if arguments.hand else None
    options = Options(arguments.tempo, hand, arguments.count_in, arguments.metronome)
    with replacing(arguments.output) as scratch:
        write_excerpt(score, excerpt, options, arguments.soundfont, scratch)
    return 0
