"""PySide builds each class when it is first named, and another thread can meet it half built."""

import time
from collections.abc import Iterator

from PySide6 import QtCore, QtGui, QtWidgets

_TURN_SECONDS = 0.01


def build_all() -> Iterator[None]:
    """Run this on the GUI thread before a worker imports pyqtgraph, which names every class.

    It yields now and then, for a turn of the event loop.
    """
    due = time.monotonic() + _TURN_SECONDS
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)
            if time.monotonic() > due:
                yield
                due = time.monotonic() + _TURN_SECONDS
