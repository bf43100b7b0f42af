"""Work off the GUI thread, with answers delivered back on it."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.support.cancellation import Cancelled, cancellable, check_cancelled
from core.support.errors import HardbarsError

T = TypeVar("T")


class Worker(QObject):
    """One thread. A new request cancels the last, whose answers are then dropped."""

    failed = Signal(str)
    busy_changed = Signal(bool)
    _answered = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_busy = False
        self._request = 0
        self._is_closed = False
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, task: Callable[[], T], done: Callable[[T], object]) -> None:
        self.stream(lambda: [task()], done)

    def stream(self, task: Callable[[], Iterable[T]], each: Callable[[T], object]) -> None:
        if not self._is_closed:
            self._request += 1
            self._set_busy(True)
            self._thread.submit(self._work, self._request, task, each)

    def cancel(self) -> None:
        self._request += 1
        self._set_busy(False)

    def close(self) -> None:
        self._is_closed = True
        self.cancel()
        self._thread.shutdown(cancel_futures=True)

    def _work(
        self, request: int, task: Callable[[], Iterable[T]], each: Callable[[T], object]
    ) -> None:
        try:
            with suppress(Cancelled), cancellable(lambda: request != self._request):
                check_cancelled()
                for answer in task():
                    check_cancelled()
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


def close_workers(owner: QObject) -> None:
    """Cancel and wait for every Worker that descends from `owner`."""
    workers = owner.findChildren(Worker)
    for worker in workers:
        worker.blockSignals(True)
        worker.cancel()
    for worker in workers:
        worker.close()
