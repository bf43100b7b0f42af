from dataclasses import replace

import pytest

from core.features.context.instruments import find_instruments
from core.model.score import Part
from core.readers.read import read_score
from tests.core.features.music import DUO


def instruments(*names, program=None):
    parts = tuple(Part(name, range(n, n + 1), "", program) for n, name in enumerate(names))
    score = replace(read_score(DUO), parts=parts, played_parts=())
    return [instrument.kind for instrument in find_instruments(score)]


@pytest.mark.parametrize(
    ("name", "instrument"),
    [
        ("Violino II", "violin"),
        ("Vln. 1", "violin"),
        ("Violoncelle", "cello"),
        ("Viole", "viola"),
        ("Contrabbasso", "double_bass"),
        ("Bass Clarinet in B♭", "clarinet"),
        ("Tenor Sax", "saxophone"),
        ("Alto Flute", "flute"),
        ("Flûte", "flute"),
        ("Corno inglese", "english_horn"),
        ("Corni in F", "horn"),
        ("Trombone", "trombone"),
        ("Clavicembalo", "harpsichord"),
        ("Klavier", "piano"),
        ("Contratenor", "alto"),
        ("Bassus II", "bass"),
        ("Singstimme", "voice"),
        ("Theremin", "unknown"),
    ],
)
def test_an_instrument_is_known_by_its_name(name, instrument):
    assert instruments(name) == [instrument]


def test_a_bass_or_alto_is_known_by_its_company():
    assert instruments("Violon", "Alto", "Basse") == ["violin", "viola", "double_bass"]
    assert instruments("Soprano", "Alto", "Bass", "Organ") == ["soprano", "alto", "bass", "organ"]
    assert instruments("Bass", "Piano") == ["bass", "piano"]


def test_the_midi_program_decides_only_where_the_name_does_not():
    assert instruments("Track 3", "Oboe", program=42) == ["cello", "oboe"]
