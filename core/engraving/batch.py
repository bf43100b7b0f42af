"""Engraves a request from start to end, for printouts."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait

from core.engraving.printed_pages import start_engraving
from core.engraving.process import Engraving
from core.engraving.system import EngravingRequest, System
from core.support.cancellation import POLL_SECONDS, check_cancelled
from core.support.errors import HardbarsError


class BatchEngraver:
    """Remembers its last request, so that a preview can be made up again without engraving."""

    def __init__(self) -> None:
        self._request: EngravingRequest | None = None
        self._engraving: Engraving | None = None
        self._drawn: Future[list[System]] = Future()
        self._collector = ThreadPoolExecutor(max_workers=1)
        self._closed = False
        self._lock = threading.Lock()

    def start(self, request: EngravingRequest) -> None:
        """Have the engraver work while the caller does something else."""
        with self._lock:
            self._check_open()
            if request != self._request:
                self._cancel()
                self._request, self._engraving = request, start_engraving(request)
                self._drawn = self._collector.submit(_collect, self._engraving)

    def systems(self, request: EngravingRequest) -> list[System]:
        self.start(request)
        while not wait([self._drawn], POLL_SECONDS).done:
            check_cancelled()
        drawn = self._drawn.result()
        self._check_open()
        return drawn

    @property
    def notice(self) -> str:
        """What the user should be told about how the last request was drawn, or nothing."""
        return self._engraving.notice if self._engraving else ""

    def close(self) -> None:
        """From any thread: stops the work in hand, which then raises."""
        with self._lock:
            self._closed = True
            self._cancel()
        self._collector.shutdown()

    def _cancel(self) -> None:
        if self._engraving:
            self._engraving.cancel()

    def _check_open(self) -> None:
        if self._closed:
            raise HardbarsError("The export was cancelled.")


def _collect(engraving: Engraving) -> list[System]:
    drawn: list[System] = []
    for system in engraving:
        if (system.excerpt, system.index) == (0, 0):
            drawn.clear()  # the engraver may have begun again, in another way
        drawn.append(system)
    return drawn
