"""One of Verovio's pages as a tree, and finding things in it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, cast

from lxml import etree

from core.engraving.text import SVG

XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
CROSSED = "on-staff-"  # with a number, the class of what is drawn on another staff than its own

_READ = ("notehead", "accid", "keyAccid", "clef")
# How Verovio opens each shape that it draws, as against those of its glyphs.
_SHAPES = ("<path d=", "<polygon ", "<polyline ", "<rect ", "<ellipse ")
# Verovio's output for kern can repeat an id.
_PARSER = etree.XMLParser(collect_ids=False, huge_tree=True)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@cache
def groups(condition: str) -> Callable[[etree._Element], list[etree._Element]]:
    query = etree.XPath(f"descendant::s:g[{condition}]", namespaces={"s": SVG.strip("{}")})
    return cast(Callable[[etree._Element], list[etree._Element]], query)


class Glyph(NamedTuple):
    """A note head, an accidental or a clef."""

    kind: str  # Verovio's class
    code: str  # SMuFL's
    x: float
    y: float
    size: float
    staff: int  # on which it is drawn, from 0
    owner: etree._Element  # such as its note, or its signature


class Page:
    """One system as Verovio drew it, without what it drew invisibly."""

    def __init__(self, svg: str) -> None:
        for shape in _SHAPES:  # in place of Verovio's style sheet
            svg = svg.replace(shape, shape.replace(" ", ' stroke="black" '))
        self._text = svg
        self.root = etree.fromstring(svg.encode(), _PARSER)
        self.drawing = next(self.root.iterchildren(f"{SVG}svg"))
        hidden = groups("@visibility='hidden'")(self.drawing) if '"hidden"' in svg else []
        # The page painter prints bar numbers, so that excerpts have them too.
        for group in (*hidden, *self.groups("placeholder"), *self.groups("mNum")):
            group.clear()
        self.measures = [each for each in self.groups("measure") if _kind(each) == "measure"]
        self._has_crossings = CROSSED in svg
        self.glyphs = {measure: list(self._glyphs(measure)) for measure in self.measures}

    def groups(self, kind: str, within: etree._Element | None = None) -> list[etree._Element]:
        """Those whose class holds this word. Most are absent, and the text is quick to search."""
        if kind not in self._text:
            return []
        return groups(f"contains(@class, '{kind}')")(self.drawing if within is None else within)

    def _glyphs(self, measure: etree._Element) -> Iterator[Glyph]:
        for staff in measure:
            home = staff.get("data-n")
            for glyph in staff.iter(f"{SVG}use"):
                group = glyph.getparent()
                if group is not None and (kind := _kind(group)) in _READ:
                    owner = cast(etree._Element, group.getparent())
                    x, y, size = numbers(glyph, "transform")[:3]
                    number = int(home) - 1 if home and not self._has_crossings else _staff_of(glyph)
                    yield Glyph(kind, glyph.get(XLINK_HREF, "")[1:5], x, y, size, number, owner)


def staff_lines(measure: etree._Element) -> Iterator[tuple[int, list[list[float]]]]:
    """Each staff's number, from 0, and the x and y of the two ends of each of its lines."""
    for staff in measure:
        if _kind(staff) == "staff" and (lines := list(staff.iterchildren(f"{SVG}path"))):
            yield int(staff.get("data-n", 1)) - 1, [numbers(line, "d") for line in lines]


def _staff_of(group: etree._Element) -> int:
    """The staff, from 0, on which part of a note is drawn. It may have crossed from its own."""
    for each in group.iterancestors():
        if CROSSED in (kinds := each.get("class", "")):
            return int(kinds.rpartition(CROSSED)[2].split()[0]) - 1
        if number := each.get("data-n"):
            return int(number) - 1
    return 0


def _kind(group: etree._Element) -> str:
    return group.get("class", "").partition(" ")[0]


def numbers(element: etree._Element, attribute: str) -> list[float]:
    return list(map(float, _NUMBER.findall(element.get(attribute, ""))))
