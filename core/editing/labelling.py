"""Saying in a MusicXML tree, to people and to Hardbars, that it is no longer the original."""

from lxml import etree

from core.readers.musicxml import header
from core.readers.source import Source
from core.support.markup import Element

MARKER = "hardbars-simplified"  # the name of a miscellaneous-field, which editors keep
_SUFFIX = " (simplified)"
_BEFORE_IDENTIFICATION = ("work", "movement-number", "movement-title")


def label_as_simplified(root: Element, untitled: str) -> None:
    """`untitled` names a piece that does not name itself. All credits stay."""
    if root.find(f"identification/miscellaneous/miscellaneous-field[@name='{MARKER}']") is not None:
        return
    title = header.title(root)
    names = [root.find("work/work-title"), root.find("movement-title")]
    shown = [name for name in names if name is not None and (name.text or "").strip()]
    shown = [name for name in shown if " ".join((name.text or "").split()) in title]
    if not shown:
        shown = [_child(root, "movement-title", after=_BEFORE_IDENTIFICATION[:2])]
        shown[0].text = title or untitled
    printed = [
        words
        for words in root.iterfind("credit/credit-words")
        if (text := " ".join((words.text or "").split())) and title.startswith(text)
    ]
    for name in (shown[-1], *printed[:1]):
        name.text = (name.text or "").rstrip() + _SUFFIX
    if not printed and (credits := root.findall("credit")):  # editors then print only credits
        credit = etree.fromstring(
            '<credit page="1"><credit-type>subtitle</credit-type>'
            '<credit-words justify="center" valign="top">Simplified</credit-words></credit>'
        )
        credits[-1].addnext(credit)
    identification = _child(root, "identification", after=_BEFORE_IDENTIFICATION)
    fields = _child(identification, "miscellaneous", after=tuple(e.tag for e in identification))
    field = etree.SubElement(fields, "miscellaneous-field", name=MARKER)
    field.text = "Simplified with Hardbars. These are not all the composer's notes."


def _child(parent: Element, tag: str, after: tuple[str, ...]) -> Element:
    """The child of that tag, made in its place if there is none."""
    child = parent.find(tag)
    if child is None:
        child = etree.Element(tag)
        parent.insert(sum(each.tag in after for each in parent), child)
    return child


def is_simplified(source: Source) -> bool:
    """Whether Hardbars made this from another score, whose comments and level are not its own."""
    return MARKER.encode() in source.content.data
