"""A MusicXML file as the tree that the reader, the engraver and the editor all start from.

Bar i is the i-th measure of each part, and `Notes.written_id` is a note's place in
`root.iter("note")`.
"""

from lxml import etree

from core.readers.guesses import Guesses
from core.readers.musicxml.mending import mend_timing
from core.support import limits
from core.support.errors import HardbarsError
from core.support.markup import Element, parse_xml


def musicxml_root(data: bytes, guesses: Guesses | None = None) -> Element:
    """A score-partwise tree without namespaces, its timing mended. An error is a bare cause."""
    limits.check_limit(data.count(b"<pitch>"), limits.MAX_NOTES, "notes")
    root = parse_xml(data)
    if root.tag == "score-timewise":
        _make_partwise(root)
    if root.tag == "opus":
        raise HardbarsError("it is a list of other scores (a MusicXML opus), so open one of those")
    if root.tag != "score-partwise":
        raise HardbarsError(f"it is XML but not a MusicXML score (it opens with <{root.tag}>)")
    mend_timing(root, guesses or Guesses())
    return root


def _make_partwise(root: Element) -> None:
    root.tag = "score-partwise"
    parts: dict[str, Element] = {}
    for measure in root.findall("measure"):
        root.remove(measure)
        for content in measure.findall("part"):
            name = str(content.attrib.pop("id", ""))
            if name not in parts:
                parts[name] = etree.SubElement(root, "part", id=name)
            content.tag = "measure"
            content.attrib.update(measure.attrib.items())
            parts[name].append(content)
