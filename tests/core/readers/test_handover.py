"""A hand passes on what it cannot play, and keeps what it can."""

import numpy as np
import pytest

from core.model.score import Hand, NoteFlag
from core.readers.read import read_score
from tests.benchmarks.hand_spans import NEEDLESS, STRUCK, impossible_bars
from tests.core.readers import midi_files
from tests.core.readers.building import back, musicxml, note, part, read
from tests.support import CASES, DATA, needs_data

ROLLED = "<notations><arpeggiate/></notations>"


def voice(names, number, quarters=0.25):
    """Voices from 5 are the left hand's. A note after ^ is printed on the other staff."""
    home = 1 if number < 5 else 2
    return "".join(
        note(name.lstrip("^"), quarters, 3 - home if "^" in name else home, number)
        for name in names.split()
    )


def chord(names, inside=""):
    return "".join(
        note(name, 2, 2, 5, inside, before="<chord/>" * bool(place))
        for place, name in enumerate(names.split())
    )


def played(folder, *voices):
    plain = voice("C5", 1, 2) + back(2) + voice("C3 " * 8, 5)
    notes = read(folder, musicxml(part(back(2).join(voices), plain, staves=2, metre="2/4"))).played
    return notes.take(notes.bar == 0)


def right_hand(folder, *voices):
    notes = played(folder, *voices)
    return notes.pitch_midi[notes.hand == Hand.RIGHT].tolist()


RISING = "C2 G2 C3 G3 ^C4 ^E4 ^G4 ^C5"


def test_an_arpeggio_passes_to_the_hand_on_whose_staff_it_goes_on(tmp_path):
    assert right_hand(tmp_path, voice("C5", 1, 2), voice(RISING, 5)) == [72, 60, 64, 67, 72]


def test_a_falling_arpeggio_passes_to_the_left_hand(tmp_path):
    falling = voice("C6 G5 E5 C5 ^G3 ^E3 ^C3 ^G2", 1)
    assert right_hand(tmp_path, falling, voice("r", 5, 2)) == [84, 79, 76, 72]


@pytest.mark.parametrize(
    ("right", "left"),
    [
        (voice("C5 D5 C5 B4 C5 D5 C5 B4", 1), RISING),
        (voice("C7", 1, 2), RISING),
        (voice("C5", 1, 2), RISING.replace("^", "")),
        (voice("C5", 1, 2), "G3 ^E4 ^C4 ^E4 G3 ^E4 ^C4 ^E4"),
        (voice("r", 1, 2), "F3 G3 A3 B3 ^C4 ^D4 ^E4 ^F4"),
        (voice("r", 1, 2), "C3 ^C4 E3 ^E4 G3 ^G4 C3 ^C4"),
    ],
    ids=["a busy hand", "a distant hand", "one staff", "Alberti", "a scale", "broken octaves"],
)
def test_a_figure_stays_with_its_hand(tmp_path, right, left):
    assert np.count_nonzero(played(tmp_path, right, voice(left, 5)).hand == Hand.LEFT) == 8


@pytest.mark.parametrize(
    ("above", "mark", "right"), [("C5", "", [64, 72]), ("C6", "", [84]), ("C5", ROLLED, [72])]
)
def test_the_top_of_a_wide_chord_goes_to_a_hand_that_reaches_it(tmp_path, above, mark, right):
    assert right_hand(tmp_path, voice(above, 1, 2), chord("C2 G2 E4", mark)) == right


def test_a_hand_in_a_distant_run_has_no_time_to_help(tmp_path):
    run = voice("C7 D7 E7 F7 r F7 E7 D7", 1)
    low = voice("r", 5, 1) + chord("C2 E4").replace("<duration>24", "<duration>3")
    assert 64 not in right_hand(tmp_path, run, low)


def test_a_voice_too_far_above_a_held_bass_changes_hands_whole(tmp_path):
    voices = voice("G4 A4", 1, 1), voice("B3 C4 D4 E4", 5, 0.5), voice("G2", 6, 2)
    assert right_hand(tmp_path, *voices) == [59, 67, 60, 62, 69, 64]


def test_a_held_inner_note_changes_hands_when_the_bass_walks_away(tmp_path):
    voices = voice("G4 A4", 1, 1), voice("E4", 5, 2), voice("E3 C3 A2 F2", 6, 0.5)
    assert right_hand(tmp_path, *voices) == [64, 67, 69]


def test_an_arpeggio_over_a_held_bass_is_left_to_the_pedal_under_a_melody(tmp_path):
    voices = voice("G4 A4 G4 F4", 1, 0.5), voice("r G2 E3 C4 E4 C4 E3 G2", 5), voice("C2", 6, 2)
    assert right_hand(tmp_path, *voices) == [67, 69, 67, 65]


def test_a_grace_note_goes_with_its_note(tmp_path):
    tenor = note("D4", 0, 2, 5, before="<grace/>") + voice("E4", 5, 2)
    notes = played(tmp_path, voice("G4", 1, 2), tenor, voice("C2", 6, 2))
    assert notes.hand[notes.has(NoteFlag.GRACE)].tolist() == [Hand.RIGHT]


def test_a_track_gives_up_a_note_although_it_has_only_one_voice():
    score = midi_files.read(
        midi_files.line([76] * 4), midi_files.line([48, 50, (41, 69), 48], channel=1)
    )
    assert score.played.pitch_midi[score.played.hand == Hand.LEFT].tolist() == [48, 50, 41, 48]


@pytest.mark.parametrize(
    ("name", "right", "left"),
    [
        ("inner-voice-in-left-track.mid", [4] * 8 + [6], [4] * 9),
        ("student-and-backing.mid", [4, 4], [2, 2]),
        ("duet.mid", [4, 4], [4, 4]),
    ],
)
def test_each_hand_has_its_notes(name, right, left):
    notes = read_score(CASES / "hands" / name).played
    assert [np.bincount(notes.bar[notes.hand == hand]).tolist() for hand in (0, 1)] == [right, left]


@needs_data
def test_clair_de_lune_shares_its_arpeggios():
    notes = read_score(DATA / "everyday" / "clair-de-lune.mxl").played
    middle = notes.take((notes.bar >= 26) & (notes.bar < 40))
    assert set(middle.hand[middle.written_staff < middle.staff]) == {Hand.RIGHT}
    assert set(middle.hand[(middle.written_staff == 1) & (middle.staff == 1)]) == {Hand.LEFT}


@needs_data
def test_a_fugue_has_no_chord_that_the_other_hand_could_have_eased():
    notes = read_score(DATA / "asap" / "midi" / "Bach_Fugue_bwv_860.mid").played
    assert impossible_bars(notes, notes.staff == 1)[NEEDLESS]
    assert not impossible_bars(notes, notes.hand == Hand.LEFT)[STRUCK]
