"""Finding things in Verovio's SVG."""

import re
from collections.abc import Callable, Iterator
from typing import cast

from lxml import etree

from core.engraving.text import SVG

XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def groups(condition: str) -> Callable[[etree._Element], list[etree._Element]]:
    query = etree.XPath(f"descendant::s:g[{condition}]", namespaces={"s": SVG.strip("{}")})
    return cast(Callable[[etree._Element], list[etree._Element]], query)


def staff_lines(measure: etree._Element) -> Iterator[tuple[int, list[list[float]]]]:
    """Each staff's number, from 0, and the x and y of the two ends of each of its lines."""
    for staff in measure:
        if _kind(staff) == "staff" and (lines := list(staff.iterchildren(f"{SVG}path"))):
            yield int(staff.get("data-n", 1)) - 1, [numbers(line, "d") for line in lines]


def staff_of(group: etree._Element) -> int:
    """The staff, from 0, on which part of a note is drawn. It may have crossed from its own."""
    for each in group.iterancestors():
        if number := each.get("data-staff") or each.get("data-n"):
            return int(number.split()[0]) - 1
    return 0


def _kind(group: etree._Element) -> str:
    return group.get("class", "").partition(" ")[0]


def numbers(element: etree._Element, attribute: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(element.get(attribute, ""))]
