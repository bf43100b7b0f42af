"""`hardbars finger`, which writes a PDF as well as MusicXML."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.cli import finger, hand_options, score_options
from core.model.bar_numbers import find_ranges
from core.model.words import plural
from core.readers.source import load_source
from core.remedies.misfits import misfit_sentences
from core.technique.fingering.suggest import suggest_fingering
from gui.cli.headless import pdf_target, print_to


def add_arguments(parser: ArgumentParser) -> None:
    finger.add_arguments(parser, "a .musicxml, .mxl or .pdf file, or a folder")


def run(arguments: Namespace) -> int:
    if (target := pdf_target(arguments)) is None:
        return finger.run(arguments)
    print(_write_pdf(arguments, target))
    return 0


def _write_pdf(arguments: Namespace, target: Path) -> str:
    """The whole piece, with the fingers that MusicXML would get. Gives what to tell the user."""
    from core.model.player import Player
    from core.piece import open_piece
    from gui.common.heat import HeatView
    from gui.pdf.options import PrintOptions
    from gui.pdf.sheets import sheet_for
    from gui.state.finger_labels import finger_labels

    piece = open_piece(load_source(arguments.file), score_options.read_overrides(arguments))
    score, reach = piece.score, hand_options.read_reach(arguments)
    ranges = find_ranges(score.bars, arguments.bars)
    bars = [bar for each in ranges for bar in each.positions] or range(len(score.bars))
    fingering = suggest_fingering(score, reach, tempo=arguments.tempo)
    labels = finger_labels(score, fingering, bars, arguments.all)
    sheet = sheet_for(piece, HeatView(), Player(reach), arguments.tempo)
    print_to(target, replace(sheet, fingers=labels), PrintOptions(summary=False))
    misfits = misfit_sentences(score, fingering, reach, np.isin(score.played.bar, bars))
    return "\n".join([f"Added {plural(len(labels), 'finger')}; wrote {target}.", *misfits])
