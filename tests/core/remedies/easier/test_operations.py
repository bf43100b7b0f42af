"""Each operation writes what an arranger would."""

from functools import partial

import pytest

from core.model.player import Reach
from core.model.score import Hand
from core.readers.read import read_source
from core.remedies.easier import accompaniment, chords, closing, runs
from core.remedies.easier.bars import Rank
from core.remedies.easier.joins import smoothest_shifts
from core.remedies.easier.reach import fit_to_reach
from core.remedies.easier.texture import Texture
from tests.core.remedies.easier.pieces import piece, spelt

ALBERTI = "16C 16G 16E 16G " * 2 + "16BB 16G 16D 16G " * 2
SCALE = "16cc 16dd 16ee 16ff 16gg 16aa 16bb 16ccc 16ddd 16ccc 16bb 16aa 4gg"
WALTZ = "4CC 4G+4c+4e 4G+4c+4e"
blocks, thin = accompaniment.block_chords, chords.thin_chords


def texture_of(*bars, reach=None, **options):
    return Texture(read_source(piece(*bars, **options)), reach or Reach(), 1.0)


def written(tones, hand):
    return spelt((t.start, t.pitch, t.spelling) for t in sorted(tones) if t.hand == hand)


@pytest.mark.parametrize(
    ("operation", "left", "right", "metre", "expected"),
    [
        (accompaniment.slow_down, ALBERTI, "2cc 2dd", "4/4", "C3 G3 E3 G3 B2 G3 D3 G3"),
        (partial(blocks, size=3), ALBERTI, "2cc 2dd", "4/4", "C3+E3+G3 B2+D3+G3"),
        (partial(blocks, size=1), ALBERTI, "2cc 2dd", "4/4", "C3 B2"),
        (closing.close_up, WALTZ, "2.gg", "3/4", "C3 E3+G3 E3+G3"),
        (closing.close_up, "8EE 8E 8G# 8r 4r", "2.b", "3/4", "E3 G#3 B3"),
        (closing.single_notes, "4C 4E+4G 4E+4G", "2.cc", "3/4", "C3 E3 G3"),
        (closing.bring_down, "4c 4g 4e", "2.ccc", "3/4", "C3 G3 E3"),
        (chords.drop_octaves, "4CC+4C 4DD+4D 4EE+4E", "2.cc", "3/4", "C3 D3 E3"),
        (chords.join_broken_octaves, "16C 16c 16D 16d 4E 4r", "2.cc", "3/4", "C3 D3 E3"),
        (partial(thin, most=3), "2.G+2.B+2.d+2.f", "2.gg", "3/4", "G3+B3+F4"),
        (accompaniment.slow_down, "8C+8G " * 6, "2.ee", "3/4", "C3+G3 C3+G3 C3+G3"),
        # A third is mud down here, and the right hand leaves no room higher up.
        (partial(blocks, size=3), "4FF 4AA 4C", "2.F", "3/4", "F2+C3"),
    ],
)
def test_the_left_hand(operation, left, right, metre, expected):
    bar = texture_of((left, right), metre=metre).bar(0)
    assert written(operation(bar, Hand.LEFT, bar.of(Hand.LEFT)), Hand.LEFT) == expected


def test_a_run_keeps_its_beats_and_its_long_note_and_leaves_no_holes():
    bar = texture_of(*[("1C", "1cc")] * 5, ("1C", SCALE)).bar(5)
    tones = sorted(runs.reduce_runs(bar, Hand.RIGHT, bar.of(Hand.RIGHT), 0.2, 5))
    assert written(tones, Hand.RIGHT) == "C5 E5 G5 C6 D6 A5 G5"  # no B against the C
    assert [tone.end for tone in tones[:-1]] == [tone.start for tone in tones[1:]]


def test_a_syncopation_is_no_run():
    bar = texture_of(*[("1C", "1cc")] * 5, ("1C", "16e 8cc 16e 16f 8dd 16f 2ee")).bar(5)
    right = bar.of(Hand.RIGHT)
    assert sorted(runs.reduce_runs(bar, Hand.RIGHT, right, 0.2, 3)) == right


def test_the_left_hand_takes_the_lower_notes_when_it_is_free():
    bar = texture_of(("1r", "2e+2cc 2f+2dd"), ("1C", "1cc")).bar(0)
    tones = chords.share_with_free_hand(bar, Hand.RIGHT, bar.of(Hand.RIGHT))
    assert (written(tones, Hand.RIGHT), written(tones, Hand.LEFT)) == ("C5 D5", "E4 F4")


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("1C+1G+1e", "1g+1cc", ("E4+G4+C5", "C3+G3")),  # the right hand is near
        ("1C+1G+1e", "1eee", ("E6", "C3+G3")),  # the melody has that note
        ("1CC+1GG+1E", "1ccc", ("C6", "C3+E3+G3")),  # the third must stay, so the bass rises
    ],
)
def test_a_tenth_is_fitted_to_an_octave(left, right, expected):
    reach = Reach(12, 12)
    tones, _ = fit_to_reach(texture_of((left, right), reach=reach).bar(0), reach, ())
    assert (written(tones, Hand.RIGHT), written(tones, Hand.LEFT)) == expected


def test_a_tune_in_the_left_hand_is_the_melody():
    (tones,) = texture_of(("4.C 8D 4E 4D", "8g 8cc 8ee 8cc " * 2)).tones
    assert {tone.hand for tone in tones if tone.rank} == {Hand.LEFT}


def test_the_subject_is_known_in_the_other_hand_and_in_another_key():
    subject, answer = "8r 8c 8d 8e 8f 8d 8e 8c", "8r 8G 8A 8B 8c 8A 8B 8G"
    scale = "8G 8F 8E 8D 8C 8BB 8AA 8GG"
    texture = texture_of(("1r", subject), *[("1C", "1g")] * 5, (answer, "1dd"), (scale, "1dd"))
    ranks = [{t.rank for t in tones if t.hand == Hand.LEFT} for tones in texture.tones[-2:]]
    assert ranks == [{Rank.THEME}, {Rank.HARMONY}]


def test_a_rewritten_bar_takes_the_octave_of_its_neighbours():
    old, new = [(36, 38), (40, 38), (36, 36)], [(36, 38), (52, 55), (36, 36)]
    assert smoothest_shifts(old, new, [([1], [-12, 12])]) == [-12]
    assert smoothest_shifts(new, new, [([1], [-12, 12])]) == [0]  # the composer's own leaps


def test_chords_that_are_repeated_over_one_bass_note_bring_no_new_bass():
    bar = texture_of(("8C 16G+16c+16e 16G+16c+16e " + "8G+8c+8e " * 4, "2.ccc"), metre="3/4").bar(0)
    assert written(blocks(bar, Hand.LEFT, bar.of(Hand.LEFT), 1), Hand.LEFT) == "C3"
