"""What the window, the renderer's process and the speaker's process tell one another.

Each press of Play starts a new take. Whatever belongs to an earlier take is dropped.
"""

import queue
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.queues import Queue
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.model.score import Hand, Score
from core.playback.request import Excerpt, Options

SAMPLE_RATE = 48_000  # the synthesiser has no other
IDLE_SECONDS = 0.25


@dataclass(frozen=True)
class Moment:
    """What can be seen of the playing."""

    quarter: float  # in the written score
    keys: frozenset[tuple[int, Hand]]  # that are down, by MIDI pitch
    lap: int  # how often the loop has been played through
    tempo: float


@dataclass(frozen=True, eq=False)
class Chunk:
    samples: NDArray[np.int16]  # frames x 2 channels
    moments: tuple[tuple[int, Moment], ...] = ()  # each with the frame at which it begins
    is_last: bool = False


@dataclass(frozen=True)
class Load:
    soundfont: Path | None


@dataclass(frozen=True)
class Play:
    take: int
    score: Score
    excerpt: Excerpt
    options: Options
    soundfont: Path | None


@dataclass(frozen=True)
class More:
    take: int


@dataclass(frozen=True)
class Delivery:
    take: int
    chunk: Chunk


@dataclass(frozen=True)
class Hush:
    take: int


@dataclass(frozen=True)
class Ended:
    problem: str = ""  # a sentence for the user, if the music did not reach its end


@dataclass(frozen=True)
class Report:
    take: int
    event: Moment | Ended
    due: float = 0.0  # when it will be heard, by `time.monotonic`, which processes share


def received(inbox: "Queue[object]", *outboxes: "Queue[object]") -> Iterator[object]:
    """A helper process's messages, and None when it is idle."""
    for outbox in outboxes:
        outbox.cancel_join_thread()
    while True:
        try:
            yield inbox.get(timeout=IDLE_SECONDS)
        except queue.Empty:
            yield None
