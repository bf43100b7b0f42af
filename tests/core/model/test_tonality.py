import numpy as np
import pytest

from core.model.tonality import Mode, estimate_key, score_key
from tests.core.readers.midi_files import key, line, read

MAJOR = np.array([60, 62, 64, 65, 67, 69, 71, 72, 67, 64, 60])
MINOR = np.array([60, 62, 63, 65, 67, 68, 71, 72, 67, 63, 60])


@pytest.mark.parametrize(
    ("pitches", "name", "fifths"),
    [
        (MAJOR, "C major", 0),
        (MAJOR + 3, "E♭ major", -3),
        (MAJOR + 11, "B major", 5),
        (MINOR + 6, "F♯ minor", 3),
        (MINOR + 10, "B♭ minor", -5),
    ],
)
def test_estimate(pitches, name, fifths):
    found = estimate_key(pitches, np.ones(len(pitches)))
    assert (found.name, found.fifths, found.tonic) == (name, fifths, pitches[0] % 12)
    assert found.certainty > 0.8


def test_no_notes_and_all_twelve_notes_give_no_certainty():
    assert estimate_key(np.arange(0), np.ones(0)).certainty == 0
    assert estimate_key(np.arange(12), np.ones(12)).certainty == 0


def test_the_signature_names_an_enharmonic_key():
    tune = line((MAJOR + 1).tolist())
    assert score_key(read(key(7) + tune)).name == "C♯ major"
    assert score_key(read(key(-5) + tune)).name == "D♭ major"


def test_the_notes_choose_between_a_signatures_two_keys():
    assert score_key(read(key(-3) + line(MINOR.tolist()))).mode is Mode.MINOR
    assert score_key(read(key(-3) + line((MAJOR + 3).tolist()))).mode is Mode.MAJOR


def test_a_baroque_signature_with_a_flat_too_few():
    assert score_key(read(key(-2) + line(MINOR.tolist()))).name == "C minor"
