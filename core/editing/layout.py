"""The children of a MusicXML measure with their times, which count in the part's divisions."""

from collections.abc import Iterable
from math import lcm
from typing import NamedTuple

from lxml import etree

from core.support.markup import Element, number


class Timed(NamedTuple):
    element: Element
    start: int
    length: int = 0  # 0 for a grace note, and for all that is no note

    @property
    def staff(self) -> int:
        """Within the part, from 1."""
        clef = self.element.find("clef")
        text = self.element.findtext("staff") if clef is None else clef.get("number")
        return int(number(text, 1))


def timed_children(measure: Element) -> list[Timed]:
    """In the order of the file, without `backup` and `forward`."""
    found = []
    cursor = start = 0
    for element in measure:
        length = round(number(element.findtext("duration"), 0))
        if element.tag == "note":
            if element.find("chord") is None:
                start = max(cursor, 0)
                cursor = start + length
            found.append(Timed(element, start, length))
        elif element.tag in ("backup", "forward"):
            cursor += length if element.tag == "forward" else -length
        else:
            found.append(Timed(element, max(cursor, 0)))
    return found


def lay_out(measure: Element, children: Iterable[Timed]) -> None:
    """Make these the measure's children, with the moves that put each at its time."""
    del measure[:]
    cursor = 0
    for element, start, length in children:
        if element.find("chord") is None:
            if start != cursor:
                move = etree.SubElement(measure, "forward" if start > cursor else "backup")
                etree.SubElement(move, "duration").text = str(abs(start - cursor))
            cursor = start + length
        measure.append(element)


def unify_divisions(part: Element, needed: int) -> int:
    """Give the whole part one number of divisions, a multiple of `needed`, and return it."""
    stated = {max(round(number(each.text, 1)), 1) for each in part.iter("divisions")}
    common = lcm(needed, *stated)
    if stated == {common}:
        return common
    factor = float(common)
    for element in part.iter("divisions", "duration", "offset"):
        if element.tag == "divisions":
            factor = common / number(element.text, 1)
        element.text = str(round(number(element.text, 0) * factor))
    if not stated:
        attributes = etree.Element("attributes")
        etree.SubElement(attributes, "divisions").text = str(common)
        next(part.iterchildren("measure")).insert(0, attributes)
    return common


def notations_of(note: Element) -> Element:
    """The note's `notations`, made in their proper place if it has none."""
    notations = note.find("notations")
    if notations is None:
        notations = etree.Element("notations")
        later = next(note.iterchildren("lyric", "play", "listen"), None)
        note.insert(len(note) if later is None else note.index(later), notations)
    return notations


def detach(element: Element) -> None:
    """Take an element out of its parent, and with it any wrapper that is left empty."""
    parent = element.getparent()
    if parent is not None:
        parent.remove(element)
        if not len(parent) and parent.tag in ("notations", "ornaments", "technical", "attributes"):
            detach(parent)
