"""`hardbars export`: annotated PDFs and practice sheets, with no window."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from core.cli import analyze, hand_options
from core.difficulty.metrics import METRICS
from core.engraving.batch import BatchEngraver
from core.engraving.process import can_start_early
from core.engraving.system import EngravingRequest, Style
from core.model.bar_numbers import find_ranges
from core.readers.source import find_scores
from core.support.errors import HardbarsError

_NOTATIONS = {"written": Style.WRITTEN, "plain": Style.GRAND_STAFF, "roll": Style.PIANO_ROLL}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="score files, or folders of them")
    add("-o", "--output", type=Path, required=True, help="the PDF; for many scores, a folder")
    add("--practice-sheet", action="store_true", help="only the hard passages, or those in --bars")
    add("--bars", default="", metavar="RANGES", help="by printed number, such as 9-16,40")
    add("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    add("--grey", "--gray", action="store_true", help="for a black-and-white printer")
    add("--pupil", default="", metavar="NAME", help="printed under the title")
    add("--heat", choices=METRICS, default="level", metavar="WHAT", help=", ".join(METRICS))
    add("--by-hand", action="store_true", help="a tint for each hand")
    add("--absolute", action="store_true", help="spread the tints over 1-9, not the piece's range")
    add("--notation", choices=_NOTATIONS, default="written")
    add("--no-summary", action="store_true", help="leave out the summary page")
    add("--no-marks", action="store_true", help="ignore your saved comments, title and tempo")
    analyze.add_score_arguments(parser)
    hand_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    paths = find_scores(arguments.paths)
    if not paths:
        raise HardbarsError(f"There are no scores in {arguments.paths[0]}.")
    is_whole = not (arguments.practice_sheet or arguments.bars)
    request = EngravingRequest(paths[0], _NOTATIONS[arguments.notation], arguments.part)
    with closing(BatchEngraver()) as engraver:
        if is_whole and can_start_early(request):
            engraver.start(request)  # it works while Qt loads
        return _export_all(paths, arguments, engraver)


def _export_all(paths: list[Path], arguments: Namespace, engraver: BatchEngraver) -> int:
    from PySide6.QtGui import QGuiApplication

    from gui.pages.text import register_score_font
    from gui.pdf.output import pdf_names

    if sys.platform == "linux":  # elsewhere, only the native platform finds the system's fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    _application = QGuiApplication([])
    register_score_font()
    output: Path = arguments.output
    if arguments.paths == paths[:1] and not output.is_dir():
        targets = [output]
    else:
        _make_folder(output)
        targets = [output / name for name in pdf_names(paths, arguments.practice_sheet)]
    status = 0
    for path, target in zip(paths, targets, strict=True):
        try:
            _export(path, target, arguments, engraver)
        except HardbarsError as error:
            print(error, file=sys.stderr)
            status = 1
    return status


def _make_folder(folder: Path) -> None:
    if folder.suffix.lower() == ".pdf":
        raise HardbarsError(f"Each score gets a PDF of its own, so give a folder, not {folder}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HardbarsError(f"Cannot make the folder {folder}: {error.strerror}.") from error


def _export(path: Path, target: Path, arguments: Namespace, engraver: BatchEngraver) -> None:
    from gui.common.heat import HeatView
    from gui.pdf.booklet import make_booklet
    from gui.pdf.options import PrintOptions
    from gui.pdf.output import write_pdf
    from gui.pdf.piece import Setup, load_piece

    player = hand_options.read_player(arguments)
    heat = HeatView(arguments.heat, arguments.by_hand, arguments.absolute, player.level)
    tempo, qpm, part = arguments.tempo, arguments.qpm, arguments.part
    piece = load_piece(path, Setup(heat, player.reach, tempo, qpm, part, not arguments.no_marks))
    bars = piece.sheet.analysis.score.bars
    options = PrintOptions(
        practice_sheet=arguments.practice_sheet,
        letter=arguments.paper == "letter",
        grey=arguments.grey,
        pupil=arguments.pupil,
        ranges=find_ranges(bars, arguments.bars),
        summary=not arguments.no_summary,
        style=_NOTATIONS[arguments.notation],
    )
    write_pdf(make_booklet(piece, options, engraver), target)
