"""Work off the GUI thread, with answers delivered back on it."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.support.cancellation import Cancelled, cancellable, check_cancelled
from core.support.errors import HardbarsError

T = TypeVar("T")

_PAINT_MILLISECONDS = 5


class Worker(QObject):
    """One thread. A new request cancels the last, whose answers are then dropped."""

    failed = Signal(str)
    busy_changed = Signal(bool)
    _answered = Signal(int, object)

    def __init__(self, parent: QObject, waits_for_paint: bool = False) -> None:
        """A thread that shares the GIL doubles the time of a repaint, so one can wait for that."""
        super().__init__(parent)
        self._waits_for_paint = waits_for_paint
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
            start = partial(self._start, self._request, task, each)
            if self._waits_for_paint:
                QTimer.singleShot(_PAINT_MILLISECONDS, self, start)
            else:
                start()

    def cancel(self) -> None:
        self._request += 1
        self._set_busy(False)

    def close(self) -> None:
        self._is_closed = True
        self.cancel()
        self._thread.shutdown(cancel_futures=True)

    def _start(
        self, request: int, task: Callable[[], Iterable[T]], each: Callable[[T], object]
    ) -> None:
        if request == self._request:
            self._thread.submit(self._work, request, task, each)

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
