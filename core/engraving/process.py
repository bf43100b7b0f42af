"""Runs the engraver in a process of its own.

Verovio holds the GIL while it works, and on some files aborts or never returns. A process serves
one request, so cancelling is killing it, and no memory outlives the request.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.engraving.system import EngravingRequest, PageDisagrees, Style, System
from core.readers import suffixes
from core.support.errors import HardbarsError
from core.support.job import Job, JobDied, JobFault

PATIENCE_SECONDS = 45.0  # for one system; the largest kern files take a tenth of this to load

_NAMED_LINES = 4
_UNAFFECTED = "The analysis is not affected."
_FALLBACK = {Style.WRITTEN: Style.GRAND_STAFF, Style.GRAND_STAFF: Style.PIANO_ROLL}


class Engraving:
    """Starts work at once. One thread iterates over the systems; any thread may cancel."""

    def __init__(
        self, request: EngravingRequest, patience_seconds: float = PATIENCE_SECONDS
    ) -> None:
        self.request = request  # its style becomes plainer if the one asked for cannot be drawn
        self.disagreed = False  # whether that was for a wrong page, and not for a crash
        self._asked = request.style
        self._redrawn: list[str] = []
        self._patience_seconds = patience_seconds
        self._lock = threading.Lock()
        self._cancelled = False
        self._start()

    def __iter__(self) -> Iterator[System]:
        """If the engraver dies, the systems start again from the first, drawn in another way."""
        while True:
            was_drawing = False
            self._redrawn = []
            try:
                for system in self._job.answers():
                    was_drawing = not system.is_draft
                    self._redrawn += filter(None, [system.redrawn_bars])
                    yield system
                return
            except (JobDied, JobFault):
                was_drawing |= bool(self.request.excerpts)  # which may have but one system
                failure = HardbarsError(f"{self.request.source.path.name} could not be drawn.")
            except PageDisagrees as error:
                failure, was_drawing, self.disagreed = error, False, True
            except HardbarsError as error:
                failure = error
            finally:
                self._job.kill()
            with self._lock:
                if self._cancelled:
                    return
                if was_drawing and not self.request.other_breaks:
                    # Verovio's crashes in mid-score come from where a system happens to break.
                    self.request = replace(self.request, other_breaks=True)
                elif plainer := _FALLBACK.get(self.request.style):
                    self.request = replace(self.request, style=plainer, other_breaks=False)
                else:
                    raise failure
                self._start()

    @property
    def notice(self) -> str:
        """Once all is drawn: what the user should be told about how, or nothing."""
        name, style = self.request.source.path.name, self.request.style
        if style is self._asked:
            return redrawn_notice(name, self._redrawn)
        cause = (
            f"Drawn as written, {name} would show wrong notes"
            if self.disagreed
            else f"The engraver could not draw {name} as written"
        )
        return f"{cause}, so it is shown as a {style.value.lower()}. {_UNAFFECTED}"

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            self._job.kill()

    def _start(self) -> None:
        # Verovio's kern importer prints its remarks whatever the log level.
        self._job = Job(_engrave_or_recall, patience_seconds=self._patience_seconds, quiet=True)
        self._job.ask(self.request)


def redrawn_notice(file_name: str, lines: Sequence[str]) -> str:
    """For the user, given each `System.redrawn_bars` that there is. Empty if there are none."""
    if not lines:
        return ""
    bars = ", ".join(lines[:_NAMED_LINES]) + " and others" * (len(lines) > _NAMED_LINES)
    return (
        f"Drawn as written, {file_name} would show wrong notes, so Hardbars has redrawn "
        f"{'bar' if bars.isalnum() else 'bars'} {bars} without slurs or dynamics. {_UNAFFECTED}"
    )


def can_start_early(request: EngravingRequest) -> bool:
    """Before the source has been read. One that needs converting waits, and is converted once."""
    source = request.source
    return source.path.suffix.lower() not in suffixes.CONVERTED and not source.is_pages


def start_early(request: EngravingRequest) -> Engraving | None:
    return Engraving(request) if can_start_early(request) else None


def _engrave_or_recall(request: EngravingRequest) -> Iterator[System]:
    """A score that is being opened may have been opened before."""
    if not request.draft:
        return _engrave(request)
    from core.support.recent import recent_stream

    key = repr(vars(request) | {"source": request.source.content_key})
    return recent_stream("engravings", key, lambda: _engrave(request))


def _engrave(request: EngravingRequest) -> Iterator[System]:
    from core.engraving.engraver import engrave  # only the engraver's process loads Verovio

    return engrave(request)
