import argparse

import numpy as np
import pytest

from core.cli import hand_options
from core.model.player import REACHES, Reach
from core.model.score import Hand
from core.remedies.wide_chords import (
    Remedy,
    beyond_reach,
    reach_annotations,
    widest_chords,
    with_repeats,
)
from core.technique.strokes import find_strokes
from tests.core.playback.scores import score_of

OCTAVE = Reach(12, 12)


@pytest.mark.parametrize(
    ("lines", "suggestion"),
    [
        ("1C 1G 1e | 1g", "give the top E to the right hand"),
        ("1G | 1B- 1f 1dd", "give the bottom B♭ to the left hand"),
        ("1C 1G 1e | 1ee 1ccc", "leave out the top E (doubled)"),
        ("1CC | 1c 1g 1ee", "leave out the bottom C (doubled)"),
        ("1C 1G 1e | 1gg 1ccc", "roll it"),
        ("1C 1G 1e | 1f 1g 1a 1b 1cc", "roll it"),  # no finger is left
        ("2C | 1ccc; 2C 2e | .", "roll it"),  # the other hand still holds a key far away
        ("4r | 4a; 4C 4e | 4r; 2r | 2g", "give the top E to the right hand"),
        ("4r | 4aaa; 4C 4e | 4r; 2r | 2ggg", "roll it"),  # free, but not near
        ("1C 1e | 1r; =2; 1r | 1ggg", "give the top E to the right hand"),  # far, with time to move
    ],
)
def test_suggestion(lines, suggestion):
    (chord,) = beyond_reach(score_of(lines), OCTAVE)
    assert chord.suggestion == suggestion


def test_an_octave_loses_its_inner_note():
    chords = beyond_reach(score_of("1CC 1C | 1cc 1ccc"), Reach(11, 11))
    assert [(chord.hand, chord.remedy, chord.spared) for chord in chords] == [
        (Hand.RIGHT, Remedy.OMIT, "bottom C"),
        (Hand.LEFT, Remedy.OMIT, "top C"),
    ]


def test_the_bass_is_never_left_out():
    (chord,) = beyond_reach(score_of("1ccc | 1C 1e"), Reach(right=12))
    assert chord.remedy is Remedy.ROLL


def test_each_hand_has_its_own_reach():
    score = score_of("1C 1e | 1cc 1ddd")
    assert widest_chords(find_strokes(score)) == (14, 16)
    assert beyond_reach(score, Reach()) == ()
    assert beyond_reach(score, Reach(REACHES["ninth"], REACHES["tenth"])) == ()
    assert [c.problem for c in beyond_reach(score, Reach(14, 14))] == ["left hand, a tenth"]
    assert [c.problem for c in beyond_reach(score, Reach(right=12))] == ["right hand, a ninth"]


def test_rolled_chords_and_grace_notes_are_not_flagged():
    score = score_of("2C: 2G: 2e: | 2g; 8qCC | .; 2e | 2g")
    assert beyond_reach(score, OCTAVE) == ()
    assert widest_chords(find_strokes(score)) == (0, 0)


def test_a_bar_gets_one_remark_that_rings_only_the_notes_beyond_the_hand():
    score = score_of("=1; 1C | 1c; =2; 2C 2e | 2ggg; 2D 2f | 2ggg")
    (remark,) = reach_annotations(beyond_reach(score, OCTAVE))
    assert (remark.first, remark.last, remark.text) == (1, 1, "LH tenth: roll it")
    notes = score.played
    assert set(remark.notes) == set(notes.written_id[np.isin(notes.pitch_midi, (64, 65))])


def test_a_repeated_chord_is_ringed_each_time_but_listed_once():
    chords = beyond_reach(score_of("; ".join(f"={n}; 1C 1e | 1ggg" for n in range(1, 20))), OCTAVE)
    remarks = reach_annotations(chords)
    assert [len(each.notes) for each in remarks] == [1] * 19
    assert [each.first for each in remarks if each.text] == [0, 16]
    assert with_repeats(chords) == [list(chords)]


def read(*words):
    parser = argparse.ArgumentParser()
    hand_options.add_arguments(parser)
    return hand_options.read_player(parser.parse_args(words))


def test_options():
    assert read() == hand_options.Player(Reach(), None)
    player = read("--reach", "octave", "--left-reach", "9", "--my-level", "4.5")
    assert player == hand_options.Player(Reach(right=12, left=14), 4.5)


@pytest.mark.parametrize("words", ["--reach 14", "--my-level nan", "--my-level ten"])
def test_bad_options_are_refused(words, capsys):
    with pytest.raises(SystemExit):
        read(*words.split())
    assert f"'{words.split()[1]}' is not" in capsys.readouterr().err
