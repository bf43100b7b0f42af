"""Turning a file's bytes into a safe XML tree."""

import re

from lxml import etree

from core.support import limits
from core.support.errors import HardbarsError
from core.support.text import decode

Element = etree._Element

_ENTITIES = "its XML defines entities, which could read other files or expand without bound"
# XML forbids these, but editors copy them from users' text as they are.
_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(0*([0-8]|1[124-9]|2\d|3[01])|x0*([0-8BCEFbcef]|1\w));"
_BARE_AMPERSAND = r"&(?!#?\w+;)"


def parse_xml(data: bytes) -> Element:
    """Parse without namespaces or entities, and without reading any DTD or other file."""
    limits.check_limit(data.count(b"<") + data.count(b"="), limits.MAX_XML_TOKENS, "XML tags")
    try:
        root = _parse(data, None)
    except etree.XMLSyntaxError:
        # A text editor saves in an encoding of its own, and leaves the declaration as it was.
        text = re.sub(_CONTROL, "", decode(data)).strip()
        root = _parse_text(re.sub(_BARE_AMPERSAND, "&amp;", text))
    if root.tag.startswith("{"):
        for element in root.iter("*"):
            element.tag = element.tag.rpartition("}")[2]
        etree.cleanup_namespaces(root)
    return root


def _parse_text(text: str) -> Element:
    try:
        return _parse(text.encode(), "utf-8")
    except etree.XMLSyntaxError as error:
        if not text.startswith("<"):
            raise HardbarsError("it is not XML, as a score with that extension would be") from error
        if "<!ENTITY" in text:
            raise HardbarsError(_ENTITIES) from error
        raise HardbarsError(f"its XML is damaged or cut short at line {error.lineno}") from error


def _parse(data: bytes, encoding: str | None) -> Element:
    # With collect_ids=False, which looks harmless, libxml2 loads the DTD.
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(data, parser)
    declared = root.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():  # type: ignore[union-attr]
        raise HardbarsError(_ENTITIES)
    if parser.error_log:
        _spell_out_entities(root)
    return root


def _spell_out_entities(root: Element) -> None:
    """MusicXML's DTD, which is never read, defines the Latin entities of HTML, such as &eacute;."""
    import html

    for parent in root.iter("*"):
        if entities := list(parent.iterchildren(etree.Entity)):
            written = "".join((entity.text or "") + (entity.tail or "") for entity in entities)
            parent.text = (parent.text or "") + html.unescape(written)
    etree.strip_elements(root, etree.Entity)


def number(text: str | None, default: float) -> float:
    """The value of a field that a score can do without, so nonsense there does no harm."""
    try:
        value = float(text or "")
    except ValueError:
        return default
    return value if abs(value) < 1e9 else default
