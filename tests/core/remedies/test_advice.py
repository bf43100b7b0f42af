import re

import pytest
from hypothesis import given

from core.cli.report import as_json, report
from core.difficulty.analysis import analyse
from core.model.bar_range import BarRange
from core.model.player import Player, Reach
from core.model.score import Hand, NoteFlag
from core.readers.read import read_score, read_source
from core.remedies.advice import Adviser
from core.remedies.advice.adviser import STEPS
from core.remedies.advice.spot import Spot
from core.remedies.tempo_ladder import tempo_ladder
from core.technique.figures.catalogue import Method
from core.technique.fingering.suggest import suggest_fingering
from tests.core.difficulty.music import piece
from tests.core.difficulty.test_reasons import everything_observed, with_middle
from tests.core.technique.test_figures import BARS
from tests.core.technique.tunes import times, tune
from tests.support import CASES, DATA, needs_data

BOTH_BARS = BarRange(0, 1)


def steps(score, bars=BOTH_BARS, **options):
    return Adviser(analyse(score), **options).steps(bars)


def case(name):
    return read_score(CASES / "figures" / f"{name}.musicxml")


def played(step):
    """The exercise's notes, as they come back from its MusicXML."""
    return read_source(step.exercise.source).played


def every_step(analysis, bars):
    for reason in everything_observed(analysis, bars):
        spot = Spot(reason, lambda: analysis.fingering, None)
        yield from filter(None, (STEPS[method](spot) for method in reason.topic.methods))


def test_every_method_has_its_step():
    assert set(STEPS) == set(Method)


def test_broken_chords_are_blocked_by_name():
    first, *_ = steps(tune("", "F3 C4 A3 C4 F3 C4 A3 C4 | F3 D4 Bb3 D4 F3 D4 Bb3 D4"))
    assert first.text.startswith("Bars 1–2, left hand: block F-A-C and F-B♭-D as chords")
    notes = played(first)
    assert notes.pitch_midi[:6].tolist() == [53, 57, 60, 53, 58, 62]
    assert notes.onset_quarter[:6].tolist() == [0, 0, 0, 2, 2, 2]
    assert set(notes.hand) == {Hand.LEFT}


def test_a_scale_stops_on_the_thumbs_of_the_real_fingering():
    score = tune("C4 D4 E4 F4 G4 A4 B4 C5 D5 E5 F5 G5 A5 B5 C6 - | C6")
    thumbs, dotted, _ = steps(score)
    assert "(on F and C)" in thumbs.text
    notes = played(thumbs)
    assert notes.finger.tolist() == suggest_fingering(score).finger[:15].tolist()
    assert ((notes.duration_quarter >= 1) == (notes.finger == 1))[1:-1].all()
    assert played(dotted).duration_quarter[[0, 1, 15, 16]].tolist() == [0.75, 0.25, 0.25, 0.75]


def test_the_users_own_fingers_change_the_advice():
    score = tune("C4 D4 E4 F4 G4 A4 B4 C5 | C5")
    own = suggest_fingering(score, own={0: 1, 3: 4, 4: 1})
    assert "(on G)" in steps(score, fingering=own)[0].text


def test_three_against_two_is_spelt_out_and_written_slowly():
    step = next(step for step in steps(case("cross-rhythm")) if "together," in step.text)
    assert "“together, left, right, left”" in step.text
    notes = played(step)
    assert notes.onset_quarter[notes.hand == Hand.RIGHT][:2].tolist() == [0, 1.5]
    assert notes.onset_quarter[notes.hand == Hand.LEFT][:3].tolist() == [0, 1, 2]


def test_a_syncopation_is_placed_in_the_count():
    assert "the E comes on the “and” of 1" in steps(case("syncopation"))[0].text


def test_a_marked_trill_is_measured_with_the_note_above_in_its_key():
    first, *_ = steps(tune("E5 | E5", flags=NoteFlag.TRILL))
    assert "on E and F:" in first.text
    assert played(first).pitch_midi[:4].tolist() == [76, 77, 76, 77]


