"""`hardbars finger`, which writes a PDF as well as MusicXML."""

from argparse import ArgumentParser, Namespace

from core.cli import finger
from gui.cli.headless import pdf_target


def add_arguments(parser: ArgumentParser) -> None:
    finger.add_arguments(parser, "a .musicxml, .mxl or .pdf file, or a folder")


def run(arguments: Namespace) -> int:
    if (target := pdf_target(arguments)) is None:
        return finger.run(arguments)
    from core.cli import hand_options, score_options
    from core.model.bar_numbers import find_ranges
    from core.model.player import Player
    from core.piece import open_piece
    from core.readers.source import load_source
    from gui.cli.headless import print_to
    from gui.common.heat import HeatView
    from gui.pdf.options import Fingers, PrintOptions
    from gui.pdf.sheets import sheet_for

    piece = open_piece(load_source(arguments.file), score_options.read_overrides(arguments))
    sheet = sheet_for(
        piece, HeatView(), Player(hand_options.read_reach(arguments)), arguments.tempo
    )
    ranges = find_ranges(piece.score.bars, arguments.bars)
    print_to(
        target,
        sheet,
        PrintOptions(ranges=ranges, summary=False, fingers=Fingers.of(True, arguments.all)),
    )
    print(f"Wrote {target}")
    return 0
