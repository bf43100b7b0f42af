import json
import re

import mido
import pytest
from converter21.HumdrumConverter import HumdrumConverter
from lxml import etree
from music21.musicxml.m21ToXml import GeneralObjectExporter

from core.library.samples import samples
from core.readers.conversion.converter21 import from_kern
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_score
from core.readers.source import load_source
from core.support.markup import parse_xml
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


def test_kern_keeps_a_tempo_that_musicxml_would_take_for_an_editors_default(tmp_path):
    bars = (
        "=1 / !LO:TX:a:t=Allegro / 1c / =2 / 2d / *MM60 / 2e / =3 / *MM120 / !LO:TX:a:t=Vivace / 1f"
    )
    (tmp_path / "a.krn").write_text(kern(f"**kern / *M4/4 / *MM120 / {bars} / =="))
    tempo = read_score(converted(tmp_path / "a.krn", tmp_path / "out.musicxml")).tempo
    assert (tempo.onset_quarter.tolist(), tempo.qpm.round().tolist()) == ([0, 6, 8], [120, 60, 120])


def test_midi_keeps_the_changes_of_tempo_that_are_too_small_to_print(tmp_path):
    file = mido.MidiFile(ticks_per_beat=4, tracks=[track := mido.MidiTrack()])
    for beat in range(12):
        if qpm := {0: 80, 6: 84}.get(beat):
            track.append(mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(qpm)))
        track += [mido.Message("note_on", note=60), mido.Message("note_off", note=60, time=4)]
    file.save(tmp_path / "a.mid")
    tempo = read_score(converted(tmp_path / "a.mid", tmp_path / "out.musicxml")).tempo
    assert (tempo.onset_quarter.tolist(), tempo.qpm.round().tolist()) == ([0, 6], [80, 84])


def test_the_quick_export_writes_what_music21_does():
    def without_random_ids(data):
        return re.sub(rb'"[PI][0-9a-f]{32}"', b"", data)

    ours = from_kern(MAZURKA.read_bytes())
    music = HumdrumConverter().parseData(MAZURKA.read_text(encoding="utf-8"))
    exporter = GeneralObjectExporter()
    exporter.makeNotation = False
    theirs = etree.tostring(parse_xml(exporter.parse(music)), encoding="utf-8")
    assert without_random_ids(ours) == without_random_ids(theirs)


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
