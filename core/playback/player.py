"""Live playback, run from the window. No call waits for the sound.

The synthesiser holds the GIL while it works, and so does the window while it paints, but the
audio device must be fed on time. So each of the two jobs has a process of its own.
"""

import multiprocessing
import queue
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.model.score import Score
from core.playback.messages import Ended, Hush, Load, Moment, Play, Report
from core.playback.request import Excerpt, Options
from core.support.job import Job

CRASHED = "Playback stopped unexpectedly. If you chose a SoundFont, try another."


class AudioPlayer:
    def __init__(self, silent: bool = False) -> None:
        """A `silent` player runs in real time on a device that makes no sound."""
        self._silent = silent
        self._lock = threading.Lock()
        self._helpers: _Helpers | None = None
        self._take = 0
        self._coming: deque[Report] = deque()

    def warm_up(self, soundfont: Path | None) -> None:
        """Get ready, so that the first note comes at once. Any thread may call this."""
        self._started().renderer.put(Load(soundfont))

    def play(self, score: Score, excerpt: Excerpt, options: Options, font: Path | None) -> None:
        self.stop()
        self._started().renderer.put(Play(self._take, score, excerpt, options, font))

    def adjust(self, options: Options) -> None:
        if self._helpers:
            self._helpers.renderer.put(options)

    def stop(self) -> None:
        self._take += 1
        self._coming.clear()
        if self._helpers:
            self._helpers.speaker.put(Hush(self._take))

    def events(self) -> Iterator[Moment | Ended]:
        """What has been heard of the present take since the last call."""
        if (helpers := self._helpers) is None:
            return
        if not helpers.are_alive():
            self.close()
            yield Ended(CRASHED)
            return
        with suppress(queue.Empty):
            while isinstance(report := helpers.window.get_nowait(), Report):
                if report.take == self._take:
                    self._coming.append(report)
        while self._coming and self._coming[0].due <= time.monotonic():
            yield self._coming.popleft().event

    def close(self) -> None:
        with self._lock:
            if self._helpers:
                self._helpers.close()
            self._helpers = None

    def _started(self) -> "_Helpers":
        if self._helpers and not self._helpers.are_alive():
            self.close()
        with self._lock:
            self._helpers = self._helpers or _Helpers(self._silent)
            return self._helpers


class _Helpers:
    """The two processes, and the inbox of each party."""

    def __init__(self, silent: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self.renderer, self.speaker, self.window = (context.Queue() for _ in range(3))
        self._jobs = (
            Job(_render, self.renderer, self.speaker, self.window),
            # ALSA prints a page of complaints for every card that it does not find.
            Job(_speak, self.speaker, self.renderer, self.window, silent, quiet=True),
        )
        for job in self._jobs:
            job.ask()

    def are_alive(self) -> bool:
        """Neither job has anything to answer until it has failed."""
        return all(job.is_alive and not job.pipe.poll() for job in self._jobs)

    def close(self) -> None:
        for job in self._jobs:
            job.kill()
        for inbox in (self.renderer, self.speaker, self.window):
            inbox.cancel_join_thread()
            inbox.close()


# These import their modules late, so that the window itself never loads an audio library.


def _render(*queues: Any) -> None:
    from core.playback import renderer

    renderer.serve(*queues)


def _speak(*arguments: Any) -> None:
    from core.playback import speaker

    speaker.serve(*arguments)
