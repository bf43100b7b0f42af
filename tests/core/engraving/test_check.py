"""The check itself: it is shown a page of one piece, and the Score of a slightly different one."""

from contextlib import chdir

import pytest
from lxml import etree

from core.engraving.check import PageCheck
from core.engraving.layout import Layout
from core.engraving.misreading import Fault
from core.engraving.musicxml import NAMES, label
from core.engraving.sight_reading import sight_read
from core.engraving.svg_tree import Page
from core.engraving.system import EngravingRequest
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_source
from tests.core.engraving.drawing import back, clef, musicxml, note, octave

SHARP = "<accidental>sharp</accidental>"


def faults(drawn, meant=None):
    """Of the file as Verovio draws it unaided."""
    root, score = musicxml_root(drawn.data), read_source(meant or drawn)
    label(root)
    with chdir("."):
        layout = Layout(EngravingRequest(drawn), NAMES)
        layout.load(layout.to_mei(etree.tostring(root, encoding="unicode"), "musicxml"))
        bars = sight_read(Page(layout.page(0)), NAMES)
    found = PageCheck(score, score.notes).misreadings(bars, range(len(score.bars)))
    return [(each.fault, each.written_id) for each in found]


@pytest.mark.parametrize("fifths", [-6, 0, 3])
def test_a_note_takes_its_sign_from_the_signature(fifths):
    found = faults(musicxml(note("G5") + note("F4"), fifths=fifths))
    assert [name for _, name in found] == {-6: [0], 0: [], 3: [0, 1]}[fifths]


def test_an_accidental_holds_to_the_barline_and_for_its_own_octave():
    sharp = note("F#5", extra=SHARP)
    assert faults(musicxml(sharp + note("F#5"), note("F5", 8))) == []
    assert faults(musicxml(sharp + note("F5"), note("F#5", 8))) == [
        (Fault.ACCIDENTAL, 1),
        (Fault.ACCIDENTAL, 2),
    ]
    assert faults(musicxml(sharp + note("F#4"))) == [(Fault.ACCIDENTAL, 1)]


def test_clefs_and_octave_lines_are_read():
    music = clef("F", 1) + note("C3") + clef("G", 1) + octave("down") + note("C7") + octave("stop")
    assert faults(musicxml(music, note("C5", 8))) == []
    lower = music.replace("<octave>7", "<octave>6")
    assert faults(musicxml(music), musicxml(lower)) == [(Fault.PLACE, 1)]


def test_an_octave_line_that_is_not_drawn_is_noticed():
    assert faults(musicxml(octave("down") + note("C7", 8))) == [(Fault.PLACE, 0)]


def test_a_staff_without_a_clef_is_noticed():
    staves = "<staves>2</staves><clef number='1'><sign>G</sign><line>2</line></clef>"
    assert (Fault.CLEF, 0) in faults(musicxml(note("C3", 8, staff=2), staves=staves))


def test_notes_struck_together_must_stand_together():
    left = back(8) + note("C3", staff=2) + note("D3", staff=2)
    right = note("C5", kind="16th") + note("D5", kind="16th")
    assert faults(musicxml(note("C5") + note("D5") + left)) == []
    assert faults(musicxml(right + left)) == [(Fault.TIME, 3)]


def test_a_note_that_is_not_drawn_is_noticed():
    drawn, meant = musicxml(note("C5", 8)), musicxml(note("C5", 8) + note("+E5", 8))
    assert faults(drawn, meant) == [(Fault.MISSING, 1)]
