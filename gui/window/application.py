"""Sets Qt up for Hardbars, and runs the window."""

import gc
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon, QPixmapCache
from PySide6.QtWidgets import QApplication

from core.engraving.process import Engraving
from core.support.folders import data_folder, package_folder
from core.support.garbage import resume_collecting
from gui.pages.text import register_score_font
from gui.pages.tiles import CACHE_KILOBYTES
from gui.state.note_terms import restore_note_terms
from gui.window.main import MainWindow

_LAUNCH_MILLISECONDS = 1500  # by when the panels have usually loaded too
_SWEEP_MILLISECONDS = 300  # after a piece has opened


class Application(QApplication):
    window: MainWindow | None = None

    def event(self, event: QEvent) -> bool:
        # macOS passes a double-clicked file this way, and not on the command line.
        if isinstance(event, QFileOpenEvent) and self.window:
            self.window.open(Path(event.file()))
            return True
        return super().event(event)


def configure() -> None:
    QApplication.setOrganizationName("hardbars")
    QApplication.setApplicationName("Hardbars")
    QApplication.setDesktopFileName("hardbars")
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(QIcon(str(package_folder("resources") / "hardbars.svg")))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(data_folder()))
    QPixmapCache.setCacheLimit(CACHE_KILOBYTES)
    register_score_font()


def run_window(
    application: Application, score: Path, engraving: Engraving | None, besides: Path | None
) -> int:
    """`besides` is a folder or a pupil's file, which is shown in front of the score."""
    # Every call into Qt gives up the GIL, and by default waits 5 ms to get it back from a worker.
    sys.setswitchinterval(0.0002)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.excepthook = _on_fault
    configure()
    restore_note_terms()
    window = application.window = MainWindow()
    window.view.painted.connect(lambda: window.opener.first_paint.set())
    window.show()
    window.opener.open(score, engraving)
    if besides:
        window.open(besides)
    QTimer.singleShot(_LAUNCH_MILLISECONDS, resume_collecting)
    # An analysis and its passages refer to each other, so only a full collection frees the last.
    sweep = QTimer(window, singleShot=True, interval=_SWEEP_MILLISECONDS)
    sweep.timeout.connect(lambda: gc.isenabled() and gc.collect())
    window.document.opened.connect(sweep.start)
    return application.exec()


def _on_fault(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    from gui.window.faults import report_fault

    report_fault(kind, error, trace)
