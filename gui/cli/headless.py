"""Qt without a window, for the commands that write PDFs."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli import output_options
from core.readers.pdf.own import is_own_pdf

if TYPE_CHECKING:
    from gui.pdf.options import PrintOptions
    from gui.state.sheet import Sheet


@cache
def start_qt() -> object:
    from PySide6.QtGui import QGuiApplication

    from gui.pages.text import register_score_font

    if sys.platform == "linux":  # elsewhere, only the native platform finds the system's fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QGuiApplication([])
    register_score_font()
    return application


def pdf_target(arguments: Namespace) -> Path | None:
    """For a command on one file: its output, if that is to be a PDF."""
    output = output_options.read_output(arguments)
    if output.is_folder or output.path.suffix.lower() != ".pdf":
        return None
    return output.file(arguments.file.stem, [".pdf"], is_own_pdf, [arguments.file])


def print_to(target: Path, sheet: Sheet, options: PrintOptions) -> None:
    start_qt()
    from core.engraving.batch import BatchEngraver
    from gui.pdf.output import write_pdf
    from gui.pdf.piece import make_printout

    with closing(BatchEngraver()) as engraver:
        write_pdf(make_printout(sheet, options, engraver), target)
