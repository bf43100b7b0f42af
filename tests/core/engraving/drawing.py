"""Small scores, and engraving them without a process."""

from contextlib import chdir
from pathlib import Path

from lxml import etree

from core.engraving.engraver import engrave
from core.engraving.svg_tree import XLINK_HREF, numbers
from core.engraving.system import EngravingRequest
from core.readers.source import Source

GRAND_STAFF = (
    "<staves>2</staves><clef number='1'><sign>G</sign><line>2</line></clef>"
    "<clef number='2'><sign>F</sign><line>4</line></clef>"
)
TYPES = {1: "16th", 2: "eighth", 4: "quarter", 8: "half", 16: "whole"}


def draw(source, **options):
    """The systems as they stand at the end."""
    systems = []
    with chdir("."):
        for system in engrave(EngravingRequest(source, **options)):
            systems[system.index :] = [system]
    return systems


def kern(text):
    return Source(Path("piece.krn"), text.encode())


def musicxml(*measures, staves=GRAND_STAFF, beats=2, fifths=0):
    """A quarter note has 4 divisions."""
    opening = (
        f"<attributes><divisions>4</divisions><key><fifths>{fifths}</fifths></key>"
        f"<time><beats>{beats}</beats><beat-type>4</beat-type></time>{staves}</attributes>"
    )
    body = "".join(
        f"<measure number='{number}'>{opening * (number == 1)}{content}</measure>"
        for number, content in enumerate(measures, 1)
    )
    text = (
        "<score-partwise><part-list><score-part id='P'><part-name>Piano</part-name></score-part>"
        f"</part-list><part id='P'>{body}</part></score-partwise>"
    )
    return Source(Path("piece.musicxml"), text.encode())


def note(name, duration=4, staff=1, voice=None, extra="", kind=None):
    """Such as "F#4", or "+A4" for a chord's later note."""
    chord, name = "<chord/>" * name.startswith("+"), name.lstrip("+")
    alter = name.count("#") - name.count("b")
    return (
        f"<note>{chord}<pitch><step>{name[0]}</step><alter>{alter}</alter>"
        f"<octave>{name[-1]}</octave></pitch><duration>{duration}</duration>"
        f"<voice>{voice or 4 * staff - 3}</voice><type>{kind or TYPES[duration]}</type>"
        f"<staff>{staff}</staff>{extra}</note>"
    )


def back(duration):
    return f"<backup><duration>{duration}</duration></backup>"


def clef(sign, staff):
    line = {"G": 2, "F": 4}[sign]
    return (
        f"<attributes><clef number='{staff}'><sign>{sign}</sign><line>{line}</line></clef>"
        "</attributes>"
    )


def direction(content, staff=1):
    return (
        f"<direction><direction-type>{content}</direction-type><staff>{staff}</staff></direction>"
    )


def octave(kind):
    return direction(f"<octave-shift type='{kind}' size='8'/>")


def words(system):
    return [text.text for text in etree.fromstring(system.ink.svg).iter("{*}text")]


def glyphs(system, code):
    """The x and the size of each sign with this SMuFL code, from the left."""
    signs = etree.fromstring(system.ink.svg).iter("{*}use")
    found = (numbers(sign, "transform") for sign in signs if code in sign.get(XLINK_HREF)[:5])
    return sorted((x, size) for x, _, size, _ in found)
