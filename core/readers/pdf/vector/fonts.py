"""A font of a PDF: from the codes in a string to outlines, widths and text."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from fontTools.agl import UV2AGL, toUnicode

from core.readers.pdf.symbols import Matrix
from core.readers.pdf.vector.font_programs import FontProgram, font_program
from core.readers.pdf.vector.outline import Contour, Outline, moved
from core.readers.pdf.vector.tokens import hex_bytes

_CODECS = {"/WinAnsiEncoding": "cp1252", "/MacRomanEncoding": "mac_roman"}
_CODES = 0x10000


class Glyph(NamedTuple):
    contours: list[Contour]  # in ems, with y growing upwards
    width: float
    text: str
    name: str


def entry(dictionary: Any, key: str, default: Any = None) -> Any:
    """The value in one of pypdf's dictionaries, with any reference followed."""
    if not isinstance(dictionary, dict) or key not in dictionary:
        return default
    return dictionary[key]  # pypdf's `get` would leave the reference


def numbers(array: Any) -> list[float]:
    return [float(item.get_object()) for item in array]


def matrix_of(array: Any) -> Matrix:
    a, b, c, d, e, f = numbers(array)
    return a, b, c, d, e, f


class Font:
    """`draw_procedure` gives the contours that a stream paints, which a Type 3 font needs."""

    def __init__(self, source: Any, draw_procedure: Callable[[bytes], list[Contour]]) -> None:
        self._source = source
        self._draw_procedure = draw_procedure
        self.is_wide = entry(source, "/Subtype") == "/Type0"
        self._inner = source["/DescendantFonts"][0].get_object() if self.is_wide else source
        self.name = str(entry(source, "/BaseFont", f"Type3-{id(self)}"))
        self._glyphs: dict[int, Glyph] = {}
        self._outlines: dict[tuple[float, ...], Outline] = {}

    def codes(self, string: bytes) -> list[int]:
        if self.is_wide:
            return [high << 8 | low for high, low in zip(string[::2], string[1::2], strict=False)]
        return list(string)

    def glyph(self, code: int) -> Glyph:
        if code not in self._glyphs:
            name = self._differences.get(code, "")
            contours: list[Contour] = []
            # fontTools raises every kind of error for a damaged glyph, which then has no ink.
            with suppress(Exception):
                name, contours = self._drawn(code)
            text = self._unicode.get(code) or toUnicode(name) or self._encoded(code)
            self._glyphs[code] = Glyph(contours, self._width(code), text, name)
        return self._glyphs[code]

    def outline(self, code: int, a: float, b: float, c: float, d: float) -> Outline:
        """The glyph's shape on the page, given how an em is scaled and turned."""
        key = (code, round(a, 2), round(b, 2), round(c, 2), round(d, 2))
        if key not in self._outlines:
            contours = [moved(points, (a, b, c, d, 0, 0)) for points in self.glyph(code).contours]
            self._outlines[key] = Outline(contours)
        return self._outlines[key]

    def _drawn(self, code: int) -> tuple[str, list[Contour]]:
        if procedures := entry(self._source, "/CharProcs"):
            name = self._differences[code]
            matrix = matrix_of(self._source["/FontMatrix"])
            contours = self._draw_procedure(procedures["/" + name].get_data())
        elif program := self._program:
            name = self._name_in(program, code)
            matrix = (program.unit, 0, 0, program.unit, 0, 0)
            contours = program.draw(name)
        else:
            return self._differences.get(code, ""), []
        return self._differences.get(code, name), [moved(points, matrix) for points in contours]

    def _name_in(self, program: FontProgram, code: int) -> str:
        if self.is_wide:
            if program.names[-1].startswith("cid"):
                return f"cid{code:05}"
            table = entry(self._inner, "/CIDToGIDMap")
            if hasattr(table, "get_data"):
                code = int.from_bytes(table.get_data()[2 * code : 2 * code + 2])
            return program.names[code]
        named = self._differences.get(code, "")
        text = toUnicode(named) or self._encoded(code)
        point = ord(text[0]) if text else code
        is_coded = str(self._base_encoding) in _CODECS
        for name in (named, UV2AGL.get(point) if is_coded else None):
            if name and name in program.names:
                return name
        by_unicode = program.by_unicode.get(point) or program.by_unicode.get(0xF000 + code)
        own = program.encoding.get(code)
        return (by_unicode or own if is_coded else own or by_unicode) or program.names[code]

    @cached_property
    def _program(self) -> FontProgram | None:
        descriptor = entry(self._inner, "/FontDescriptor")
        for key in ("/FontFile", "/FontFile2", "/FontFile3"):
            with suppress(Exception):  # as for a glyph
                return font_program(descriptor[key].get_data())
        return None

    @cached_property
    def _base_encoding(self) -> Any:
        encoding = entry(self._source, "/Encoding")
        return entry(encoding, "/BaseEncoding", encoding)

    def _encoded(self, code: int) -> str:
        if self.is_wide or code < 32:
            return ""
        return bytes([code]).decode(_CODECS.get(str(self._base_encoding), "cp1252"), "ignore")

    @cached_property
    def _differences(self) -> dict[int, str]:
        names, code = {}, 0
        for item in entry(entry(self._source, "/Encoding"), "/Differences", ()):
            if isinstance(item, str):
                names[code] = item[1:]
                code += 1
            elif isinstance(item, int):
                code = int(item)
        return names

    @cached_property
    def _unicode(self) -> dict[int, str]:
        table = entry(self._source, "/ToUnicode")
        return unicode_table(table.get_data()) if hasattr(table, "get_data") else {}

    def _width(self, code: int) -> float:
        is_type3 = "/CharProcs" in self._source
        unit = matrix_of(self._source["/FontMatrix"])[0] if is_type3 else 0.001
        usual = float(entry(self._inner, "/DW", 1000 if self.is_wide else 500))
        return self._widths.get(code, usual) * unit

    @cached_property
    def _widths(self) -> dict[int, float]:
        if not self.is_wide:
            first = int(entry(self._source, "/FirstChar", 0))
            return dict(enumerate(numbers(entry(self._source, "/Widths", ())), first))
        widths: dict[int, float] = {}
        items = (item.get_object() for item in entry(self._inner, "/W", ()))
        budget = 2 * _CODES
        for first in items:
            second: Any = next(items, [])
            if isinstance(second, list):
                widths |= enumerate(numbers(second), int(first))
            elif (budget := budget - abs(int(second) - int(first))) > 0:
                widths |= dict.fromkeys(range(int(first), int(second) + 1), float(next(items, 0)))
        return widths