def test_a_small_hand_is_warned_of_broken_octaves_and_not_told_to_block_them():
    score = case("broken-octaves")
    small, large = (steps(score, player=Player(Reach(size, size))) for size in (11, 14))
    assert "an octave, from C up to C, is more than you reach" in small[0].text
    assert not any("solid" in step.text for step in small)
    assert "solid" in large[0].text
    assert "stretch" not in large[0].text
    assert "If an octave is a stretch" in steps(score)[0].text


def test_a_chord_beyond_reach_gets_its_remedy_first():
    first, *_ = steps(tune(times("G4", 2), times("C3+E4", 2)), player=Player(Reach(12, 12)))
    assert first.text.startswith(
        "Bar 1, left hand: a tenth is more than you reach, so give the top E to the right hand."
    )


def test_the_last_step_sets_a_tempo_that_can_be_followed_and_a_landing_note():
    score = tune("C4 D4 E4 F4 G4 A4 | B4 - - C5 - -", "C3 | G3", beats=6, beat_type=8, qpm=60)
    assert steps(score, BarRange(0, 0))[-1].text.startswith(
        "Play bar 1 hands together at eighth = 84, landing on the B in bar 2."
    )


def test_silent_bars_get_no_advice():
    assert steps(tune("C4 | . | C4"), BarRange(1, 1)) == ()


def test_the_json_and_the_report_give_each_passages_advice_for_the_player():
    analysis, small = with_middle(right="G5 G4 " * 4), Player(Reach(11, 11))
    advice = as_json(analysis, "", small)["passages"][0]["advice"]
    assert len(advice) in (2, 3)
    assert "more than you reach" in advice[0]
    assert advice[0] in " ".join(report(analysis, "", small).split())


@given(BARS.filter(len), BARS)
def test_any_notes_get_two_or_three_steps_and_exercises_that_open(right, left):
    analysis = analyse(piece(right, left))
    bars = BarRange(0, len(analysis.score.bars) - 1)
    count = len(Adviser(analysis, Player(Reach(11, 12))).steps(bars))
    assert count in ((2, 3) if len(analysis.score.played) else (0,))
    for step in every_step(analysis, bars):
        assert not step.exercise or len(played(step))


@needs_data
@pytest.mark.parametrize("name", ["fur-elise.mxl", "entertainer.xml", "chopin-nocturne-9-2.mxl"])
def test_exercises_use_only_the_keys_of_the_bars_that_they_name(name):
    analysis = analyse(read_score(DATA / "everyday" / name))
    notes, labels = analysis.score.played, analysis.score.bars.label.tolist()
    for first in range(1, len(labels) - 4, 9):
        near = notes.take((notes.bar >= first - 2) & (notes.bar <= first + 3))
        for step in every_step(analysis, BarRange(first, first + 1)):
            assert re.match(r"Bars? (\w+)", step.text)[1] in labels[max(first - 2, 0) : first + 3]
            if step.exercise and "trill" not in step.text:
                own = played(step).take(played(step).hand == step.exercise.hand)
                assert set(own.pitch_midi) <= set(near.pitch_midi), step.text


def test_the_first_tempo_of_the_steps_is_the_first_of_her_ladder():
    analysis = analyse(case("stride"))
    level = analysis.at_tempo(0.5).level_between(*BOTH_BARS)
    first = tempo_ladder(analysis, BOTH_BARS, level)[0]
    assert first.tempo == pytest.approx(0.5, abs=0.02)
    assert first.metronome in Adviser(analysis, Player(level=level)).steps(BOTH_BARS)[-1].text


@pytest.mark.parametrize(("name", "is_advised"), [("five-finger", False), ("chromatic", True)])
def test_an_easier_version_is_advised_only_for_bars_that_stay_far_too_hard(name, is_advised):
    last = steps(case(name), player=Player(level=1.0))[-1]
    assert ("easier version" in last.text) is is_advised
