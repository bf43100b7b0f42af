"""These listen to the samples themselves."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from core.model.score import Hand
from core.playback.messages import SAMPLE_RATE
from core.playback.performance import perform
from core.playback.piano import Piano
from core.playback.request import Excerpt, Options
from core.playback.sequencer import Sequencer
from tests.core.playback.scores import onsets, pitch_at, score_of

TUNE = "=1; 4r | 4c'; 4G' | 4r; 4r | 4e'; 4r | 4aa'"


@pytest.fixture(scope="module")
def piano():
    return Piano()


@pytest.fixture
def start(piano):
    def sequencer(lines, chunk_seconds=0.2, **options):
        performance = perform(score_of(lines), Excerpt())
        return Sequencer(performance, Options(**options), piano, chunk_seconds)

    return sequencer


def hear(sequencer, seconds=60):
    chunks = [sequencer.next_chunk()]
    while not chunks[-1].is_last and sum(len(c.samples) for c in chunks) < seconds * SAMPLE_RATE:
        chunks.append(sequencer.next_chunk())
    return np.concatenate([chunk.samples for chunk in chunks])[: round(seconds * SAMPLE_RATE)]


@pytest.mark.parametrize(
    ("options", "times", "pitches"),
    [
        ({}, [0, 0.5, 1, 1.5], [60, 55, 64, 81]),
        ({"tempo": 0.4}, [0, 1.25, 2.5, 3.75], [60, 55, 64, 81]),
        ({"hand": Hand.LEFT}, [0.5], [55]),
        ({"hand": Hand.RIGHT}, [0, 1, 1.5], [60, 64, 81]),
    ],
)
def test_pitches_and_onsets(start, options, times, pitches):
    sound = hear(start(TUNE, **options))
    assert onsets(sound) == approx(times, abs=0.011)
    assert [pitch_at(sound, time) for time in times] == pitches
    assert not sound[-1].any()


def test_dynamics_are_heard(start):
    sound = abs(hear(start("2r | 2c' | pp; 2r | 2c' | ff")))
    assert sound[SAMPLE_RATE:].max() > 4 * sound[:SAMPLE_RATE].max()


def test_the_loudest_chords_do_not_clip(start):
    sound = hear(start("1CC 1GG 1C 1E 1G | 1c 1e 1g 1b- 1cc | fff"))
    assert 10_000 < abs(sound.astype(int)).max() < 32_000


def test_count_in_is_for_the_first_time_round_only(start):
    sound = hear(start("4r | 4c'; 2.r | 2.r", count_in=True, loop=True), 5)
    assert onsets(sound) == approx([0, 0.5, 1, 1.5, 2, 4], abs=0.011)
    assert pitch_at(sound, 2) == pitch_at(sound, 4) == 60


def test_metronome(start):
    sound = hear(start(TUNE, metronome=True, hand=Hand.NONE, tempo=0.5))
    assert onsets(sound) == approx([0, 1, 2, 3], abs=0.006)


def test_a_loop_sounds_like_the_music_written_out_and_rendered_whole(start):
    bar = "2C | 4c; . | 4e; 2G | 4g; . | 4cc"
    looped = hear(start(bar, loop=True), 6).astype(float)
    whole = hear(start(f"{bar}; =2; {bar}; =3; {bar}", chunk_seconds=60), 6)
    # The synthesiser starts notes on a grid of 64 frames, so the waves may differ in phase.
    loudness = [sound.reshape(120, -1).std(axis=1) for sound in (looped, whole)]
    assert loudness[0] == approx(loudness[1], rel=0.25)
    for seam in range(SAMPLE_RATE // 5, len(whole), SAMPLE_RATE // 5):
        steps = abs(np.diff(looped[seam - 400 : seam + 2, 0], 2))
        assert steps[-3:].max() <= 1.5 * steps[:-3].max() + 10


def test_the_trainer_speeds_up_as_far_as_the_written_tempo(start):
    sound = hear(start("8r | 8c'; 2..r | 2..r", tempo=0.88, loop=True, trainer=True), 11)
    assert np.diff(onsets(sound)) == approx(2 / np.array([0.88, 0.93, 0.98, 1, 1]), abs=0.011)


def test_the_tempo_changes_without_losing_the_place(start):
    sequencer = start(TUNE)
    before = hear(sequencer, 0.8)
    sequencer.options = replace(sequencer.options, tempo=0.5)
    sound = np.concatenate([before, hear(sequencer)])
    assert onsets(sound) == approx([0, 0.5, 1.2, 2.2], abs=0.011)


def test_moments_tell_the_keys_that_are_down(start):
    moments = start("1C | 2c; . | 2r", chunk_seconds=2).next_chunk().moments
    assert [(frame, moment.keys) for frame, moment in moments] == [
        (0, {(48, Hand.LEFT), (60, Hand.RIGHT)}),
        (SAMPLE_RATE, {(48, Hand.LEFT)}),
    ]


def test_the_font_cut_to_its_piano_is_small_and_sounds_the_same(piano, monkeypatch):
    monkeypatch.setattr("core.playback.piano.first_preset", lambda font: font)
    whole = Piano()
    keys = perform(score_of("1CCC 1C 1G | 1e 1cc 1cccc"), Excerpt()).keystrokes
    assert piano.size_bytes < whole.size_bytes / 5
    assert abs(piano.play(keys) - whole.play(keys)).max() < 1e-3
