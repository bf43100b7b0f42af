from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from core.model.score import Hand, Marking, NoteFlag
from core.playback.performance import perform
from core.playback.request import Excerpt
from core.readers.read import read_score
from tests.core.playback.scores import score_of
from tests.support import CASES

ONE_PART = """<score-partwise><part-list><score-part id="P"/></part-list><part id="P">{}</part>
</score-partwise>"""


def right_hand(lines, excerpt=None, **header):
    return perform(score_of(lines, **header), excerpt or Excerpt()).keystrokes.heard(Hand.RIGHT)


def unstated_trill(lines, **header):
    """Kern states the step of every trill, which other formats leave to the key."""
    score = score_of(lines, **header)
    notes = replace(score.notes, flags=score.notes.flags & ~int(NoteFlag.UPPER_TONE))
    return perform(replace(score, notes=notes), Excerpt()).keystrokes.heard(Hand.RIGHT)


@pytest.fixture
def with_endings(tmp_path):
    signs = {
        "C": "<attributes><divisions>1</divisions></attributes>",
        "E": '<barline location="left"><ending number="1" type="start"/></barline><barline>'
        '<ending number="1" type="stop"/><repeat direction="backward"/></barline>',
        "F": '<barline location="left"><ending number="2" type="start"/></barline>',
    }
    bars = (
        f"<measure>{signs.get(step, '')}<note><pitch><step>{step}</step><octave>5</octave></pitch>"
        "<duration>4</duration></note></measure>"
        for step in "CDEF"
    )
    (path := tmp_path / "endings.musicxml").write_text(ONE_PART.format("".join(bars)))
    return read_score(path)


@pytest.mark.parametrize(
    ("excerpt", "bars"),
    [
        (Excerpt(), [0, 1, 2, 0, 1, 3]),
        (Excerpt(1), [1, 2, 0, 1, 3]),
        (Excerpt(3), [3]),
        (Excerpt(1, 2), [1, 2]),
    ],
)
def test_the_piece_takes_repeats_and_the_cursor_goes_back_with_them(with_endings, excerpt, bars):
    performance = perform(with_endings, excerpt)
    keys = performance.keystrokes
    assert keys.pitch_midi.tolist() == [[72, 74, 76, 77][bar] for bar in bars]
    cursor = [performance.written_quarter(seconds) for seconds in keys.onset_seconds]
    assert cursor == approx([4 * bar for bar in bars], abs=1e-6)


def test_a_passage_keeps_the_dynamic_that_stands_before_it():
    lines = "=1; 1C | 1c | pp; =2; 1C | 1c; =3; 1C | 1c | ff"
    soft, same, loud = right_hand(lines).velocity_midi
    assert soft == same == right_hand(lines, Excerpt(1, 1)).velocity_midi[0] < loud - 40


def test_a_sforzando_is_one_chord_and_fp_goes_on_softly():
    lines = "4C | 4c | mf; 4C | 4c | sfz; 4C | 4c; 4C | 4c | fp; =2; 1C | 1c"
    first, accent, after, forte, piano = right_hand(lines).velocity_midi
    assert piano < first == after < min(accent, forte)


def test_a_crescendo_leads_to_the_next_sign():
    score = score_of("4C | 4c; 4C | 4c; 4C | 4c; 4C | 4c; =2; 2C | 2c; 2C | 2c")
    signs = (Marking(0, 0, "cresc"), Marking(0, 0, "p"), Marking(4, 0, "f"), Marking(4, 0, "dim"))
    keys = perform(replace(score, dynamics=signs), Excerpt()).keystrokes.heard(Hand.LEFT)
    assert np.sign(np.diff(keys.velocity_midi)).tolist() == [1, 1, 1, 1, -1]


def test_hairpins_are_heard_and_do_not_drift(tmp_path):
    text = (CASES / "no-tempo.musicxml").read_text()
    note = text[text.index("<note>") : text.index("</measure>")]
    wedge = '<direction><direction-type><wedge type="diminuendo"/></direction-type></direction>'
    bars = f"</measure><measure>{wedge}{note}" * 12
    (path := tmp_path / "hairpins.musicxml").write_text(text.replace(note, note + bars))
    levels = perform(read_score(path), Excerpt()).keystrokes.heard(Hand.RIGHT).velocity_midi
    assert levels[0] > levels[2] > levels[-1] == levels[0] - 16


