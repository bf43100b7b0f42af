"""The outlines in an embedded font: TrueType, CFF or Type 1.

A Type 1 font is a PostScript program. It is searched for its glyphs, never run.
"""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from fontTools.cffLib import CFFFontSet
from fontTools.encodings.StandardEncoding import StandardEncoding
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString, T1OutlineExtractor, T2OutlineExtractor
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

from core.readers.pdf.vector.outline import Contour, Point, curve_points
from core.readers.pdf.vector.tokens import hex_bytes

_MAX_STEPS = 2_000  # curves and calls in one glyph, since parts can nest without end
_TYPE1_ENTRY = re.compile(rb"(?:dup\s+(\d{1,5})|/([^\s/]{1,127}))\s+(\d{1,5})\s+(?:RD|-\|) ")


class ContourPen(BasePen):  # type: ignore[misc]
    """Collects whatever fontTools draws as contours."""

    def __init__(self, glyphs: Any = None) -> None:
        super().__init__(glyphs or {})
        self.contours: list[Contour] = []
        self._steps = 0

    def count_step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise ValueError("the glyph is too intricate")

    def addComponent(self, name: str, transformation: Any) -> None:
        self.count_step()
        super().addComponent(name, transformation)

    def _moveTo(self, point: Point) -> None:
        self.contours.append([point])

    def _lineTo(self, point: Point) -> None:
        self.count_step()
        self.contours[-1].append(point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self.count_step()
        self.contours[-1] += curve_points(self.contours[-1][-1], first, second, end)


@dataclass(frozen=True)
class FontProgram:
    draw: Callable[[str], list[Contour]]  # a glyph by its name, with y growing upwards
    unit: float  # of the outlines, in ems
    names: list[str]  # by glyph number
    encoding: dict[int, str] = field(default_factory=dict)  # the font's own, from code to name
    by_unicode: dict[int, str] = field(default_factory=dict)


def font_program(data: bytes) -> FontProgram:
    """Raises whatever fontTools does for a damaged font."""
    if data[:4] in (b"\0\1\0\0", b"true"):
        return _truetype(TTFont(io.BytesIO(data)))
    if data[:4] == b"OTTO":
        return _compact(TTFont(io.BytesIO(data)).reader["CFF "])
    return _compact(data) if data[:1] == b"\1" else _type1(data)


def _truetype(font: Any) -> FontProgram:
    # Subsets often have a broken table of names, which fontTools would insist on reading.
    names = [f"glyph{number}" for number in range(font["maxp"].numGlyphs)]
    font.setGlyphOrder(names)
    encoding: dict[int, str] = {}
    by_unicode: dict[int, str] = {}
    for table in font["cmap"].tables if "cmap" in font else ():
        if (table.platformID, table.platEncID) in ((3, 0), (1, 0)):
            encoding |= {code & 0xFF: name for code, name in table.cmap.items() if name != names[0]}
        else:
            by_unicode |= table.cmap
    glyphs = font["glyf"]

    def draw(name: str) -> list[Contour]:
        pen = ContourPen({})
        pen.glyphSet = _Components(glyphs)
        glyphs[name].draw(pen, glyphs)
        return pen.contours

    return FontProgram(draw, 1 / font["head"].unitsPerEm, names, encoding, by_unicode)


@dataclass(frozen=True)
class _Components:
    """The glyphs of a TrueType font as a pen asks for them, without the table of widths."""

    glyphs: Any
    name: str = ""

    def __getitem__(self, name: str) -> "_Components":
        return _Components(self.glyphs, name)

    def draw(self, pen: Any) -> None:
        self.glyphs[self.name].draw(pen, self.glyphs)


class _CountedType2(T2OutlineExtractor):  # type: ignore[misc]
    def execute(self, program: Any, **options: Any) -> None:
        self.pen.count_step()
        super().execute(program, **options)


class _CountedType1(T1OutlineExtractor):  # type: ignore[misc]
    def execute(self, program: Any, **options: Any) -> None:
        self.pen.count_step()
        super().execute(program, **options)


def _compact(data: bytes) -> FontProgram:
    fonts = CFFFontSet()
    fonts.decompile(io.BytesIO(data), None)
    font = fonts[0]

    def draw(name: str) -> list[Contour]:
        pen, glyph = ContourPen(), font.CharStrings[name]
        local = getattr(glyph.private, "Subrs", [])
        _CountedType2(pen, local, glyph.globalSubrs, 0, 0, glyph.private).execute(glyph)
        return pen.contours

    unit = font.FontMatrix[0]
    if hasattr(font, "ROS"):
        inner = font.FDArray[0].rawDict.get("FontMatrix", [1])[0]
        return FontProgram(draw, unit * inner if unit * inner > 1e-5 else unit, font.charset)
    encoding = StandardEncoding if isinstance(font.Encoding, str) else font.Encoding
    return FontProgram(draw, unit, font.charset, dict(enumerate(encoding)))


def _type1(data: bytes) -> FontProgram:
    clear, _, secret = data.partition(b"eexec")
    secret = secret.lstrip(b" \r\n\t")
    if secret.startswith(b"\x80\x02"):
        secret = secret[6:]
    elif re.match(rb"[0-9A-Fa-f]{8}", secret):
        secret = hex_bytes(secret)
    private = eexec.decrypt(secret, 55665)[0]
    padding = int(found[1]) if (found := re.search(rb"/lenIV\s+(\d)", private)) else 4
    routines: dict[int, Any] = {}
    glyphs: dict[str, Any] = {}
    at = 0
    while entry := _TYPE1_ENTRY.search(private, at):
        at = entry.end() + int(entry[3])
        program = T1CharString(eexec.decrypt(private[entry.end() : at], 4330)[0][padding:])
        if entry[1]:
            routines[int(entry[1])] = program
        else:
            glyphs[entry[2].decode("latin-1")] = program

    def draw(name: str) -> list[Contour]:
        pen = ContourPen()
        _CountedType1(pen, routines).execute(glyphs[name])
        return pen.contours

    codes = re.findall(rb"dup\s+(\d{1,3})\s*/([^\s/]{1,127})\s+put", clear)
    encoding = {int(code): name.decode("latin-1") for code, name in codes}
    matrix = re.search(rb"/FontMatrix\s*\[\s*([-+.\de]{1,30})", clear)
    unit = float(matrix[1]) if matrix else 0.001
    return FontProgram(draw, unit, list(glyphs), encoding or dict(enumerate(StandardEncoding)))
