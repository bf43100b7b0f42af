"""Engraves whole requests for printouts, on two cores.

Verovio draws in its own process while a thread here proofreads each system as it arrives. If that
fails in any way, the request goes to an `Engraving`, which has other ways to draw it.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.engraving.process import Engraving, can_start_early, redrawn_notice
from core.engraving.remote import RemoteTypesetter
from core.engraving.system import EngravingRequest, System
from core.support.cancellation import POLL_SECONDS, Cancelled, check_cancelled
from core.support.errors import HardbarsError
from core.support.job import JobDied, JobFault

if TYPE_CHECKING:
    from core.model.score import Score

OnDrawn = Callable[[System], object]


@dataclass(frozen=True)
class Engraved:
    systems: list[System]
    notice: str  # what the user should be told about how they were drawn, or nothing


class BatchEngraver:
    """Takes requests in turn, from one thread at a time. `on_drawn` is shown systems as they come.

    It remembers what it drew before it last rested, so a preview can be made up again at once.
    """

    def __init__(self, on_drawn: OnDrawn = lambda _: None) -> None:
        self._on_drawn = on_drawn
        self._asked: dict[EngravingRequest, Future[Engraved]] = {}
        self._remembered: dict[EngravingRequest, Future[Engraved]] = {}
        self._shift = _Shift()
        self._is_closed = False
        self._lock = threading.Lock()

    def prepare(self, request: EngravingRequest) -> None:
        """Have the file read and mended, before the bars or the fingers are known."""
        with self._lock:
            if can_start_early(request) and request.is_files_own and not self._asked:
                self._shift.typesetter().open(request.source)

    def start(self, request: EngravingRequest, score: Score | None = None) -> Future[Engraved]:
        """Have it drawn while the caller does something else. `score` spares reading it again."""
        with self._lock:
            self._check_open()
            if request not in self._asked:
                self._asked[request] = self._remembered.get(request) or self._shift.thread.submit(
                    self._shift.engrave, request, score, self._on_drawn
                )
            return self._asked[request]

    def engrave(self, request: EngravingRequest, score: Score | None = None) -> Engraved:
        drawn = self.start(request, score)
        try:
            while not wait([drawn], POLL_SECONDS).done:
                check_cancelled()
        except Cancelled:
            self._remembered |= self._asked
            self._stop(self._remembered)
            raise
        self._check_open()
        return drawn.result()

    def rest(self) -> None:
        """End the process, and forget what has not been asked for since the last rest."""
        self._stop(self._asked)

    def close(self) -> None:
        """From any thread: stops the work in hand, which then raises."""
        self._is_closed = True
        self._stop({})

    def _stop(self, kept: dict[EngravingRequest, Future[Engraved]]) -> None:
        with self._lock:
            finished = (item for item in kept.items() if item[1].done())
            self._remembered = {request: each for request, each in finished if not each.exception()}
            shift, self._shift, self._asked = self._shift, _Shift(), {}
        shift.stop()

    def _check_open(self) -> None:
        if self._is_closed:
            raise HardbarsError("The export was cancelled.")


class _Shift:
    """The thread and the processes of a BatchEngraver, from one rest to the next."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(max_workers=1)
        self._typesetter: RemoteTypesetter | None = None
        self._engraving: Engraving | None = None
        self._is_over = False
        self._lock = threading.Lock()

    def typesetter(self) -> RemoteTypesetter:
        with self._lock:
            self._check_going()
            self._typesetter = self._typesetter or RemoteTypesetter()
            return self._typesetter

    def engrave(
        self, request: EngravingRequest, score: Score | None, on_drawn: OnDrawn
    ) -> Engraved:
        if not request.source.is_pages and request.is_files_own:
            with suppress(JobDied, JobFault, HardbarsError):
                return self._proofread_here(request, score, on_drawn)
            self._kill()
        return self._engraved_whole(request, on_drawn)

    def stop(self) -> None:
        self._is_over = True
        self._kill()
        self.thread.shutdown()

    def _proofread_here(
        self, request: EngravingRequest, score: Score | None, on_drawn: OnDrawn
    ) -> Engraved:
        typesetter = self.typesetter()
        typesetter.lay_out(request)
        from core.engraving.proofreader import proofread
        from core.readers.read import read_source

        score = score or read_source(request.source, request.overrides)
        systems = list(proofread(typesetter, request, score, on_drawn))
        redrawn = [system.redrawn_bars for system in systems if system.redrawn_bars]
        return Engraved(systems, redrawn_notice(request.source.path.name, redrawn))

    def _engraved_whole(self, request: EngravingRequest, on_drawn: OnDrawn) -> Engraved:
        from core.engraving.printed_pages import start_engraving

        with self._lock:
            self._check_going()
            engraving = self._engraving = start_engraving(request)
        systems: list[System] = []
        for system in engraving:
            if (system.excerpt, system.index) == (0, 0):
                systems.clear()  # the engraver may have begun again, in another way
            systems.append(system)
            on_drawn(system)
        return Engraved(systems, engraving.notice)

    def _kill(self) -> None:
        with self._lock:
            if self._typesetter:
                self._typesetter.kill()
            if self._engraving:
                self._engraving.cancel()
            self._typesetter = self._engraving = None

    def _check_going(self) -> None:
        if self._is_over:
            raise Cancelled
