"""Turning a file's bytes into text or a safe XML tree."""

import math

from lxml import etree

from core.errors import HardbarsError
from core.readers import limits

Element = etree._Element

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decode(data: bytes) -> str:
    import charset_normalizer

    readings = charset_normalizer.from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS)
    # The library ranks by how much like prose a reading looks, which says nothing about a score.
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))


def parse_xml(data: bytes) -> Element:
    """Parse without namespaces, and without reading any DTD or other file that the text names."""
    limits.check_limit(data.count(b"<"), limits.MAX_TOKENS, "XML tags")
    try:
        root = etree.fromstring(data, _parser(None))
    except etree.XMLSyntaxError:
        # A text editor saves in an encoding of its own, and leaves the declaration as it was.
        root = _parse_text(decode(data).strip("\0\x1a \t\r\n"))
    if root.tag.startswith("{"):
        for element in root.iter("*"):
            element.tag = etree.QName(element).localname
        etree.cleanup_namespaces(root)
    return root


def _parse_text(text: str) -> Element:
    try:
        return etree.fromstring(text.encode(), _parser("utf-8"))
    except etree.XMLSyntaxError as error:
        if not text.startswith("<"):
            cause = "it is not XML, so it cannot be a score of that kind"
        elif "entity" in str(error).lower() and "<!ENTITY" in text:
            cause = "its XML defines entities that name other files or expand without bound"
        else:
            cause = f"its XML is damaged or cut short at line {error.lineno}"
        raise HardbarsError(cause) from error


def _parser(encoding: str | None) -> etree.XMLParser:
    # With collect_ids=False, which looks harmless, libxml2 loads the DTD.
    return etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",  # type: ignore[arg-type]
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
    )


def number(text: str | None, default: float) -> float:
    """The value of a field that a score can do without, so nonsense there does no harm."""
    try:
        value = float(text or "")
    except ValueError:
        return default
    return value if abs(value) < 1e9 else default
