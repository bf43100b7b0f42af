"""The pedal, jumps, ornaments, fermatas and ritardandos, from the file to the keys."""

import json

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from core.difficulty.analysis import analyse
from core.model.repeats import performance_order
from core.playback import midi
from core.playback.messages import SAMPLE_RATE
from core.playback.performance import perform
from core.playback.piano import Piano
from core.playback.request import Excerpt, Options
from core.playback.sequencer import Sequencer
from core.readers.midi.reader import read_midi
from core.readers.read import read_score
from tests.core.playback.scores import score_of
from tests.core.readers import midi_files
from tests.core.readers.building import kern, musicxml, note, part, read, words
from tests.support import CASES

EXPECTED = json.loads((CASES / "playback/expected.json").read_text("utf-8"))
WHOLE, FOUR = note("C4", 4), note("C4") * 4
REPEAT = '<barline><repeat direction="backward"/></barline>'


def sign(element):
    return f"<direction><direction-type><{element}/></direction-type></direction>"


def ending(number):
    return f'<barline location="left"><ending number="{number}" type="start"/></barline>'


def stretches(score):
    return np.column_stack([score.pedal.down_quarter, score.pedal.up_quarter]).tolist()


@pytest.fixture
def score(tmp_path):
    return lambda *bars: read(tmp_path, musicxml(part(*bars)))


@pytest.mark.parametrize("name", EXPECTED)
def test_case_is_played_as_written(name):
    written = read_score(CASES / "playback" / name)
    played = perform(written, Excerpt())
    keys = played.keystrokes.pitch_midi.tolist()
    found = {
        "keys": keys,
        "pitches": sorted(set(keys)),
        "bars": performance_order(written).tolist(),
        "pedalled": len(played.pedal) > 0,
    }
    assert {key: found[key] for key in EXPECTED[name]} == EXPECTED[name]


@pytest.mark.parametrize(
    ("bars", "order"),
    [
        ([WHOLE + REPEAT, WHOLE + words("Fine"), WHOLE + words("D.C. al Fine")], "001201"),
        (
            [WHOLE, sign("segno") + WHOLE + words("To Coda"), WHOLE + words("D.S. al Coda"), WHOLE],
            "01213",
        ),
        (
            [WHOLE + sign("coda"), WHOLE + words("D.C. al Coda"), sign("coda") + WHOLE, WHOLE],
            "01023",
        ),
        (
            [
                WHOLE,
                ending(1) + WHOLE + REPEAT,
                ending(2) + WHOLE + words("Fine"),
                words("D.C.") + WHOLE,
            ],
            "0102302",
        ),
        ([WHOLE, words("Trio") + WHOLE, WHOLE + words("Menuetto da capo") + REPEAT], "0120120"),
        ([WHOLE + words("Fine"), WHOLE + words("D.C."), WHOLE, WHOLE + words("D.C.")], "010230"),
        ([WHOLE, WHOLE + words("Menuetto da capo") + '<sound dacapo="yes"/>'], "01"),
        ([WHOLE, WHOLE + words("D.S.")], "01"),
        ([WHOLE + words("pp on D.C."), WHOLE], "01"),
    ],
    ids=[
        "fine",
        "segno",
        "coda signs",
        "endings",
        "trio",
        "two trios",
        "lone trio",
        "no segno",
        "a remark",
    ],
)
def test_jumps(score, bars, order):
    assert "".join(map(str, performance_order(score(*bars)))) == order


def test_an_expansion_list_beats_the_repeat_signs(tmp_path):
    text = "**kern / *>[A,B,A] / *>norep[A,B] / *>A / 1c / *>B / =2:|! / 1d"
    assert performance_order(read(tmp_path, kern(text))).tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("ornament", "keys"),
    [
        ("<inverted-mordent/>", [69, 71, 69]),
        ('<mordent long="yes"/>', [69, 67, 69, 67, 69]),
        ("<mordent/><accidental-mark>sharp</accidental-mark>", [69, 68, 69]),
        ("<turn/>", [71, 69, 67, 69]),
        ("<inverted-turn/>", [67, 69, 71, 69]),
        ("<delayed-turn/>", [69, 71, 69, 67, 69]),
        ('<turn/><accidental-mark placement="below">sharp</accidental-mark>', [71, 69, 68, 69]),
        (
            "<turn/><accidental-mark>flat</accidental-mark><accidental-mark>sharp</accidental-mark>",
            [70, 69, 68, 69],
        ),
    ],
)
def test_ornaments(score, ornament, keys):
    bar = note("A4", 4, inside=f"<notations><ornaments>{ornament}</ornaments></notations>")
    played = perform(score(bar), Excerpt()).keystrokes
    assert played.pitch_midi.tolist() == keys
    assert (played.onset_seconds[-1] > 2) == ("delayed" in ornament)
    assert played.end_seconds[-1] == approx(2.4)


