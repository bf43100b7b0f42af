import numpy as np
import pytest

from core.playback.deck import Deck
from core.playback.messages import Chunk, Ended, Moment, More, Report

MOMENT = Moment(0.0, frozenset(), 0, 1.0)


@pytest.fixture
def sent():
    return []


@pytest.fixture
def deck(sent):
    return Deck(sent.append, sent.append, delay_frames=100)


def steady(frames, value=10_000):
    return np.full((frames, 2), value, np.int16)


def drained(deck, frames):
    return np.frombuffer(deck.drain(frames), np.int16)[::2]


def test_chunks_join_and_more_are_asked_for_in_good_time(deck, sent):
    deck.add(1, Chunk(steady(1000, 1)))
    deck.add(1, Chunk(steady(1000, 2)))
    assert sent == [More(1)]
    assert drained(deck, 1500).tolist() == [1] * 1000 + [2] * 500
    assert sent == [More(1), More(1)]


def test_stopping_fades_out(deck):
    deck.add(1, Chunk(steady(9600)))
    deck.hush(2)
    samples = drained(deck, 9600)
    assert (samples[0], samples[-1]) == (10_000, 0)
    assert abs(np.diff(samples)).max() < 10
    assert not deck.is_busy


def test_events_are_reported_when_they_are_heard(deck, sent):
    deck.add(1, Chunk(steady(1000), ((500, MOMENT),), is_last=True))
    deck.drain(600)
    assert sent == []
    deck.drain(1)
    assert sent == [Report(1, MOMENT)]
    deck.drain(500)
    assert sent[1:] == [Report(1, Ended())]
