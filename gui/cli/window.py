"""`hardbars [FILE | FOLDER]`: the window."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from core.engraving.process import start_early
from core.engraving.system import EngravingRequest
from core.library.last_piece import last_piece
from core.library.samples import opening_sample
from core.readers.source import load_source
from core.readers.suffixes import PUPIL_FILE
from core.support.errors import HardbarsError
from core.support.garbage import pause_collecting, resume_collecting

_DISPLAYS = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
_NO_DISPLAY = "minimal"


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "a score to open, or a folder to show in the library (default: the last piece)"
    parser.add_argument("path", nargs="?", type=Path, metavar="FILE | FOLDER", help=meaning)


def run(arguments: Namespace) -> int:
    pause_collecting()
    given: Path | None = arguments.path and arguments.path.absolute()
    folder = given if given and given.is_dir() else None
    is_list = given is not None and given.suffix.lower() == PUPIL_FILE
    score = given if given and not (folder or is_list) else last_piece() or opening_sample()
    if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
        named = [name for name, variable in _DISPLAYS.items() if os.environ.get(variable)]
        if not named:
            return _report_instead(given or opening_sample())
        # Qt aborts when a display does not answer, unless it has another platform to try.
        os.environ["QT_QPA_PLATFORM"] = ";".join([*named, _NO_DISPLAY])
    engraving = None
    with suppress(HardbarsError):  # the window meets the same fault, and reports it
        # The engraver works while Qt loads.
        engraving = start_early(EngravingRequest(load_source(score), draft=True))
    from gui.window.application import Application, run_window

    application = Application(sys.argv[:1])
    if application.platformName() == _NO_DISPLAY:
        return _report_instead(given or opening_sample())
    return run_window(application, score, engraving, given if is_list else folder)


def _report_instead(path: Path) -> int:
    from core.cli import analyze

    resume_collecting()
    print("There is no display to open a window on, so here is the report.\n", flush=True)
    parser = ArgumentParser()
    analyze.add_arguments(parser)
    return analyze.run(parser.parse_args([str(path)]))
