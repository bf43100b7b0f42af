"""`hardbars export`: annotated PDFs and practice sheets, with no window."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli import hand_options, output_options, score_options
from core.engraving.batch import BatchEngraver
from core.engraving.system import EngravingRequest, Style, System
from core.readers.find import find_scores
from core.readers.pdf.own import is_own_pdf
from core.readers.source import Source, load_source
from core.support.errors import HardbarsError
from core.support.garbage import pause_collecting, resume_collecting
from gui.cli.headless import start_qt
from gui.pdf.names import pdf_name

if TYPE_CHECKING:
    from core.model.player import Player
    from core.piece import Piece

_NOTATIONS = {"written": Style.WRITTEN, "plain": Style.GRAND_STAFF, "roll": Style.PIANO_ROLL}
_VERSIONS = ("original", "both", "easier")


class _Metrics:
    """The choices for --heat. They need NumPy, which should not delay the engraver's start."""

    def __iter__(self) -> Iterator[str]:
        from core.difficulty.metrics import METRICS

        return iter(METRICS)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="score files, or folders of them")
    output_options.add_arguments(parser, "the PDF; for many scores, a folder")
    add("--practice-sheet", action="store_true", help="only the hard passages, or those in --bars")
    add("--bars", default="", metavar="RANGES", help="by printed number, such as 9-16,40")
    add("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    add("--grey", "--gray", action="store_true", help="for a black-and-white printer")
    add("--large", action="store_true", help="large staves, for young or older eyes")
    add("--pupil", default="", metavar="NAME", help="for the title; your pupils get their marks")
    add("--heat", choices=_Metrics(), default="level", metavar="WHAT", help="%(choices)s")
    add("--no-heat", action="store_true", help="no tints or levels on the music")
    add("--by-hand", action="store_true", help="a tint for each hand")
    add("--absolute", action="store_true", help="spread the tints over 1-9, not the piece's range")
    add("--fingering", action="store_true", help="suggest fingers where an editor would print them")
    add("--all-fingers", action="store_true", help="suggest a finger for every note")
    add("--version", choices=_VERSIONS, default="both", help="where you have kept easier bars")
    add("--notation", choices=_NOTATIONS, default="written")
    add("--no-summary", action="store_true", help="leave out the summary page")
    add("--no-marks", action="store_true", help="ignore your saved comments, title and tempo")
    score_options.add_arguments(parser)
    hand_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    paths = find_scores(arguments.paths)
    if not paths:
        raise HardbarsError(f"There are no scores in {arguments.paths[0]}.")
    status = 0
    pause_collecting()
    with closing(BatchEngraver(_convert_early)) as engraver:
        for path, target in zip(paths, _targets(paths, arguments), strict=True):
            try:
                _export(load_source(path), target, arguments, engraver)
            except HardbarsError as error:
                print(error, file=sys.stderr)
                status = 1
            engraver.rest()
            if path == paths[0]:
                resume_collecting()
    return status


def _convert_early(system: System) -> None:
    from gui.pdf.svg_to_pdf import convert_early

    convert_early(system)


def _targets(paths: list[Path], arguments: Namespace) -> list[Path]:
    output = output_options.read_output(arguments)
    names = [pdf_name(path, arguments.practice_sheet) for path in paths]
    if arguments.paths == paths[:1]:
        suffixes = [".pdf", output.path.suffix.lower()]  # a PDF may go by any name
        return [output.file(Path(names[0]).stem, suffixes, is_own_pdf, paths)]
    if not output.is_folder and output.path.suffix.lower() == ".pdf":
        raise HardbarsError(
            f"Each score gets a PDF of its own, so give a folder, not {output.path}."
        )
    return output.files(names, is_own_pdf, paths)


def _export(source: Source, target: Path, arguments: Namespace, engraver: BatchEngraver) -> None:
    """Each part is imported only when it is due, so that the engraver has work from the start."""
    whole = EngravingRequest(source, _NOTATIONS[arguments.notation], large=arguments.large)
    engraver.prepare(whole)
    piece, player = _open(source, arguments)
    is_fingered = arguments.fingering or arguments.all_fingers
    if not (arguments.practice_sheet or arguments.bars or is_fingered or piece.record.edits):
        engraver.start(replace(whole, overrides=piece.overrides.on_notes))
    start_qt()
    from core.model.bar_numbers import find_ranges
    from gui.common.heat import HeatView
    from gui.pdf.options import OWN_SIZE, Fingers, PrintOptions, Version
    from gui.pdf.output import write_pdf
    from gui.pdf.piece import make_printout
    from gui.pdf.sheets import sheet_for

    heat = HeatView(arguments.heat, arguments.by_hand, arguments.absolute, player.level)
    sheet = sheet_for(piece, heat, player, arguments.tempo)
    options = PrintOptions(
        practice_sheet=arguments.practice_sheet,
        letter=arguments.paper == "letter",
        grey=arguments.grey,
        heat=not arguments.no_heat,
        large=arguments.large,
        pupil=arguments.pupil,
        ranges=find_ranges(piece.score.bars, arguments.bars),
        summary=not arguments.no_summary,
        fingers=Fingers.of(is_fingered, arguments.all_fingers),
        version=Version[arguments.version.upper()],
        style=whole.style,
    )
    write_pdf(make_printout(sheet, options, engraver), target)
    if arguments.large and source.is_pages and whole.style is Style.WRITTEN:
        print(f"{source.path.name}: {OWN_SIZE} --notation plain draws its notes again.")


def _open(source: Source, arguments: Namespace) -> tuple[Piece, Player]:
    """With the marks, the level and the reach of the pupil that is named, if she is stored."""
    from core.piece import open_piece

    overrides, player = score_options.read_overrides(arguments), hand_options.read_player(arguments)
    if arguments.no_marks:
        return open_piece(source, overrides), player
    from core.store.pupils import Pupils
    from core.store.store import Store

    store = Store()
    if arguments.pupil and (pupil := Pupils(store.database).named(arguments.pupil)):
        store, player = Store(owner=pupil.id), player.over(pupil.player)
    return open_piece(source, overrides, store.load), player
