"""MEI, into which Verovio turns both MusicXML and kern. What is mended here is mended for both."""

from lxml import etree

from core.notation.timeline import LETTERS
from core.support.markup import Element

MEI = "{http://www.music-encoding.org/ns/mei}"
ID = "{http://www.w3.org/XML/1998/namespace}id"

# Verovio's output for kern can repeat an id.
_PARSER = etree.XMLParser(collect_ids=False, huge_tree=True, resolve_entities=False, recover=True)


def parse_mei(text: str) -> Element:
    return etree.fromstring(text.encode(), _PARSER)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def written_step(note: Element) -> int:
    """Lines and spaces above the C of octave 0, before any 8va."""
    return 7 * int(note.get("oct", 4)) + LETTERS.find(note.get("pname", "c").upper())


def staff_number(element: Element) -> str:
    """Of the staff in whose voices a note or a clef is listed."""
    return next(element.iterancestors(f"{MEI}staff")).get("n", "1")


def transposing_staves(mei: Element) -> set[int]:
    """Those, from 0, that do not sound as they are written."""
    staves = mei.iter(f"{MEI}staffDef")
    return {int(each.get("n", 1)) - 1 for each in staves if each.get("trans.semi", "0") != "0"}
