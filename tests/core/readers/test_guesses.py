"""A flaw costs no more than itself, and whatever is guessed is said."""

import pytest

from core.readers.midi.reader import read_midi
from tests.core.readers import midi_files
from tests.core.readers.building import back, kern, musicxml, note, part, read

START, STOP = '<tie type="start"/>', '<tie type="stop"/>'
HIDDEN = 'print-object="no"'


def struck(score):
    return list(
        zip(score.notes.onset_quarter.tolist(), score.notes.pitch_midi.tolist(), strict=True)
    )


@pytest.mark.parametrize(
    ("old", "new", "has_d", "said"),
    [
        ("<step>D", "<step>H", False, "left out"),
        ("<step>D</step><octave>4", "<step>D</step><octave>11", False, "left out"),
        ("<step>D</step><octave>4</octave>", "<step>D</step>", False, "left out"),
        ("<duration>24<", "<duration>two<", True, "from its shape"),
        ("<duration>24<", "<duration>2400000<", True, "from its shape"),
        ("<duration>24</duration>", "", True, "from its shape"),
        ("<divisions>12", "<divisions>0", True, "no unit"),
        ("<beat-type>4", "<beat-type>0", True, "time signature of bar 1"),
    ],
)
def test_one_flaw_in_musicxml(tmp_path, old, new, has_d, said):
    bar = note("C4") + note("D4", 2, inside="<type>half</type>") + note("E4")
    score = read(tmp_path, musicxml(part(bar)).replace(old, new))
    assert struck(score) == [(0, 60), *[(1, 62)] * has_d, (3, 64)]
    assert [said in guess for guess in score.guesses] == [True]


def test_stray_characters_in_xml_do_no_harm(tmp_path):
    header = "<movement-title>Jack & Jill\x0c&#x1;</movement-title>"
    assert read(tmp_path, musicxml(part(note("C4", 4)), header=header)).title == "Jack & Jill"


def test_guesses_of_one_kind_are_one_sentence(tmp_path):
    bars = [note("C4") + note("D4") + note("E4", 2)] * 9
    score = read(tmp_path, musicxml(part(*bars)).replace("<step>D", "<step>H"))
    assert score.guesses == (
        "What could not be read as a note in bars 1, 2, 3 and 6 more is left out.",
    )


def test_a_voice_that_crosses_the_staves_mid_bar_is_no_missing_backup(tmp_path):
    score = read(tmp_path, musicxml(part(note("C5", 2) + note("C3", 2, staff=2), staves=2)))
    assert (struck(score), score.guesses) == ([(0, 72), (2, 48)], ())


@pytest.mark.parametrize(
    ("line", "pitches"), [("4D | ??", [50]), ("4D 4f", [50, 65]), ("4D | 4f | 4g", [50, 65])]
)
def test_one_flaw_in_kern(tmp_path, line, pitches):
    score = read(tmp_path, kern(f"**kern | **kern / {line} / 4E | 4g"))
    assert struck(score) == [*((0, pitch) for pitch in pitches), (1, 52), (1, 67)]
    assert len(score.guesses) == 1


def test_one_flawed_byte_in_midi_costs_one_note():
    data = midi_files.midi(midi_files.line([60, 62, 64])).replace(b"\x90\x3e", b"\x90\xbe")
    score = read_midi(data, ())
    assert struck(score) == [(0, 60), (2, 64)]
    assert "damaged" in score.guesses[0]


@pytest.mark.parametrize(
    ("beats", "pickup", "starts"), [(3, 0, [0, 3, 6]), (3, 1, [0, 1, 4]), (4, 1, [0, 1, 5])]
)
def test_one_beat_bars_are_grouped_by_their_bass(beats, pickup, starts):
    tune = midi_files.line([72, 74, 76, 77] * 6)
    bass = midi_files.line([48, 43] * 2 + [48], length=beats, start=pickup, gate=1 / beats)
    bars = midi_files.read(midi_files.metre(1, 4) + tune + bass).bars
    assert (bars.start_quarter[:3].tolist(), set(bars.beats.tolist())) == (starts, {beats})


def test_uncounted_bars_take_their_numbers_from_the_bar_before(tmp_path):
    text = musicxml(part(*(note("C4", quarters) for quarters in (1, 3, 1, 4, 4, 4, 4))))
    for position, label in enumerate(["X1", "8", "X2", "9", "X3", "X4", "10"], 1):
        text = text.replace(f'number="{position}"', f"number='{label}'")
    assert read(tmp_path, text).bars.label.tolist() == ["0", "8", "8", "9", "9a", "9b", "10"]


@pytest.mark.parametrize("template", ["Untitled score", "[Title]", "Partition sans titre", "Piano"])
def test_the_printed_title_beats_a_templates_name(tmp_path, template):
    header = (
        f"<work><work-title>{template}</work-title></work>"
        '<credit><credit-words justify="center" font-size="12">for Anna</credit-words></credit>'
        '<credit><credit-words justify="left" font-size="22">Arabesque</credit-words></credit>'
    )
    assert read(tmp_path, musicxml(part(note("C4", 4)), header=header)).title == "Arabesque"


@pytest.mark.parametrize(
    "bar",
    [
        note("C4", 1, inside=START)
        + note("C4", 1, inside=STOP + START, attributes=HIDDEN)
        + note("C4", 2, inside=STOP),
        note("C4", 1)
        + note("r", 3)
        + back(4)
        + note("C4", 2, voice=2, inside=START, attributes=HIDDEN)
        + note("C4", 2, voice=2, inside=STOP),
    ],
    ids=["through a hidden note", "from a hidden double"],
)
def test_a_tie_from_a_hidden_note_is_not_struck_again(tmp_path, bar):
    score = read(tmp_path, musicxml(part(bar)))
    assert (struck(score), score.notes.duration_quarter.tolist()) == ([(0, 60)], [4])
