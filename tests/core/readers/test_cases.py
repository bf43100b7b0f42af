"""Each small score in tests/cases gives the values in expected.json."""

import json

import numpy as np
import pytest

from core.model.score import Hand, NoteFlag
from core.readers.read import read_score
from tests.support import CASES

EXPECTED = {
    folder + name: values
    for folder in ("", "reading/")
    for name, values in json.loads((CASES / folder / "expected.json").read_text("utf-8")).items()
}


@pytest.mark.parametrize("name", EXPECTED)
def test_case_gives_its_bars_notes_and_tempo(name):
    score = read_score(CASES / name)
    notes = score.played.take(~score.played.has(NoteFlag.GRACE))

    def count(rows):
        return np.bincount(notes.bar[rows], minlength=len(score.bars)).tolist()

    found = {
        "notes": count(slice(None)),
        "right": count(notes.hand == Hand.RIGHT),
        "left": count(notes.hand == Hand.LEFT),
        "start": score.bars.start_quarter.tolist(),
        "label": score.bars.label.tolist(),
        "key": abs(score.bars.key_fifths).tolist(),
        "title": score.title,
        "tempo_source": score.tempo.origin,
    }
    expected = EXPECTED[name]
    for field in expected.keys() & found.keys():
        assert found[field] == expected[field], field
    for qpm, right in zip(
        score.tempo.qpm_at(found["start"]), expected.get("qpm", []), strict=False
    ):
        assert right["from"] <= qpm <= right["to"] if isinstance(right, dict) else qpm == right


@pytest.mark.parametrize(
    ("clef", "pitch"), [("<clef-octave-change>-1</clef-octave-change>", 72), ("", 60)]
)
def test_an_octave_clef_stated_again_as_a_transposition_shifts_nothing(tmp_path, clef, pitch):
    transpose = "<transpose><chromatic>0</chromatic><octave-change>-1</octave-change></transpose>"
    text = (CASES / "no-tempo.musicxml").read_text().replace("</clef>", f"{clef}</clef>{transpose}")
    (tmp_path / "tenor.musicxml").write_text(text)
    assert read_score(tmp_path / "tenor.musicxml").notes.pitch_midi.tolist() == [pitch]


def test_two_parts_listed_left_hand_first(tmp_path):
    text = (CASES / "two-parts.musicxml").read_text()
    (tmp_path / "x.musicxml").write_text(text.replace("<octave>5", "<octave>1"))
    notes = read_score(tmp_path / "x.musicxml").played
    assert (notes.pitch_midi.tolist(), notes.hand.tolist()) == ([24, 48], [Hand.LEFT, Hand.RIGHT])


@pytest.mark.parametrize(("typed", "qpm"), [("♩ = 112/120", 116), ("80 = ♩.", 120)])
def test_rarer_ways_to_type_a_mark(tmp_path, typed, qpm):
    mark = f"<direction><direction-type><words>{typed}</words></direction-type></direction><note>"
    text = (CASES / "no-tempo.musicxml").read_text().replace("<note>", mark)
    (tmp_path / "x.musicxml").write_text(text, encoding="utf-8")
    assert read_score(tmp_path / "x.musicxml").tempo.qpm.tolist() == [qpm]
