"""The sound that waits for the audio device. One thread adds to it while the device's drains it."""

import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from core.playback.messages import SAMPLE_RATE, Chunk, Ended, Moment, More, Report

_FADE = np.linspace(1, 0, SAMPLE_RATE // 40)[:, None]
_CHUNKS_AHEAD = 2


class AudioBuffer:
    def __init__(
        self, ask: Callable[[More], None], report: Callable[[Report], None], delay_seconds: float
    ) -> None:
        """`delay_seconds` is how long the device takes to sound what it is given."""
        self.take = 0
        self._frames_given = 0
        self._ask, self._report, self._delay_seconds = ask, report, delay_seconds
        self._lock = threading.Lock()
        self._waiting: NDArray[np.int16] = np.zeros((0, 2), np.int16)
        self._events: deque[tuple[int, Moment | Ended]] = deque()
        self._wanted_frames = 0
        self._may_ask = False
        self._is_playing = False

    @property
    def is_busy(self) -> bool:
        return self._is_playing or len(self._waiting) > 0

    def add(self, take: int, chunk: Chunk) -> None:
        self.hush(take)
        with self._lock:
            start = self._frames_given + len(self._waiting)
            self._events += [(start + frame, moment) for frame, moment in chunk.moments]
            if chunk.is_last:
                self._events.append((start + len(chunk.samples), Ended()))
            self._waiting = np.concatenate([self._waiting, chunk.samples])
            self._wanted_frames = max(self._wanted_frames, _CHUNKS_AHEAD * len(chunk.samples))
            self._is_playing, self._may_ask = True, not chunk.is_last
            self._top_up()

    def hush(self, take: int) -> None:
        """Fade out any take before this one."""
        with self._lock:
            if take > self.take:
                last = self._waiting[: len(_FADE)]
                self._waiting = (last * _FADE[: len(last)]).astype(np.int16)
                self._events.clear()
                self.take, self._wanted_frames = take, 0
                self._is_playing = self._may_ask = False

    def drain(self, frames: int) -> bytes:
        """The next frames; fewer when there are no more."""
        with self._lock:
            samples, self._waiting = self._waiting[:frames], self._waiting[frames:]
            first, heard = self._frames_given, time.monotonic() + self._delay_seconds
            self._frames_given += frames
            while self._events and self._events[0][0] < self._frames_given:
                frame, event = self._events.popleft()
                self._is_playing = not isinstance(event, Ended)
                self._report(Report(self.take, event, heard + (frame - first) / SAMPLE_RATE))
            self._top_up()
        return samples.tobytes()

    def _top_up(self) -> None:
        if self._may_ask and len(self._waiting) < self._wanted_frames:
            self._may_ask = False
            self._ask(More(self.take))
