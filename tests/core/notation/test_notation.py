import re
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pytest
import verovio
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from core.model.score import Pedal
from core.notation.grid import QUARTER
from core.notation.musicxml import to_musicxml
from core.readers.read import read_score
from tests.core.readers.midi_files import key, line, metre, note, read, tempo
from tests.support import CASES

SCORES = sorted(path for path in CASES.glob("*.*") if path.suffix != ".json")


def tree(*tracks):
    return etree.fromstring(to_musicxml(read(*tracks)))


def rhythm(root, voice=1):
    """Such as "quarter. eighth~ | eighth r:eighth", with a tuplet's number after a slash."""

    def word(element):
        return (
            "r:" * (element.find("rest") is not None)
            + element.findtext("type")
            + "." * len(element.findall("dot"))
            + "".join(f"/{n}" for n in element.xpath("time-modification/actual-notes/text()"))
            + "~" * len(element.xpath("tie[@type='start']"))
        )

    path = f"note[voice={voice} and not(chord)]"
    return " | ".join(" ".join(map(word, bar.xpath(path))) for bar in root.iter("measure"))


def melody(*lengths):
    onsets = accumulate(lengths, initial=0)
    return [
        e
        for i, (t, n) in enumerate(zip(onsets, lengths, strict=False))
        for e in note(t, n, 67 + i % 3 * 3)
    ]


def beams(root):
    marks = {"begin": "[", "continue": "-", "end": "]", None: "."}
    return "".join(marks[n.findtext("beam")] for n in root.xpath("//note[voice=1 and not(chord)]"))


@pytest.mark.parametrize(
    ("signature", "lengths", "expected"),
    [
        ((4, 4), (1.5, 0.5, 2), "quarter. eighth half"),
        ((4, 4), (1.5, 1, 1.5), "quarter. eighth~ eighth quarter."),
        ((4, 4), (1, 2, 1), "quarter half quarter"),
        ((2, 4), (0.5, 1, 0.5), "eighth quarter eighth"),
        ((3, 4), (1, 3), "quarter half~ | quarter r:quarter r:quarter"),
        ((6, 8), (1, 1, 1), "quarter eighth~ eighth quarter"),
        ((6, 8), (3,), "half."),
        ((2, 4), (2 / 3, 1 / 3, 1), "quarter/3 eighth/3 quarter"),
        ((2, 4), (2 / 3,) * 3, "quarter/3 quarter/3 quarter/3"),
        ((2, 4), (0.5, 1 / 6, 1 / 6, 1 / 6, 1), "eighth 16th/3 16th/3 16th/3 quarter"),
        ((2, 4), (0.2,) * 5 + (1,), "16th/5 " * 5 + "quarter"),
        ((2, 4), (1, 0.875, 0.125), "quarter eighth.~ 32nd 32nd"),
    ],
)
def test_rhythms(signature, lengths, expected):
    assert rhythm(tree(tempo(50) + metre(*signature) + melody(*lengths))) == expected


def test_beams_follow_the_metre():
    assert beams(tree(metre(6, 8) + melody(*[0.5] * 6))) == "[-][-]"
    assert beams(tree(metre(3, 4) + melody(*[0.5] * 6))) == "[][][]"
    assert beams(tree(melody(*[0.5] * 4, *[0.25] * 4, 1))) == "[--][--]."


def test_a_pickup_is_beamed_from_the_barline():
    assert beams(tree(metre(3, 8) + metre(3, 4, 1.5) + melody(0.5, 0.5, 0.5, 3))) == ".[]."


def test_only_a_chords_first_note_has_the_beam():
    root = tree(line([(60, 64, 67)] * 4, length=0.5))
    assert (len(root.xpath("//beam")), root.xpath("//note[chord]/beam")) == (4, [])


def test_a_held_note_gets_its_own_voice():
    root = tree(note(0, 4, 60) + line([64, 65, 67, 69]))
    assert (rhythm(root, 1), rhythm(root, 2)) == (" ".join(["quarter"] * 4), "whole")
    assert root.xpath("//note[voice=2]/stem/text()") == ["down"]


def test_accidentals_last_a_bar_in_one_octave():
    root = tree(key(1) + line([66, 65, 65, 77, 65, 64, 66, 67]))
    signs = [n.findtext("accidental") for n in root.xpath("//note[pitch]")]
    assert signs == [None, "natural", None, "natural", "natural", None, "sharp", None]


def test_b_sharp_stands_in_the_octave_below_its_sound():
    first = tree(key(4) + line([60, 61, 64, 68])).find(".//pitch")
    assert [child.text for child in first] == ["B", "1", "3"]