@pytest.mark.parametrize(
    ("token", "keys"), [("1aw", [69, 68, 69]), ("1am", [69, 70, 69]), ("1asSSs", [71, 69, 68, 69])]
)
def test_kerns_ornaments_state_their_steps(tmp_path, token, keys):
    played = perform(read(tmp_path, kern(f"**kern / {token}")), Excerpt())
    assert played.keystrokes.pitch_midi.tolist() == keys


def test_a_fermata_in_both_hands_is_held_once_and_after_the_moving_notes(tmp_path):
    text = "**kern | **kern / *MM60 | * / 1C; | 2c / . | 4d / . | 4e; / = | = / 1C | 1f"
    onsets = perform(read(tmp_path, kern(text)), Excerpt()).keystrokes.onset_seconds
    assert np.unique(onsets) == approx([0, 2, 3, 5])


def test_a_ritardando_slows_until_a_tempo_and_changes_no_level(score):
    plain = score(words("", 60) + FOUR, FOUR, FOUR)
    slowed = score(words("", 60) + FOUR, words("rit.") + FOUR, words("a tempo") + FOUR)
    gaps = np.diff(perform(slowed, Excerpt()).keystrokes.onset_seconds)
    assert [*gaps[:4], *gaps[8:]] == approx([1] * 7)
    assert (np.diff(gaps[3:8]) > 0).all()
    assert (slowed.seconds, analyse(slowed).level) == (plain.seconds, analyse(plain).level)


@pytest.mark.parametrize("direction", [words("senza rit."), words("rit.", 40)])
def test_no_slowing_is_added_where_it_is_forbidden_or_already_made(score, direction):
    assert score(words("", 60) + FOUR, direction + FOUR).bends == ()


def test_pedal_marks(score):
    down, change, up = (sign(f'pedal type="{kind}"') for kind in ("start", "change", "stop"))
    pedalled = score(down + WHOLE, change + WHOLE + up, words("Ped.") + WHOLE, WHOLE, WHOLE)
    assert stretches(pedalled) == [[0, 4], [4, 8], [8, 12]]


def test_a_change_of_pedal_drops_the_old_harmony():
    played = perform(
        score_of("*ped|*|*; 4C | 4r; 4r | 4e; *Xped|*|*; *ped|*|*; 4D | 4r; 4r | 4f"), Excerpt()
    )
    assert played.keystrokes.end_seconds == approx([0.5, 1, 1.5, 2])
    assert played.sounds.end_seconds == approx([1, 1, 2, 2])


def test_the_pedal_is_heard():
    piano = Piano()

    def after_a_second(mark):
        played = perform(score_of(f"{mark}|*|*; 8C | 8c; 2..r | 2..r"), Excerpt())
        samples = Sequencer(played, Options(), piano, 5).next_chunk().samples
        return samples[SAMPLE_RATE : SAMPLE_RATE * 3 // 2].std()

    assert after_a_second("*ped") > 5 * after_a_second("*")


def test_the_pedal_is_repeated_and_goes_out_to_midi_and_back(score):
    bar = sign('pedal type="start"') + FOUR + sign('pedal type="stop"') + REPEAT
    exported = midi.for_export(perform(score(bar), Excerpt()), Options())
    assert np.array(stretches(read_midi(exported, ()))) == approx(np.array([[0.05, 4], [4.05, 8]]))


def test_two_tracks_that_change_the_pedal_together_change_it():
    def hand(pitch, channel):
        moves = [(0, 127), (2, 0), (2, 127), (4, 0)]
        pedal = [(at, bytes([0xB0 | channel, 64, value])) for at, value in moves]
        return midi_files.line([pitch] * 4, channel=channel) + pedal

    assert stretches(midi_files.read(hand(72, 0), hand(48, 1))) == [[0, 2], [2, 4]]
