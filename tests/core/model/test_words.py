import pytest

from core.model import words
from core.readers.read import read_score
from tests.support import CASES


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (words.interval(14), "a ninth"),
        (words.interval(-19), "a twelfth"),
        (words.interval(24), "two octaves"),
        (words.interval(31), "two octaves and a fifth"),
        (words.rate(4.2), "four a second"),
        (words.rate(0.9, "notes"), "one note a second"),
        (words.rate(0.3, "chords"), "one chord every three seconds"),
        (words.rate(16, "notes"), "16 notes a second"),
        (words.duration(0.2), "0 s"),
        (words.duration(119.7), "2 min"),
        (words.duration(184), "3 min 4 s"),
        (words.duration(3725), "1 h 2 min"),
        (words.plural(1204, "note"), "1,204 notes"),
    ],
)
def test_figures_in_words(said, expected):
    assert said == expected


def test_bars_go_by_their_printed_numbers():
    bars = read_score(CASES / "worked-example.musicxml").bars
    assert [words.bar_range(bars, 1, last) for last in (1, 3)] == ["bar 2", "bars 2–4"]


def test_the_tempo_says_where_it_came_from():
    score = read_score(CASES / "worked-example.musicxml")
    assert words.tempo_sentence(score.tempo) == "Quarter = 90, as marked in the score."
    own = score.with_tempo(60).tempo
    assert words.tempo_sentence(own, 0.5) == "Quarter = 30: 50% of 60, as you set it."