def test_clefs_change_for_a_passage_and_not_for_a_note():
    left = [48, 52, 64, 52] * 2 + [67, 72, 76, 72] * 2
    root = tree(line([84] * 16), line(left))
    assert [
        bar.xpath("attributes/clef[@number=2]/sign/text()") for bar in root.iter("measure")
    ] == [
        ["F"],
        [],
        ["G"],
        [],
    ]


def test_very_high_bars_go_under_an_octave_bracket():
    root = tree(line([72] * 4 + [96, 100, 103, 100] * 2 + [72] * 4))
    assert [bar.xpath(".//octave-shift/@type") for bar in root.iter("measure")] == [
        [],
        ["down"],
        ["stop"],
        [],
    ]


def test_changes_of_key_metre_and_tempo():
    root = tree(tempo(80) + key(2) + key(-1, 4) + metre(6, 8, 4) + tempo(120, 4) + line([62] * 7))
    assert root.xpath("//fifths/text()") == ["2", "-1"]
    assert root.xpath("//beats/text()") == ["4", "6"]
    assert [len(mark) for mark in root.iter("metronome")] == [2, 3]  # the second is dotted
    assert root.xpath("//per-minute/text()") == ["80", "80"]


def test_a_title_stays_text():
    score = replace(read(line([60])), title="<b>&\x01")
    assert etree.fromstring(to_musicxml(score)).findtext(".//work-title") == "<b>& "


def check_is_drawn_whole(score):
    written = to_musicxml(score)
    root = etree.fromstring(written)
    assert root.xpath("//measure/@number") == score.bars.label.tolist()
    for bar in root.iter("measure"):
        timed = bar.xpath("note[duration and not(chord)]")
        lengths = {}
        for element in timed:
            voice = element.findtext("voice")
            lengths[voice] = lengths.get(voice, 0) + int(element.findtext("duration"))
        assert set(lengths.values()) == {int(bar.findtext("backup/duration"))}
    expected = {f"n{written_id}" for written_id in score.played.written_id}
    expected |= {f"m{bar}" for bar in range(len(score.bars))}
    assert sorted(root.xpath("//measure/@id | //note/@id")) == sorted(expected)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "expandNever": True})
    toolkit.loadData(written.decode())
    assert set(re.findall(r'<g id="([mn]\d+)"', toolkit.renderToSVG(1))) >= expected


@pytest.mark.parametrize("path", SCORES, ids=lambda path: path.name)
def test_every_case_is_drawn_whole(path):
    check_is_drawn_whole(read_score(path))


@given(
    st.lists(
        st.tuples(st.integers(0, 3000), st.integers(1, 2500), st.integers(0, 127)), min_size=1
    ),
    st.sampled_from([(4, 4), (3, 8), (7, 16), (3, 2), (41, 32)]),
)
def test_any_notes_are_drawn_whole(notes, signature):
    events = [e for onset, length, pitch in notes for e in note(onset / 480, length / 480, pitch)]
    check_is_drawn_whole(read(metre(*signature) + events))


def test_reading_our_notation_gives_the_same_notes(tmp_path):
    right = melody(1.5, 1, 1 / 6, 1 / 6, 1 / 6, 2.5, 0.5) + note(0, 3, 62)
    score = read(key(-4) + metre(3, 4) + right, line([(44, 51), 47, (43, 50)], length=2))
    (path := tmp_path / "ours.musicxml").write_bytes(to_musicxml(score))
    again = read_score(path).played
    for column in ("onset_quarter", "duration_quarter", "pitch_midi", "spelling_fifths", "hand"):
        np.testing.assert_allclose(getattr(again, column), getattr(score.played, column))


def test_fingers_are_written_on_their_notes():
    score = read(melody(1, 1, 1, 1))
    score = replace(score, notes=replace(score.notes, finger=np.array([1, 0, 3, 5])))
    notes = etree.fromstring(to_musicxml(score)).xpath("//note[pitch]")
    assert [each.findtext(".//fingering") for each in notes] == ["1", None, "3", "5"]


def test_pedalling_is_written_at_the_notes_that_it_catches():
    pedal = Pedal(np.array([0.1, 2.2, 5.0]), np.array([2.05, 4.0, 8.0]))
    root = etree.fromstring(to_musicxml(replace(read(melody(*[1] * 8)), pedal=pedal)))
    marks = [
        [
            (mark.find(".//pedal").get("type"), int(mark.findtext("offset", "0")) / QUARTER)
            for mark in bar.xpath("direction[.//pedal]")
        ]
        for bar in root.iter("measure")
    ]
    assert marks == [
        [("start", 0), ("change", 2), ("stop", 3.875)],
        [("start", 1), ("stop", 3.875)],
    ]
