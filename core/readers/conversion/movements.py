"""Running the movements or tunes that a converter gives separately into one score."""

from collections.abc import Iterable

from lxml import etree

from core.support.errors import HardbarsError
from core.support.markup import Element


def joined(scores: Iterable[Element]) -> bytes:
    """MusicXML scores, one after another under the heading of the first."""
    whole, *others = scores
    parts = whole.findall("part")
    for other in others:
        added = other.findall("part")
        if len(added) != len(parts):
            raise HardbarsError("its pieces have different parts, so save one of them by itself")
        for part, more in zip(parts, added, strict=True):
            part.extend(more.findall("measure"))
    return etree.tostring(whole, encoding="utf-8")
