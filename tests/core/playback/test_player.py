"""The real helper processes, on the audio library's silent device."""

import multiprocessing
import time
from contextlib import closing

import miniaudio
import pytest

from core.playback.messages import Ended
from core.playback.player import CRASHED, AudioPlayer
from core.playback.request import Excerpt, Options
from core.playback.speaker import NO_DEVICE
from tests.core.playback.scores import score_of

SCORE = score_of("4C | 4c; 4D | 4d", metre="2/4", qpm=300)


@pytest.fixture(scope="module")
def player():
    with closing(AudioPlayer(silent=True)) as player:
        yield player


def listen(player, until=lambda event: isinstance(event, Ended)):
    events, deadline = [], time.monotonic() + 30
    while not any(map(until, events)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
        events += player.events()
    return events


def test_a_new_take_replaces_the_last_and_plays_to_its_end(player):
    player.play(score_of("1E | 1e"), Excerpt(), Options(loop=True), None)
    listen(player, until=bool)
    player.play(SCORE, Excerpt(), Options(), None)
    *moments, end = listen(player)
    assert [sorted(pitch for pitch, _ in m.keys) for m in moments] == [[48, 60], [50, 62], []]
    assert end == Ended()


def test_a_loop_ends_once_it_is_switched_off(player):
    player.play(SCORE, Excerpt(), Options(loop=True), None)
    listen(player, until=lambda moment: moment.lap == 1)
    player.adjust(Options())
    assert listen(player)[-1] == Ended()


def test_a_soundfont_that_has_gone_is_named(player, tmp_path):
    player.play(SCORE, Excerpt(), Options(), tmp_path / "gone.sf2")
    assert "gone.sf2" in listen(player)[0].problem


def test_playback_recovers_from_the_death_of_a_helper():
    others = set(multiprocessing.active_children())
    with closing(AudioPlayer(silent=True)) as player:
        player.play(SCORE, Excerpt(), Options(loop=True), None)
        (set(multiprocessing.active_children()) - others).pop().kill()
        assert listen(player)[-1] == Ended(CRASHED)
        player.play(SCORE, Excerpt(), Options(), None)
        assert listen(player)[-1] == Ended()
    assert set(multiprocessing.active_children()) == others


def test_without_a_device_every_try_says_so():
    try:
        with miniaudio.PlaybackDevice() as device:
            if device.backend != "Null":
                pytest.skip("this computer has an audio device")
    except miniaudio.MiniaudioError:
        pass
    with closing(AudioPlayer()) as player:
        for _ in range(2):
            player.play(SCORE, Excerpt(), Options(), None)
            assert listen(player) == [Ended(NO_DEVICE)]
