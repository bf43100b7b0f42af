from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.model.player import REACHES, Reach
from core.model.score import Hand, Pedal
from core.readers.read import read_score
from core.support.errors import HardbarsError
from core.technique.fingering.fitting.checker import Checker, FaultKind
from core.technique.fingering.suggest import FingeringFitter, Origin, suggest_fingering
from tests.core.playback.scores import score_of
from tests.core.technique.fingering.lines import fingers, kern_name, line
from tests.support import DATA, needs_data


def marked(column):
    return np.flatnonzero(column).tolist()


def test_a_five_finger_figure_needs_one_finger_and_no_move():
    fingering = suggest_fingering(line("c d e f g f e d c e g e c"))
    assert fingering.finger.tolist() == [1, 2, 3, 4, 5, 4, 3, 2, 1, 3, 5, 3, 1]
    assert marked(fingering.is_needed) == [0]
    assert not fingering.changes_position.any()
    assert not fingering.awkwardness.any()


def test_a_scale_crosses_once():
    fingering = suggest_fingering(line("c d e f g a b cc"))
    assert marked(fingering.changes_position) == [3]
    assert marked(fingering.is_needed) == [0, 3]


@pytest.mark.parametrize(
    ("notes", "given_fingers", "changes"),
    [
        ("c d e f g g a b cc dd", "1234512345", [5]),  # on one key, from the fifth to the thumb
        ("e d c B c d e", "3212123", []),  # over the thumb and back
        ("c g e g c a f a", "15351545", []),
        ("e e e e e e", "321321", []),
        ("c+a d+b e+cc", "151515", [2, 3, 4, 5]),
        ("f e ff ee dd", "21543", [2]),
    ],
)
def test_where_the_hand_moves(notes, given_fingers, changes):
    own = dict(enumerate(map(int, given_fingers)))
    assert marked(suggest_fingering(line(notes), own=own).changes_position) == changes


def test_own_fingers_beat_printed_ones_and_the_rest_follow():
    score = line("c d e d c")
    printed = replace(score, notes=replace(score.notes, finger=np.array([2, 0, 0, 0, 0])))
    assert fingers(printed) == "23432"
    assert fingers(printed, use_printed=False) == "12321"
    assert fingers(printed, own={0: 3}) == "34543"
    origin = suggest_fingering(printed, own={1: 3}).origin
    assert origin[:3].tolist() == [Origin.PRINTED, Origin.OWN, Origin.SUGGESTED]


def test_impossible_own_fingers_are_obeyed_and_reported():
    fingering = suggest_fingering(line("c+e g", value=4), own={0: 4, 1: 2})
    assert fingering.finger[:2].tolist() == [4, 2]
    assert marked(fingering.is_unplayable) == [0, 1]
    with pytest.raises(HardbarsError, match="no finger 6"):
        suggest_fingering(line("c"), own={0: 6})


def test_each_hand_has_its_own_reach_and_a_rolled_chord_is_never_too_wide():
    score = score_of("2C 2c | 2cc 2ccc; 2C: 2c: | 2r")
    assert marked(suggest_fingering(score, Reach(12, 9)).is_unplayable) == [0, 1]
    assert marked(suggest_fingering(line("c+d+e+f+g+a")).is_unplayable) == list(range(6))


def test_a_held_key_keeps_its_finger():
    score = score_of("1r | 4c 1g; . | 4d; . | 4e; . | 4f")
    held = score.played.pitch_midi == 67
    assert score.played.duration_quarter[held] == 4
    finger = suggest_fingering(score).finger
    assert (finger[~held] < finger[held]).all()


def test_the_pedal_frees_a_key_that_is_out_of_reach():
    score = score_of("1CC | 1r")
    notes = score_of("4CC | 1r; 4e | .; 2g | .").notes
    score = replace(score, notes=replace(notes, duration_quarter=np.array([4.0, 1, 2])))
    assert marked(suggest_fingering(score).is_let_go) == [0]
    pedalled = replace(score, pedal=Pedal(np.array([0.0]), np.array([4.0])))
    assert not suggest_fingering(pedalled).is_let_go.any()


