"""`hardbars render`: a piece, or some of its bars, as a WAV or MIDI file."""

import argparse
import re
from pathlib import Path

import numpy as np

from core.difficulty.analysis import FASTEST, SLOWEST
from core.errors import HardbarsError
from core.files import replacing
from core.playback.export import check_target, write_excerpt
from core.playback.request import Excerpt, Options
from core.readers.read import read_score
from core.score import Bars, Hand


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
    excerpt = Excerpt() if arguments.bars is None else _excerpt(score.bars, arguments.bars)
    hand = Hand[arguments.hand.upper()] if arguments.hand else None
    options = Options(arguments.tempo, hand, arguments.count_in, arguments.metronome)
    with replacing(arguments.output) as scratch:
        write_excerpt(score, excerpt, options, arguments.soundfont, scratch)
    return 0


def _excerpt(bars: Bars, text: str) -> Excerpt:
    start, *end = (label.strip() for label in re.split("[-–]", text, maxsplit=1))
    first = _position(bars, start, 0)
    if end == [""]:
        return Excerpt(first)
    last = _position(bars, end[0], first) if end else first
    is_split = last + 1 < len(bars) and bars.label[last + 1] == bars.label[last]
    return Excerpt(first, last + is_split)


def _position(bars: Bars, label: str, earliest: int) -> int:
    """Numbers may restart, so this is the first such bar from `earliest` on."""
    found = np.flatnonzero(bars.label[earliest:] == label)
    if not len(found):
        where = f"from bar {bars.label[earliest]} to bar {bars.label[-1]}"
        raise HardbarsError(f"There is no bar {label!r} {where}.")
    return earliest + int(found[0])
