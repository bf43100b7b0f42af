"""`hardbars [FILE | FOLDER]`: the window."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.engraving.process import start_early
from core.engraving.system import Job
from core.samples import opening_sample


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "a score to open, or a folder to show in the library (default: a sample)"
    parser.add_argument("path", nargs="?", type=Path, metavar="FILE | FOLDER", help=meaning)


def run(arguments: Namespace) -> int:
    given: Path | None = arguments.path and arguments.path.absolute()
    folder = given if given and given.is_dir() else None
    score = given if given and not folder else opening_sample()
    if not _has_display():
        return _report_instead(folder or score)
    engraving = start_early(Job(score, draft=True))  # it works while Qt loads

    from gui.application import run_window

    return run_window(score, engraving, folder)


def _has_display() -> bool:
    wanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, wanted))


def _report_instead(path: Path) -> int:
    from core.commands import analyze

    print("There is no display to open a window on, so here is the report.\n", flush=True)
    parser = ArgumentParser()
    analyze.add_arguments(parser)
    return analyze.run(parser.parse_args([str(path)]))
