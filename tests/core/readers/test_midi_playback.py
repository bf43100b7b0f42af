import pytest

from core.model.score import NoteFlag
from tests.core.readers.midi_files import line, note, read, tempo


def written(events, qpm=100):
    notes = read(tempo(qpm) + events).notes
    columns = (notes.onset_quarter.round(3), notes.duration_quarter.round(3), notes.pitch_midi)
    return list(zip(*(column.tolist() for column in (*columns, notes.flags)), strict=True))


@pytest.mark.parametrize("gate", [0.8, 0.9, 0.95, 479 / 480, 1.05])
def test_early_and_late_releases_give_the_written_lengths(gate):
    notes = written(line([60, 62, None, 64], gate=gate))
    assert notes == [(0, 1, 60, 0), (1, 1, 62, 0), (3, 1, 64, 0)]


def test_a_real_rest_stays():
    assert written(note(0, 1.5, 60) + note(2, 0.5, 62) + note(3, 1, 64)) == [
        (0, 1.5, 60, 0),
        (2, 0.5, 62, 0),
        (3, 1, 64, 0),
    ]


def test_halved_eighths_are_staccato():
    notes = written(line([60, 62, 64], length=0.5, gate=0.5))
    assert [(length, flags) for _, length, _, flags in notes] == [(0.5, NoteFlag.STACCATO)] * 3


def test_a_roll_is_one_chord():
    events = note(0, 2, 60) + note(0.131, 1.869, 64) + note(0.265, 1.735, 67)
    assert written(events) == [(0, 2, pitch, NoteFlag.ROLLED) for pitch in (60, 64, 67)]


def test_a_measured_arpeggio_is_not_a_roll():
    events = note(0, 2, 60) + note(0.125, 1.875, 64) + note(0.25, 1.75, 67)
    assert [onset for onset, *_ in written(events)] == [0, 0.125, 0.25]


@pytest.mark.parametrize(
    "events",
    [note(1, 0.11, 74) + note(1.11, 0.89, 72), note(0.89, 0.11, 74) + note(1, 1, 72)],
    ids=["on the beat", "before it"],
)
def test_a_grace_note_gives_its_time_back(events):
    assert written(note(0, 0.5, 67) + events)[1:] == [(1, 1, 72, 0), (1, 0, 74, NoteFlag.GRACE)]


def test_a_played_trill_is_one_note():
    events = line([74, 72] * 9, length=1 / 9) + line([60] * 20, start=2)
    assert written(events)[:2] == [(0, 2, 72, NoteFlag.TRILL), (2, 1, 60, 0)]


def test_a_mordent_is_one_note():
    events = line([72, 71], length=0.1) + note(0.2, 0.8, 72)
    events = [(time * 1.1 if time < 0.5 else time, event) for time, event in events]
    assert written(events) == [(0, 1, 72, NoteFlag.ORNAMENT)]


@pytest.mark.parametrize("length", [1 / 8, 1 / 12, 1 / 6])
def test_a_measured_shake_keeps_its_notes(length):
    assert len(written(line([74, 72] * 12, length=length))) == 24


def test_a_run_of_seven_keeps_its_notes():
    notes = written(line([60, 62, 64, 65, 67, 69, 71], length=1 / 7) + note(1, 1, 72))
    assert [flags for *_, flags in notes] == [0] * 8
