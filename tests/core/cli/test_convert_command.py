import json

import pytest
from lxml import etree

from core.library.samples import samples
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_score
from core.readers.source import load_source
from tests.core.readers.building import kern
from tests.support import CASES, hardbars

MAZURKA = next(sample.path for sample in samples() if sample.path.suffix == ".krn")


def converted(path, target):
    result = hardbars("convert", path, "-o", target)
    assert (result.returncode, result.stderr) == (0, "")
    return target


def tree(path):
    return musicxml_root(load_source(path).content.data)


def struck(path):
    notes = read_score(path).notes
    return sorted(zip(notes.bar, notes.onset_quarter.round(3), notes.pitch_midi, strict=True))


@pytest.mark.parametrize("name", ["out.musicxml", "out.mxl"])
def test_musicxml_loses_nothing(tmp_path, name):
    original = samples()[5].path
    copy = converted(original, tmp_path / name)
    assert tree(original).find(".//slur") is not None
    assert etree.tostring(tree(copy)) == etree.tostring(tree(original))


@pytest.mark.parametrize("name", ["study.abc", "held-chord.mid", "metre-in-one-track.mid"])
def test_other_formats_keep_their_notes(tmp_path, name):
    assert struck(converted(CASES / name, tmp_path / "out.musicxml")) == struck(CASES / name)


def test_kern_keeps_its_slurs_and_dynamics(tmp_path):
    copy = converted(MAZURKA, tmp_path / "out.musicxml")
    assert struck(copy) == struck(MAZURKA)
    assert all(tree(copy).find(f".//{mark}") is not None for mark in ("slur", "dynamics"))


@pytest.mark.parametrize(("score", "name"), [("gone.xml", "a.mxl"), ("repeat.musicxml", "a.pdf")])
def test_a_bad_request_gets_one_sentence_and_no_file(tmp_path, score, name):
    result = hardbars("convert", CASES / score, "-o", tmp_path / name)
    assert (result.returncode, result.stderr.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])


def test_analyze_lists_the_notes_that_are_struck(tmp_path):
    (path := tmp_path / "a.krn").write_text(
        kern(
            "**kern | **kern | **fing / =1 | =1 | =1 / . | 8ddq | . / 2C | [2cc | 3"
            " / =2 | =2 | =2 / 2r | 4cc] | . / . | 4e 4g | 1 5"
        )
    )
    notes = json.loads(hardbars("analyze", path, "--json", "--notes").stdout)["notes"]
    assert list(notes[0]) == ["bar", "start", "length", "pitch", "hand", "finger"]
    assert [tuple(note.values()) for note in notes] == [
        (0, 0, 0, 74, "right", None),
        (0, 0, 2, 48, "left", None),
        (0, 0, 3, 72, "right", 3),
        (1, 3, 1, 64, "right", 1),
        (1, 3, 1, 67, "right", 5),
    ]
    assert "3.000  C5    right  3" in hardbars("analyze", path, "--notes").stdout
