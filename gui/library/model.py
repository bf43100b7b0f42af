"""Keeps a LibrarySnapshot up to date with the folders and the store, off the GUI thread."""

import time
from collections.abc import Callable
from threading import Event

from PySide6.QtCore import QObject, QTimer, Signal

from core.library.columns import Order
from core.library.scan import ScanProgress, apply_settings, scan
from core.library.snapshot import LibrarySnapshot, load_snapshot
from core.store.store import Store
from gui.common.worker import Worker
from gui.state.store_link import StoreLink

_LOOK_SECONDS = 5.0  # between looks at the folders, while the library is on show
_REST = 30  # times as long as the last look took, where that is longer
_RELOAD_SECONDS = 0.6  # between reloads of the table, during a scan


class LibraryModel(QObject):
    reloaded = Signal()
    progressed = Signal()
    failed = Signal(str)

    def __init__(self, link: StoreLink, parent: QObject) -> None:
        super().__init__(parent)
        self.link = link
        self.snapshot = LibrarySnapshot()
        self.order = Order(self.snapshot)
        self.is_loaded = False
        self.progress: ScanProgress | None = None  # of the files being read, or left unread
        self.is_stopped = False  # by the user, so the folders are left alone until she asks
        self._is_watching = self._was_cut_off = False
        self._stop = Event()
        self._last_failure = ""
        self._looked_at = 0.0
        self._changes_waiting = 0
        self._scanner, self._adjuster, self._loader = Worker(self), Worker(self), Worker(self)
        self._look_due, self._reload_due = (QTimer(self, singleShot=True) for _ in range(2))
        self._look_due.timeout.connect(self._look)
        self._reload_due.timeout.connect(self._reload)
        self._scanner.busy_changed.connect(self._scan_changed)
        self._loader.busy_changed.connect(self.progressed)
        for worker in (self._scanner, self._adjuster, self._loader):
            worker.failed.connect(self._fail)
        self.link.outdated.connect(self._store_changed)

    @property
    def store(self) -> Store:
        """The store as the present player sees it."""
        return self.link.store

    @property
    def is_reading(self) -> bool:
        """Whether more pieces may be on their way to the snapshot."""
        workers = (self._scanner, self._adjuster, self._loader)
        is_due = self._reload_due.isActive() or self._changes_waiting > 0
        return is_due or any(worker.is_busy for worker in workers)

    def watch(self, on: bool) -> None:
        """Start or stop following the folders and the store. A scan under way goes on."""
        self._is_watching = on
        if on:
            self._reload()
        else:
            self._look_due.stop()

    def change_folders(self, change: Callable[[Store], object]) -> None:
        self.link.write(change)
        self._changes_waiting += 1
        self.link.ask(lambda: None, self._folders_changed)

    def rescan(self, retry: bool = False) -> None:
        self.is_stopped, self._last_failure = False, ""
        self._start_scan(retry)

    def stop(self) -> None:
        self.is_stopped = True
        self._stop.set()

    def _folders_changed(self, _: None) -> None:
        self._changes_waiting -= 1
        self.rescan()

    def _start_scan(self, retry: bool) -> None:
        # A scan that is cut off may have changed the catalogue without having said so.
        self._was_cut_off |= self._scanner.is_busy
        self._stop.set()
        stop = self._stop = Event()
        self._looked_at = time.monotonic()
        self._scanner.stream(lambda: scan(self.store, stop.is_set, retry), self._advance)

    def _look(self) -> None:
        if self._is_watching and not self.is_stopped and not self._scanner.is_busy:
            self._start_scan(retry=False)

    def _advance(self, progress: ScanProgress) -> None:
        if progress.total:
            self.progress = progress
            self.progressed.emit()
        if not self._reload_due.isActive():
            self._reload_due.start(round(1000 * _RELOAD_SECONDS))

    def _scan_changed(self, is_busy: bool) -> None:
        if is_busy:
            return
        took = 0.0 if self.progress else time.monotonic() - self._looked_at
        self._look_due.start(round(1000 * max(_LOOK_SECONDS, _REST * took)))
        if self._reload_due.isActive() or self._was_cut_off:
            self._was_cut_off = False
            self._reload_due.start(0)
        if self.progress and (not self.is_stopped or self.progress.done == self.progress.total):
            self.progress, self.is_stopped = None, False
        self.progressed.emit()

    def _store_changed(self) -> None:
        if self._is_watching:
            self._reload()

    def _reload(self) -> None:
        if self._loader.is_busy:
            self._reload_due.start(100)  # or a slow load would be superseded for ever
        else:
            self._loader.run(self._load, self._take_snapshot)

    def _load(self) -> tuple[LibrarySnapshot, Order]:
        snapshot = load_snapshot(self.store)
        return snapshot, Order(snapshot)

    def _take_snapshot(self, loaded: tuple[LibrarySnapshot, Order]) -> None:
        before, (self.snapshot, self.order) = self.snapshot, loaded
        self.is_loaded, self._last_failure = True, ""
        self.reloaded.emit()
        if self.snapshot.awaits_analysis and not self._adjuster.is_busy:
            self._adjuster.stream(lambda: apply_settings(self.store), self._advance)
        if self.snapshot.folders != before.folders or not self._look_due.isActive():
            self._look()

    def _fail(self, message: str) -> None:
        if message != self._last_failure:
            self._last_failure = message
            self.failed.emit(message)
