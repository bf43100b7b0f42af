import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.cli.report import as_json
from core.difficulty.analysis import analyse
from core.model.score import Hand, NoteFlag
from core.readers.read import read_score
from core.technique.figures import FIGURES, find_figures
from tests.core.difficulty.music import piece
from tests.core.technique.tunes import times, tune
from tests.support import CASES

EXPECTED = json.loads((CASES / "figures" / "expected.json").read_text(encoding="utf-8"))


def described(score):
    return {(found.name, found.description) for found in find_figures(score).found}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_case_has_its_figures_in_both_bars_of_the_json(name):
    bars = as_json(analyse(read_score(CASES / "figures" / name)), name)["bars"]
    assert len(bars) == 2
    for bar in bars:
        for hand in ("right", "left"):
            assert set(EXPECTED[name].get(hand, ())) <= set(bar[hand]["figures"])
            assert not set(EXPECTED[name]["never"]) & set(bar[hand]["figures"])


@pytest.mark.parametrize(
    ("right", "name", "description"),
    [
        ("A3 C4 E4 A4 C5 E5 A5 -", "arpeggio", "a two-octave A minor arpeggio"),
        ("G3 B3 D4 F4 G4 B4 - -", "arpeggio", "a dominant seventh arpeggio"),
        ("F4 G4 A4 Bb4 C5 D5 E5 F5", "scale", "a one-octave F major scale"),
        ("A5 G#5 F5 E5 D5 C5 B4 A4", "scale", "a one-octave A harmonic minor scale"),
        ("E4 F4 G4 A4 B4 C5 D5 -", "scale", "a scale"),
        ("C4 C#4 D4 D#4 E4 F4 - -", "chromatic", "a chromatic run"),
        ("Eb4 G4 Bb4 Eb5 Bb4 G4 Eb4 -", "broken-chord", "a broken E♭ major chord"),
        ("C4+C5 D4+D5 E4+E5 F4+F5", "octaves", "octaves"),
        ("E4+C5 F4+D5 G4+E5 F4+D5", "sixths", "sixths"),
        ("C4+E4+G4 C4+F4+A4 B3+D4+G4 -", "chords", "three-note chords"),
        ("F#4 F#4 F#4 F#4 F#4 - - -", "repeated-notes", "repeated F♯s"),
        ("G3+G4 G3+G4 G3+G4 G3+G4", "repeated-chords", "repeated octaves"),
        ("C5 D5 " * 8, "trill", "a written-out trill on C and D"),
        ("C5 G5 " * 8, "tremolo", "a tremolo"),
        ("C4 E5 - -", "leap", "a leap of a tenth"),
        ("C4 - - D4 E4 - - -", "dotted", "a dotted rhythm"),
    ],
)
def test_a_figure_is_named_in_full_and_nothing_else_is_seen(right, name, description):
    assert described(tune(right)) == {(name, description)}


@pytest.mark.parametrize(
    ("right", "left", "description"),
    [("C5 D5 E5 " * 4, "C3 G3 " * 4, "three against two"),
     ("C5 D5 E5 D5 " * 4, "C3 E3 G3 " * 4, "four against three")],
)  # fmt: skip
def test_a_cross_rhythm_is_counted(right, left, description):
    assert ("cross-rhythm", description) in described(tune(right, left))


def test_a_dotted_rhythm_against_even_notes_is_no_cross_rhythm():
    names = {name for name, _ in described(tune("C5 - - D5 " * 4, "C3 G3 " * 4))}
    assert names == {"dotted"}


def test_the_lilt_of_six_eight_is_neither_dotted_nor_syncopated():
    score = tune(times("C5 - E5 G5 - - ", 2) + "| C5 - - E5 C5 E5", beats=6, beat_type=8)
    assert not {name for name, _ in described(score)} & {"dotted", "syncopation", "triplets"}


def test_grace_notes_written_out_as_a_roll_are_no_triplets_or_passagework():
    bar = "A2 C#3 E3 A3 - - " + "A3 - - - - - " * 3
    names = {name for name, _ in described(tune("", times(bar, 2), beats=2))}
    assert names == {"repeated-notes"}


def test_only_the_hand_that_travels_is_crossing():
    score = tune(times("E4 G4 E4 G4", 3), "C3 G3 C3 G3 | C3 G3 C5 G3 | C3 G3 C3 G3")
    (crossing,) = (found for found in find_figures(score).found if found.name == "crossing")
    assert (crossing.hand, crossing.bars) == (Hand.LEFT, (1, 1))
    assert score.played.pitch_midi[crossing.notes].tolist() == [72]


def test_a_line_is_followed_under_a_held_note():
    score = tune("C4+E5 D4 E4 F4 G4 A4 B4 C5")
    lengths = np.where(score.notes.pitch_midi == 76, 4.0, 0.5)
    score = replace(score, notes=replace(score.notes, duration_quarter=lengths))
    figures = find_figures(score)
    assert figures.names_by_bar(Hand.RIGHT) == [["scale", "voices"]]
    (scale,) = (found for found in figures.found if found.name == "scale")
    assert np.delete(score.played.pitch_midi, scale.notes).tolist() == [76]


def test_a_marked_trill_names_its_note():
    assert described(tune("F#5", flags=NoteFlag.TRILL)) == {("trill", "a trill on F♯")}


def test_a_piece_features_what_it_keeps_doing_and_not_what_it_does_once():
    right = "C4 D4 E4 F4 G4 A4 B4 C5 | " + times("E5", 15)
    assert find_figures(tune(right, times("C3 G3 E3 G3 " * 2, 16))).featured() == ("alberti",)


STROKE = st.one_of(
    st.none(), st.integers(55, 70), st.sets(st.integers(40, 80), min_size=1).map(list)
)
BARS = st.lists(st.lists(STROKE, min_size=1, max_size=12), max_size=3)


@given(BARS.filter(len), BARS)
def test_any_music_gives_figures_of_one_hand_whatever_the_tempo(right, left):
    score = piece(right, left)
    figures = find_figures(score)
    assert figures.masks.shape == (len(FIGURES), len(figures.motion))
    assert (figures.masks == find_figures(score.with_tempo(37)).masks).all()
    for found in figures.found:
        assert found.description
        assert set(score.played.hand[found.notes]) == {found.hand}
