import pytest

from core.model.player import Reach
from core.model.score import Hand
from tests.core.technique.fingering.lines import fingers, line

MAJOR, HARMONIC = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 11)


def up_and_down(tonic, degrees, hand):
    low = tonic - 24 * hand
    up = [low + 12 * octave + degree for octave in (0, 1) for degree in degrees] + [low + 24]
    return line(up + up[-2::-1], hand)


@pytest.mark.parametrize(
    ("tonic", "degrees", "right", "left"),
    [
        (60, MAJOR, "123123412312345", "543213214321321"),
        (62, MAJOR, "123123412312345", "543213214321321"),
        (65, MAJOR, "123412312341234", "543213214321321"),
        (59, MAJOR, "123123412312345", "432143213214321"),
        (58, MAJOR, "212312341231234", "321432132143212"),
        (63, MAJOR, "212341231234123", "321432132143212"),
        (66, MAJOR, "234123123412312", "432132143213212"),
        (57, HARMONIC, "123123412312345", "543213214321321"),
        (66, HARMONIC, "231231234123123", "432132143213212"),
        (60, (0, 4, 7), "1231235", "5421421"),
        (62, (0, 4, 7), "1231235", "5321321"),
        (63, (0, 4, 7), "2124124", "2142142"),
        (55, (0, 4, 7, 10), "123412345", "543214321"),
    ],
)
def test_scales_and_arpeggios_over_two_octaves(tonic, degrees, right, left):
    for hand, up in ((Hand.RIGHT, right), (Hand.LEFT, left)):
        assert fingers(up_and_down(tonic, degrees, hand)) == up + up[-2::-1]


def test_chromatic_scale():
    assert fingers(line(range(60, 73)))[1:-1] == "31312313131"
    assert fingers(line(range(36, 49), Hand.LEFT))[1:-1] == "31321313132"


def test_octaves_take_the_fifth_finger_in_a_small_hand():
    score = line("c+cc d+dd e-+ee- f+ff f#+ff# g+gg", value=8)
    assert fingers(score, reach=Reach(12)) == "15" * 6


def test_quick_repeated_notes_change_fingers_and_slow_ones_do_not():
    assert fingers(line("g " * 8)) == "43214321"
    assert fingers(line("g " * 12, value=24, per_bar=24)) == "321" * 4
    assert len(set(fingers(line("g " * 8), tempo=0.25))) == 1


def test_a_repeated_chord_keeps_its_fingers():
    found = fingers(line("E B+e B+e B+e " * 2, Hand.LEFT, value=8, per_bar=4))
    assert found[1:3] == found[3:5] == found[5:7]


def test_a_bass_note_among_chords_takes_the_fifth_finger():
    found = fingers(line("B-+e-+g DD G+e- B-+e-+g CC G+e", Hand.LEFT, value=8, qpm=60))
    assert found[3] == found[9] == "5"


def test_a_figure_played_twice_in_a_bar_is_fingered_once():
    found = fingers(line("F# d A d F# d A d G", Hand.LEFT, value=8, per_bar=8, qpm=156))
    assert found[:4] == found[4:8]
