"""What the user sees when Hardbars itself is at fault."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from core.support.errors import HardbarsError
from core.support.folders import data_folder
from gui.window.desktop import show_outside

_NAME = "fault"


def report_fault(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """An exception hook: log it, say so, and let the window live."""
    details = "".join(traceback.format_exception(kind, error, trace))
    log = data_folder() / "errors.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} on {sys.platform}\n{details}\n")
    if any(w.objectName() == _NAME and w.isVisible() for w in QApplication.allWidgets()):
        return  # a fault in painting comes again with every frame
    windows = [w for w in QApplication.topLevelWidgets() if w.isVisible()]
    box = QMessageBox(QApplication.activeWindow() or next(iter(windows), None))
    box.setObjectName(_NAME)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setIcon(QMessageBox.Icon.Warning)
    box.setTextFormat(Qt.TextFormat.PlainText)
    unexpected = f"Hardbars ran into an unexpected error. The details are in\n{log}"
    box.setText(str(error) if isinstance(error, HardbarsError) else unexpected)
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Close)
    show = box.addButton("Show the log", QMessageBox.ButtonRole.ActionRole)
    show.clicked.connect(lambda: show_outside(log))
    box.open()