@pytest.mark.parametrize(
    ("key", "note", "above"), [("", "e", 65), ("f#", "e", 66), ("b-", "a", 70)]
)
def test_a_trill_goes_to_the_next_note_of_the_key(key, note, above):
    keys = unstated_trill(f"2C | 2{note}T; 2C | 2r", key=key)
    assert len(keys) > 8
    assert set(keys.pitch_midi[1::2]) == {above}
    assert keys.pitch_midi[0] == keys.pitch_midi[-1] < above
    assert keys.end_seconds[-1] == approx(1)


def test_a_trill_heeds_an_accidental_in_its_bar():
    assert unstated_trill("2C | 2f#; 2C | 2eT").pitch_midi[2] == 66


def test_a_mordent_is_quick_and_then_holds():
    keys = right_hand("1C | 1cM")
    assert keys.pitch_midi.tolist() == [60, 62, 60]
    assert keys.onset_seconds[-1] < 0.2 < 1.9 < keys.end_seconds[-1]


def test_grace_notes_come_before_the_beat_in_written_order():
    keys = right_hand("2C | 2c; . | 8qa; . | 8qg; 2C | 2f")
    assert keys.pitch_midi.tolist() == [60, 69, 67, 65]
    assert keys.onset_seconds == approx([0, 0.86, 0.93, 1])


def test_a_grace_note_at_the_very_start_is_heard():
    keys = right_hand(". | 8qd; 1C | 1c")
    assert keys.pitch_midi.tolist() == [62, 60]
    assert keys.onset_seconds == approx([0, 0.07])


def test_a_rolled_chord_rises_through_both_hands():
    keys = perform(score_of("1C: 1G: | 1e: 1cc:"), Excerpt()).keystrokes
    assert keys.pitch_midi.tolist() == [48, 55, 64, 72]
    assert keys.onset_seconds == approx([0, 0.04, 0.08, 0.12])


def test_staccato_is_short():
    keys = right_hand("1C | 2c'; . | 2c")
    assert keys.end_seconds - keys.onset_seconds == approx([0.5, 1])


def test_other_parts_accompany_but_not_a_hand_alone():
    score = score_of("1C | 1c")
    song = replace(score, notes=replace(score.notes, hand=np.array([Hand.LEFT, Hand.NONE])))
    keys = perform(song, Excerpt()).keystrokes
    assert sorted(keys.pitch_midi) == [48, 60]
    assert keys.heard(Hand.LEFT).pitch_midi.tolist() == [48]


def test_clicks_know_a_pickup():
    performance = perform(score_of("4C | 4c; =1; 2.C | 2.c", metre="3/4"), Excerpt())
    assert performance.count_in.onset_seconds == approx([-1, -0.5])
    assert performance.count_in.is_downbeat.tolist() == [True, False]
    assert performance.beats.onset_seconds == approx([0, 0.5, 1, 1.5])
    assert performance.beats.is_downbeat.tolist() == [False, True, False, False]


def test_compound_time_clicks_dotted_beats():
    performance = perform(score_of("2.C | 2.c", metre="6/8"), Excerpt())
    assert performance.beats.onset_seconds == approx([0, 0.75])
    assert performance.count_in.onset_seconds == approx([-1.5, -0.75])


def test_the_second_half_of_a_split_bar_has_no_downbeat():
    score = score_of("=1; 1C | 1c; =2; 2C | 2c; =; 2C | 2c; =3; 2C | 2c; =; 2C | 2c")
    downbeats = np.flatnonzero(perform(score, Excerpt()).beats.is_downbeat)
    assert downbeats.tolist() == [0, 4, 8]


@pytest.mark.parametrize(
    "path", sorted(set(CASES.glob("*.*")) - {CASES / "expected.json"}), ids=lambda path: path.name
)
def test_every_written_pitch_sounds(path):
    score = read_score(path)
    keys = perform(score, Excerpt()).keystrokes
    assert set(score.notes.pitch_midi) <= set(keys.pitch_midi)
    assert (keys.onset_seconds >= 0).all()
