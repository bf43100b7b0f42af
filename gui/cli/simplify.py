"""`hardbars simplify`, which writes a PDF as well as MusicXML."""

from argparse import ArgumentError, ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from core.cli import simplify
from core.model.player import Player
from gui.cli.headless import pdf_target, print_to


def add_arguments(parser: ArgumentParser) -> None:
    simplify.add_arguments(parser, "a .musicxml, .mxl or .pdf file")
    parser.add_argument(
        "--with-original", action="store_true", help="in a PDF: the easier bars as alternatives"
    )


def run(arguments: Namespace) -> int:
    target = pdf_target(arguments)
    if arguments.with_original and (target is None or arguments.key):
        raise ArgumentError(None, "--with-original needs a .pdf output, and no --key")
    if target is None:
        return simplify.run(arguments)
    outcome = simplify.work_out(arguments)
    _print(outcome, target, arguments.with_original)
    print(simplify.report(outcome, target))
    return 0


def _print(outcome: simplify.Outcome, target: Path, with_original: bool) -> None:
    from core.piece import open_piece
    from core.store.records import EasierPhrase
    from gui.common.heat import HeatView
    from gui.pdf.options import PrintOptions
    from gui.pdf.sheets import sheet_for

    request, version = outcome.request, outcome.version
    piece = outcome.piece if with_original else open_piece(version.source, version.overrides)
    sheet = sheet_for(piece, HeatView(), Player(request.reach), request.tempo)
    if with_original:
        phrases = outcome.simplification.phrases
        sheet = replace(
            sheet, easier=tuple(EasierPhrase(piece.key.fingerprint, each) for each in phrases)
        )
    print_to(target, sheet, PrintOptions(summary=False))
