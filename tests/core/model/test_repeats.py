from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model.repeats import MOST_PLAYS, playing_order, unfolded
from core.model.score import Bars, Marking
from core.readers.read import read_score
from tests.support import CASES


def bar_table(starts, plays, passes):
    count = len(starts)
    fours = np.full(count, 4)
    positions = np.arange(count)
    signs = np.array(starts, bool), np.array(plays), np.array(passes)
    return Bars(
        positions.astype(str), positions * 4.0, fours * 1.0, fours, fours, fours, *signs, positions
    )


def order_of(text):
    """A word a bar: a letter, with ( and ) for repeat signs and digits for ending numbers."""
    words = text.split()
    bars = bar_table(
        ["(" in word for word in words],
        [word.count(")") + 1 if ")" in word else 0 for word in words],
        [sum(1 << int(sign) - 1 for sign in word if sign.isdigit()) for word in words],
    )
    letters = [sign for sign in text if sign.isalpha()]
    return "".join(letters[position] for position in playing_order(bars))


@pytest.mark.parametrize(
    ("written", "played"),
    [
        ("a b", "ab"),
        ("a b) c", "ababc"),
        ("a (b c) d", "abcbcd"),
        ("(a)) b", "aaab"),
        ("a) b)", "aabb"),
        ("a (b c", "abc"),
        ("a b1) c2 d", "abacd"),
        ("a b1 c1) d2 e2 f", "abcadef"),
        ("a b1 c) d2 e", "abcade"),
        ("a b12) c3", "ababac"),
        ("a b1) c2) d3", "abacad"),
        ("a b13) c2) d4", "abacabad"),
        ("a b1) c", "abac"),
        ("a b1 c2", "abac"),
        ("a b2 c", "abc"),
        ("a b1) c2 (d e1) f2", "abacdedf"),
        ("a b1) c2 d e1) f2", "abacdedf"),
        ("a b1) (c2 d) e", "abacdcde"),
        ("a b1) (c2 d1) e2", "abacdce"),
        ("a b1) c2 (d2 e) f", "abacdedef"),
    ],
)
def test_repeats_and_endings_are_taken(written, played):
    assert order_of(written) == played


@given(
    st.lists(
        st.tuples(
            st.booleans(),
            st.sampled_from([0, 0, 0, 1, 2, 3, 10**9]),
            st.sampled_from([0, 0, 0, 1, 2, 3, 4, 1 << 62]),
        ),
        min_size=1,
        max_size=12,
    )
)
def test_any_signs_play_every_bar_a_bounded_number_of_times(signs):
    plays = np.bincount(playing_order(bar_table(*zip(*signs, strict=True))), minlength=len(signs))

    assert plays.min() >= 1
    assert plays.max() <= MOST_PLAYS


def test_unfolding_carries_notes_tempo_and_marks_along():
    score = read_score(CASES / "worked-example.musicxml")  # bars of 4, 3, 3 and 3 quarters
    score = replace(
        score,
        bars=replace(score.bars, repeat_plays=np.array([0, 2, 0, 0])),
        tempo=replace(score.tempo, onset_quarter=np.array([0, 4.0]), qpm=np.array([60, 180.0])),
        dynamics=(Marking(4, 0, "p"), Marking(7, 0, "f")),
    )

    played = unfolded(score)

    assert list(played.bars.label) == ["1", "2", "1", "2", "3", "4"]
    assert list(played.bars.start_quarter) == [0, 4, 7, 11, 14, 17]
    assert list(np.bincount(played.notes.bar)) == [8, 6, 8, 6, 2]
    assert list(played.notes.onset_quarter[-2:]) == [14, 16]
    assert [(mark.onset_quarter, mark.text) for mark in played.dynamics] == [
        (4, "p"),
        (11, "p"),
        (14, "f"),
    ]
    assert played.seconds == pytest.approx(12)
    assert unfolded(played) is played
