"""Engraves whole jobs, for printouts."""

import threading

from core.engraving.process import Engraving
from core.engraving.system import Job, System
from core.errors import HardbarsError


class Press:
    """Remembers its last job, so that a preview can be made up again without engraving."""

    def __init__(self, started: Engraving | None = None) -> None:
        self._engraving = started
        self._done: dict[Job, list[System]] = {}
        self._closed = False
        self._lock = threading.Lock()

    def systems(self, job: Job) -> list[System]:
        if job not in self._done:
            drawn: list[System] = []
            for system in self._start(job):
                if (system.excerpt, system.index) == (0, 0):
                    drawn.clear()  # the engraver may have begun again in a plainer style
                drawn.append(system)
            self._engraving = None
            self._check_open()
            self._done = {job: drawn}
        return self._done[job]

    def close(self) -> None:
        """From any thread: stops the work in hand, which then raises."""
        with self._lock:
            self._closed = True
            if engraving := self._engraving:
                engraving.cancel()

    def _start(self, job: Job) -> Engraving:
        with self._lock:
            self._check_open()
            if self._engraving is None or self._engraving.job != job:
                if self._engraving:
                    self._engraving.cancel()
                self._engraving = Engraving(job)
            return self._engraving

    def _check_open(self) -> None:
        if self._closed:
            raise HardbarsError("The export was cancelled.")
