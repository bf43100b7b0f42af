import pytest
from lxml import etree

from core.engraving.system import PrintedFinger, Style
from core.engraving.text import SVG
from core.readers.read import read_source
from tests.core.engraving.drawing import draw, kern, musicxml, note

FINGERED = (
    "**kern\t**kern\t**fing\n*clefF4\t*clefG2\t*\n*M2/4\t*M2/4\t*\n"
    "4C 4G\t4c 4e 4g\t1 2 4\n4D\t4a\t5\n==\t==\t==\n*-\t*-\t*-"
)


def fingering(*digits):
    marks = "".join(f"<fingering>{digit}</fingering>" for digit in digits)
    return f"<notations><technical>{marks}</technical></notations>"


SOURCES = {
    "kern": kern(FINGERED),
    "musicxml": musicxml(
        note("C4", extra=fingering(4, 2, 1))
        + note("+E4")
        + note("+G4")
        + note("A4", extra=fingering(5))
        + "<backup><duration>8</duration></backup>"
        + "".join(note(name, staff=2) for name in ("C3", "+G3", "D3"))
    ),
}


def digits(system):
    return sorted(text.text for text in etree.fromstring(system.ink.svg).iter(f"{SVG}text"))


@pytest.mark.parametrize("style", [Style.WRITTEN, Style.GRAND_STAFF])
@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_asked_fingers_get_room_and_no_ink_and_replace_the_files_own(source, style):
    notes = read_source(source).notes
    ids = dict(zip(notes.pitch_midi.tolist(), notes.written_id.tolist(), strict=True))
    asked = [(ids[64], 3, True), (ids[48], 5, False), (ids[55], 1, False)]
    (plain,) = draw(source, style=style)
    (system,) = draw(source, style=style, fingers=tuple(PrintedFinger(*each) for each in asked))
    (box,) = system.boxes
    places = {place.written_id: place for place in box.fingers}
    heads = {head.written_id: head for head in box.heads}
    assert (digits(plain), digits(system)) == (["1", "2", "4", "5"], ["1", "4", "5"])
    assert len(places) == 3
    assert all(abs(place.x - heads[name].x) < 5 for name, place in places.items())
    assert 0 < places[ids[64]].y < box.staves[0].top
    assert box.staves[1].bottom < places[ids[55]].y < places[ids[48]].y - 15 < system.height