def unicode_table(cmap: bytes) -> dict[int, str]:
    """The text of each code, from a font's ToUnicode stream."""
    table: dict[int, str] = {}
    budget = 2 * _CODES
    for section in cmap.split(b"beginbf")[1:]:
        found = re.findall(rb"<([^<>]{0,64})>|([\[\]])", section.partition(b"endbf")[0])
        items = iter([bracket.decode() or hex_bytes(digits) for digits, bracket in found])
        for start in items:
            end = next(items, b"") if section.startswith(b"range") else start
            target = next(items, b"")
            if isinstance(start, str) or isinstance(end, str):
                break
            first = int.from_bytes(start[-2:])
            if isinstance(target, str):
                texts = [_text(item) for item in iter(lambda i=items: next(i, "]"), "]")]  # type: ignore[misc]
            else:
                count = max(0, min(int.from_bytes(end[-2:]) - first + 1, budget))
                last = int.from_bytes(target[-2:])
                texts = [
                    _text(target[:-2] + ((last + n) % _CODES).to_bytes(2)) for n in range(count)
                ]
                budget -= count
            table |= enumerate(texts, first)
    return table


def _text(item: bytes | str) -> str:
    return item.decode("utf-16-be", "ignore").strip("\0") if isinstance(item, bytes) else ""
