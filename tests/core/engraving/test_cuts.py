"""An excerpt is laid out from a few measures, and must still know all that came before them."""

from core.engraving.system import Style
from tests.core.engraving.drawing import clef, direction, draw, glyphs, musicxml, note, octave

BASS_CLEF, SHARP, EIGHT, PEDAL = "E062", "E262", "E510", "E650"
ONE_STAFF = "<clef number='1'><sign>G</sign><line>2</line></clef>"


def excerpt(*measures):
    (system,) = draw(musicxml(*measures, staves=ONE_STAFF), excerpts=((12, 13),))
    assert (system.style, [box.written_id for box in system.boxes]) == (Style.WRITTEN, [12, 13])
    return system


def test_a_clef_and_a_key_from_long_before_still_hold():
    key = "<attributes><key><fifths>{}</fifths></key></attributes>".format
    low = note("D3", 8)
    changes = [key(-1) + low, low, note("D4") + clef("F", 1) + note("D3"), low, key(2) + low]
    system = excerpt(low, low, *changes, *[low] * 9, key(5) + clef("G", 1) + low)
    assert (len(glyphs(system, BASS_CLEF)), len(glyphs(system, SHARP))) == (1, 2)


def test_an_octave_line_and_a_hairpin_run_through_from_end_to_end():
    high = note("C7", 8)
    wedge = "<wedge type='{}'/>".format
    opening = octave("down") + direction(wedge("crescendo")) + high
    system = excerpt(opening, *[high] * 20, high + direction(wedge("stop")) + octave("stop"))
    assert glyphs(system, EIGHT)
    assert b"polyline" in system.ink.svg


def test_a_landing_keeps_only_its_first_chord_and_the_octave_line_over_it():
    run = "".join(note(name, 1) for name in ["C7", "D7", "E7", "F7"] * 2)
    landing = note("G7", 2) + note("+B7", 2) + direction("<pedal type='start'/>") + note("A7", 2)
    source = musicxml(
        octave("down") + run, landing + note("G7") + octave("stop"), run, staves=ONE_STAFF
    )
    (system,) = draw(source, excerpts=((0, 1),), landings=frozenset({0}))
    assert (system.style, [len(box.heads) for box in system.boxes]) == (Style.WRITTEN, [8, 2])
    assert system.boxes[1].right - system.boxes[1].left < 150
    assert glyphs(system, EIGHT)
    assert not glyphs(system, PEDAL)
