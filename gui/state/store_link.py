"""The window's way to the store: one thread, on which nothing is dropped or reordered."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.store.store import Store
from core.store.write_queue import QueuedDatabase
from core.support.errors import HardbarsError

T = TypeVar("T")

_POLL_MILLISECONDS = 1000


class StoreLink(QObject):
    """A write that fails waits in memory, with those after it, and is tried again each second."""

    outdated = Signal()  # the store has changed, by this window or another
    failed = Signal(str)
    saving_failed = Signal(bool)  # false once what waited has been saved
    _answered = Signal(object)

    def __init__(self, database: QueuedDatabase, owner: str, parent: QObject) -> None:
        super().__init__(parent)
        self.database = database
        self.store = Store(database, owner)  # for reading: it shows the changes that wait too
        self._revision: int | None = None
        self.is_failing = False
        self._is_open = True
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def write(self, change: Callable[[Store], object], supersedes: Hashable = None) -> None:
        """A change that still waits under the same `supersedes` is dropped for this one."""
        owner = self.store.owner
        key = None if supersedes is None else (owner, supersedes)
        self.database.defer(lambda transaction: change(Store(transaction, owner)), key)
        self._tick()

    def turn_to(self, owner: str) -> None:
        """From now on, `store` and every write are that player's."""
        self.store = Store(self.database, owner)
        self.outdated.emit()

    def ask(self, task: Callable[[], T], done: Callable[[T], object]) -> None:
        """Run `task` after the writes so far, and give its answer to `done` on the GUI thread."""
        self._submit(lambda: self._answered.emit(partial(done, task())))

    def flush(self) -> bool:
        """Wait for the writes so far, and say whether all have been saved."""
        if self._is_open:
            self._thread.submit(self._guarded, self._save).result()
        return not self.database.has_waiting

    def close(self) -> None:
        self.flush()
        self._is_open = False
        self._timer.stop()
        self._thread.shutdown()

    def _tick(self) -> None:
        self._submit(self._save)

    def _submit(self, task: Callable[[], object]) -> None:
        if self._is_open:
            self._thread.submit(self._guarded, task)

    def _save(self) -> None:
        try:
            self.database.save()
            revision = self.store.revision()
        except HardbarsError as error:
            self._answered.emit(partial(self._report, error if self.database.has_waiting else None))
            return
        self._answered.emit(partial(self._report, None))
        if revision != self._revision:
            self._revision = revision
            self._answered.emit(self.outdated.emit)

    def _guarded(self, task: Callable[[], object]) -> None:
        try:
            task()
        except Exception as error:  # noqa: BLE001 - raised again on the GUI thread
            self._answered.emit(partial(self._fail, error))

    def _deliver(self, action: Callable[[], object]) -> None:
        if self._is_open:
            action()

    def _report(self, error: HardbarsError | None) -> None:
        if self.is_failing != bool(error):
            self.is_failing = bool(error)
            self.saving_failed.emit(self.is_failing)
            if error:
                self.failed.emit(
                    f"{error} Your latest changes are not saved yet. "
                    "Hardbars keeps trying for as long as this window is open."
                )

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, HardbarsError):
            raise error
        self.failed.emit(str(error))
