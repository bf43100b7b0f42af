import time

import numpy as np
import pytest

from core.playback.audio_buffer import AudioBuffer
from core.playback.messages import Chunk, Ended, Moment, More

MOMENT = Moment(0.0, frozenset(), 0, 1.0)


@pytest.fixture
def sent():
    return []


@pytest.fixture
def buffer(sent):
    return AudioBuffer(sent.append, sent.append, delay_seconds=0.05)


def steady(frames, value=10_000):
    return np.full((frames, 2), value, np.int16)


def drained(buffer, frames):
    return np.frombuffer(buffer.drain(frames), np.int16)[::2]


def test_chunks_join_and_more_are_asked_for_in_good_time(buffer, sent):
    buffer.add(1, Chunk(steady(1000, 1)))
    buffer.add(1, Chunk(steady(1000, 2)))
    assert sent == [More(1)]
    assert drained(buffer, 1500).tolist() == [1] * 1000 + [2] * 500
    assert sent == [More(1), More(1)]


def test_stopping_fades_out(buffer):
    buffer.add(1, Chunk(steady(9600)))
    buffer.hush(2)
    samples = drained(buffer, 9600)
    assert (samples[0], samples[-1]) == (10_000, 0)
    assert abs(np.diff(samples)).max() < 10
    assert not buffer.is_busy


def test_events_are_due_when_they_will_be_heard(buffer, sent):
    buffer.add(1, Chunk(steady(9600), ((4800, MOMENT),), is_last=True))
    buffer.drain(4800)
    assert sent == []
    given = time.monotonic()
    buffer.drain(9600)
    moment, end = sent
    assert (moment.event, end.event) == (MOMENT, Ended())
    assert moment.due >= given + 0.05
    assert end.due - moment.due == pytest.approx(0.1)