def test_a_pedal_that_lifts_before_the_last_note_does_not_hold_the_bass():
    score = line("CC e g a", Hand.LEFT, value=8)
    notes = replace(score.notes, duration_quarter=np.array([2.0, 0.5, 0.5, 0.5]))
    score = replace(score, notes=notes, pedal=Pedal(np.array([0.0]), np.array([1.5])))
    assert marked(suggest_fingering(score).is_let_go) == [0]


@pytest.mark.parametrize(("notes", "tempo"), [("c' d'", 1), ("c r d", 1), ("c d", 0.3)])
def test_staccato_rests_and_a_slow_tempo_let_a_finger_jump(notes, tempo):
    assert suggest_fingering(line("c d"), own={0: 3, 1: 3}).is_unplayable[1]
    assert not suggest_fingering(line(notes), own={0: 3, 1: 3}, tempo=tempo).is_unplayable.any()


def test_equal_bars_follow_the_users_finger():
    score = line("c d e d r r r r " * 20, value=8, per_bar=8)
    assert fingers(score) == "1232" * 20
    assert fingers(score, own={40: 2}) == "2343" * 20


def test_a_long_trill_keeps_its_fingers():
    assert len(set(fingers(line("c d " * 200)))) == 2


def test_a_refit_is_what_a_fresh_fit_would_be():
    score = line(60 + np.random.default_rng(1).integers(-3, 4, 300).cumsum() % 24)
    fitter = FingeringFitter(score)
    for own in ({}, {100: 5}, {100: 1, 250: 4}, {}):
        refit, fresh = fitter.fit(own), suggest_fingering(score, own=own)
        for column in fields(fresh):
            assert np.array_equal(getattr(refit, column.name), getattr(fresh, column.name))


def test_a_score_without_notes_and_one_with_a_single_note():
    score = line("c", Hand.LEFT)
    assert len(suggest_fingering(score)) == 1
    assert len(suggest_fingering(replace(score, notes=score.notes.take(slice(0))))) == 0


_CHORD = st.sets(st.integers(58, 76), min_size=1, max_size=4) | st.sets(
    st.integers(58, 76), min_size=1, max_size=1
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(_CHORD, min_size=1, max_size=70), st.sampled_from([*REACHES.values()]), st.data())
def test_nothing_impossible_goes_unreported(chords, reach, data):
    score = line(" ".join("+".join(map(kern_name, each)) for each in chords))
    lengths = data.draw(st.randoms()).choices([0.25, 0.25, 0.25, 1.0], k=len(score.notes))
    score = replace(score, notes=replace(score.notes, duration_quarter=np.array(lengths)))
    fingering = suggest_fingering(score, Reach(reach, reach))
    for fault in Checker(score).faults(fingering.finger.tolist(), reach):
        said = {FaultKind.TOO_WIDE: fingering.is_unplayable, FaultKind.HELD: fingering.is_let_go}
        assert said[fault.kind][fault.row]


@needs_data
def test_the_five_finger_figures_of_the_arabesque():
    score = read_score(DATA / "everyday" / "burgmuller-arabesque.mxl")
    fingering, notes = suggest_fingering(score, use_printed=False), score.played
    for bar, expected in ((3, [1, 2, 3, 4, 5]), (31, [5, 4, 3, 2, 1])):
        rows = (notes.bar == bar) & (notes.hand == Hand.RIGHT)
        assert fingering.finger[rows].tolist() == expected
        assert not fingering.changes_position[rows][1:].any()


def test_a_run_of_octaves_is_marked_only_at_its_start():
    assert marked(suggest_fingering(line("c+cc d+dd e+ee f+ff")).is_needed) == [0, 1]


def test_held_keys_give_way_to_a_chord_that_can_be_struck():
    score = line("f+a- ff+aa-", value=4)
    held = replace(score.notes, duration_quarter=np.array([2.0, 2, 1, 1]))
    fingering = suggest_fingering(replace(score, notes=held))
    assert not fingering.is_unplayable.any()
    assert fingering.is_let_go[0]
