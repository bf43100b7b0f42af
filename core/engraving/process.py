"""Runs the engraver in a process of its own.

Verovio holds the GIL while it works, and on some files aborts or never returns. A process serves
one request, so cancelling is killing it, and no memory outlives the request.
"""

import faulthandler
import multiprocessing
import os
import threading
from collections.abc import Iterator
from dataclasses import replace
from multiprocessing.connection import Connection

from core.engraving.system import EngravingRequest, Style, System
from core.readers import suffixes
from core.support.errors import HardbarsError

PATIENCE_SECONDS = 45.0  # for one system; the largest kern files take a tenth of this to load


class Engraving:
    """Starts work at once. One thread iterates over the systems; any thread may cancel."""

    def __init__(
        self, request: EngravingRequest, patience_seconds: float = PATIENCE_SECONDS
    ) -> None:
        self.request = request
        self._patience_seconds = patience_seconds
        self._lock = threading.Lock()
        self._cancelled = False
        self._start()

    def __iter__(self) -> Iterator[System]:
        """If the engraver dies, the systems start again from the first, drawn in another way."""
        while True:
            was_drawing = False
            with self._pipe:
                try:
                    while isinstance(message := self._pipe.recv(), System):
                        was_drawing = not message.is_draft
                        yield message
                except (EOFError, OSError):
                    message = HardbarsError(f"{self.request.path.name} could not be drawn.")
                finally:
                    self._stop()
            with self._lock:
                if message is None or self._cancelled:
                    return
                plainer = list(Style)[list(Style).index(self.request.style) + 1 :]
                if was_drawing and not self.request.larger:
                    # Verovio's crashes in mid-score come from where a system happens to break.
                    self.request = replace(self.request, larger=True)
                elif plainer:
                    self.request = replace(self.request, style=plainer[0], larger=False)
                else:
                    raise message
                self._start()

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
        self._stop()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe(duplex=False)
        arguments = (self.request, theirs, self._patience_seconds)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        with theirs:
            self._process.start()

    def _stop(self) -> None:
        with self._lock:
            self._process.kill()
            self._process.join()


def can_start_early(request: EngravingRequest) -> bool:
    """Before the file has been read. A conversion belongs in the reader, which is never killed."""
    return request.path.suffix.lower() not in suffixes.CONVERTED


def start_early(request: EngravingRequest) -> Engraving | None:
    return Engraving(request) if can_start_early(request) else None


def _serve(request: EngravingRequest, pipe: Connection, patience_seconds: float) -> None:
    """Send each system and then None, or else the error."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        # Verovio's kern importer prints its remarks whatever the log level.
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
        # This watchdog needs no GIL, and also ends a hung engraver whose parent was killed.
        faulthandler.dump_traceback_later(patience_seconds, exit=True, file=nowhere)
        from core.engraving.engraver import engrave

        try:
            for system in engrave(request):
                pipe.send(system)
                faulthandler.dump_traceback_later(patience_seconds, exit=True, file=nowhere)
            pipe.send(None)
        except HardbarsError as error:
            pipe.send(error)
