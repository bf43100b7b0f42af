"""Work off the GUI thread, with answers delivered back on it."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.support.errors import HardbarsError

T = TypeVar("T")


class Worker(QObject):
    """One thread. A new request supersedes the last, whose answers are then dropped."""

    failed = Signal(str)
    busy_changed = Signal(bool)
    _answered = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_busy = False
        self._request = 0
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, task: Callable[[], T], done: Callable[[T], object]) -> None:
        self.stream(lambda: [task()], done)

    def stream(self, task: Callable[[], Iterable[T]], each: Callable[[T], object]) -> None:
        self._request += 1
        self._set_busy(True)
        self._thread.submit(self._work, self._request, task, each)

    def cancel(self) -> None:
        self._request += 1
        self._set_busy(False)

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown(cancel_futures=True)

    def _work(
        self, request: int, task: Callable[[], Iterable[T]], each: Callable[[T], object]
    ) -> None:
        try:
            for answer in task() if request == self._request else ():
                if request != self._request:
                    break
                self._answered.emit(request, partial(each, answer))
        except Exception as error:  # noqa: BLE001
            self._answered.emit(request, partial(self._fail, error))
        self._answered.emit(request, partial(self._set_busy, False))

    def _deliver(self, request: int, action: Callable[[], object]) -> None:
        if request == self._request:
            action()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, HardbarsError):
            raise error  # a fault of ours, for the application's hook to report
        self.failed.emit(str(error))

    def _set_busy(self, busy: bool) -> None:
        if busy != self.is_busy:
            self.is_busy = busy
            self.busy_changed.emit(busy)
