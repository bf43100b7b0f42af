import argparse
import wave

import mido
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from core.cli import render
from core.readers.read import read_score
from core.support.errors import HardbarsError
from core.support.folders import package_folder
from tests.core.playback.scores import kern, onsets, pitch_at

LINES = "4r | 4g'; =1; 2.C' | 2.c'; =2; 2.D' | 2.d'; =3; 2.E' | 2.e'"


@pytest.fixture
def run(tmp_path):
    (score := tmp_path / "waltz.krn").write_text(kern(LINES, metre="3/4"))

    def command(name, *words, file=score):
        parser = argparse.ArgumentParser()
        render.add_arguments(parser)
        assert render.run(parser.parse_args([str(file), "-o", str(tmp_path / name), *words])) == 0
        return tmp_path / name

    return command


def struck(path):
    now, notes = 0.0, []
    for message in mido.MidiFile(path):
        now += message.time
        if message.type == "note_on":
            notes.append((round(now, 3), message.note))
    return notes


def test_wav(run):
    path = run("out.WAV", "--bars", "2-3", "--tempo", "0.5", "--hand", "right")
    with wave.open(str(path)) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)
    assert onsets(sound) == approx([0, 3], abs=0.011)
    assert [pitch_at(sound, 0), pitch_at(sound, 3)] == [62, 64]


def test_midi(run):
    path = run("out.mid", "--bars", "2-", "--tempo", "0.5", "--hand", "left", "--count-in")
    assert struck(path) == [(0, 76), (1, 77), (2, 77), (3, 50), (6, 52)]


def test_a_tempo_for_a_score_that_has_the_wrong_one(run):
    assert struck(run("out.mid", "--qpm", "60", "--hand", "left"))[:2] == [(1, 48), (4, 50)]


def test_midi_keeps_bars_and_hands(run):
    score = read_score(run("out.mid"))
    assert score.bars.start_quarter.tolist() == [0, 1, 4, 7]
    assert score.played.pitch_midi[score.played.hand == 1].tolist() == [48, 50, 52]


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("out.mp3", "", "must end in .wav or .mid"),
        ("out.wav", "--bars 3-1", "no bar “1” after bar 3"),
        ("out.wav", "--bars 9", "no bar “9”"),
        ("nowhere/out.wav", "", "Cannot write"),
    ],
)
def test_refusals(run, tmp_path, name, words, message):
    with pytest.raises(HardbarsError, match=message):
        run(name, *words.split())
    assert [path.name for path in tmp_path.iterdir()] == ["waltz.krn"]


def test_the_score_is_never_written_over(run):
    before = (path := run("score.mid")).read_bytes()
    with pytest.raises(HardbarsError, match="the score itself"):
        run("score.mid", "--hand", "left", file=path)
    assert path.read_bytes() == before


def with_wild_zone(font):
    """The synthesiser panics on this one."""
    second_zone = font.rindex(b"pbag") + 12
    return font[:second_zone] + b"\xff\x7f" + font[second_zone + 2 :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda font: b"", "not an .sf2"),
        (lambda font: font[:5000], "damaged"),
        (with_wild_zone, "damaged"),
    ],
)
def test_a_bad_soundfont_spares_the_earlier_file(run, tmp_path, damage, message):
    font = (package_folder("pretty_midi") / "TimGM6mb.sf2").read_bytes()
    (bad := tmp_path / "bad.sf2").write_bytes(damage(font))
    (tmp_path / "out.wav").write_text("earlier")
    with pytest.raises(HardbarsError, match=f"bad.sf2.*{message}"):
        run("out.wav", "--soundfont", str(bad), "--force")
    assert (tmp_path / "out.wav").read_text() == "earlier"
