import pytest

from core.model import words
from core.model.bar_range import BarRange
from core.readers.read import read_score
from tests.core.readers import building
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
    assert words.describe_tempo(score) == "Quarter = 90, as marked in the score."
    own = score.with_tempo(60)
    assert words.describe_tempo(own, 0.5) == "Quarter = 30: 50% of 60, as you set it."


def _score(folder, metre, *directions):
    bars = [building.words(*each) + building.note("C4", 1.5) * 2 for each in directions]
    return building.read(folder, building.musicxml(building.part(*bars, metre=metre)))


@pytest.mark.parametrize(
    ("metre", "mark", "said"),
    [
        ("6/8", "♩. = 60", "dotted quarter = 60"),
        ("2/2", "♩ = 120", "half = 60"),
        ("3/8", "♪ = 144", "eighth = 144"),
        ("3/8", "♩. = 80", "dotted quarter = 80"),
        ("4/3", "♩ = 80", "quarter = 80"),
    ],
)
def test_a_tempo_is_given_in_the_metres_beat(tmp_path, metre, mark, said):
    assert words.metronome_mark(_score(tmp_path, metre, [mark])) == said


def test_bars_have_their_own_tempo_and_source(tmp_path):
    score = _score(tmp_path, "6/8", ["♩. = 60"], [""], ["Adagio"], ["Tempo I"], [""], ["", 75])
    said = [words.describe_tempo(score, bars=BarRange(*bars)) for bars in [(2, 2), (3, 4), (4, 5)]]
    assert said == [
        "Dotted quarter = 37, an estimate from “Adagio”.",
        "Dotted quarter = 60, as marked in the score.",
        "Dotted quarter = 50 to 60, as marked in the score, then the file's playback tempo.",
    ]
    assert words.describe_tempo(score.with_tempo(180), bars=BarRange(5, 5)) == (
        "Dotted quarter = 100, in proportion to the tempo that you set."
    )
