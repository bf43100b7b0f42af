"""Turns a system's SVG into a PDF's drawing operators.

QtSvg takes several times as long, and writes out each note head's outline anew. This knows only
what Verovio draws; any other SVG is left to Qt.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import cos, radians, sin
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lxml import etree

from core.engraving.svg_tree import XLINK_HREF, numbers
from core.engraving.system import SvgInk, System
from core.engraving.text import SVG
from core.support.markup import Element

_USE, _GROUP, _TEXT = (f"{SVG}{name}" for name in ("use", "g", "text"))
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)"
_NUMBERS = re.compile(_NUMBER)
_GLYPH = re.compile(r'<g id="([^"]+)">(.*?)</g>', re.DOTALL)
_MARGIN = re.compile(r'<g class="page-margin" transform="([^"]+)">')
_TURNED = re.compile(r'<g [^>]*transform="rotate[^>]*(?<!/)>.*?</g>', re.DOTALL)
_LINE = re.compile(r'<path stroke="black" d="M([-\d ]+) L([-\d ]+)" stroke-width="(\d+)"/>')
_SIGN = re.compile(
    r'<use xlink:href="([^"]+)" transform="translate\((-?\d+), (-?\d+)\)'
    r' scale\(([\d.]+), ([\d.]+)\)"/>'
)
_BEAM = re.compile(f'<polygon stroke="black" points="{" ".join(["([-0-9,]+)"] * 4)}"/>')
_SLUR = re.compile(
    r'<path stroke="black" d="M([-\d,]+) C([-\d, ]+) C([-\d, ]+)" stroke-width="(\d+)"'
    r' stroke-linecap="round" stroke-linejoin="round"/>'
)
_TRANSFORM = re.compile(r"(\w+)\s*\(([^)]*)\)")
_COMMAND = re.compile(r"([a-zA-Z])([^a-zA-Z]*)")
_POINTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4}  # how many numbers each command takes
_CAPS, _JOINS = ("butt", "round", "square"), ("miter", "round", "bevel")
_KNOWN = {
    *(
        "id",
        "class",
        "transform",
        "d",
        "points",
        "x",
        "y",
        "width",
        "height",
        "cx",
        "cy",
        "rx",
        "ry",
    ),
    *("fill", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-dasharray"),
}
_ARC = 0.5523  # how far out the control points of a quarter circle lie


class Words(NamedTuple):
    text: str
    x: float
    baseline: float
    size: int
    bold: bool
    italic: bool


@dataclass
class Drawing:
    """In the SVG's own units, with y downwards."""

    width: float
    stream: bytes = b""  # deflated; it calls each glyph by its name
    glyphs: dict[str, str] = field(default_factory=dict)  # the operators of each
    words: list[Words] = field(default_factory=list)  # for Qt, which has the fonts


class _Unknown(Exception):
    """Something that Verovio does not draw."""


_drawings: WeakKeyDictionary[SvgInk, Drawing | None] = WeakKeyDictionary()


def drawing_of(ink: SvgInk) -> Drawing | None:
    """None if only Qt can draw it. The answer is kept for as long as the ink is."""
    if ink not in _drawings:
        try:
            _drawings[ink] = _Converter(ink.svg.decode()).drawing
        except (_Unknown, LookupError, ValueError, etree.XMLSyntaxError):
            _drawings[ink] = None
    return _drawings[ink]


def convert_early(system: System) -> None:
    """For a `BatchEngraver` to call, so that this is done while the next system is drawn."""
    if isinstance(system.ink, SvgInk):
        drawing_of(system.ink)


class _Converter:
    """All of the ink is black, so its order does not matter."""

    def __init__(self, svg: str) -> None:
        glyphs, _, music = svg.rpartition("</defs>")
        self._names: dict[str | None, str] = {}  # of the glyphs, by the link to each
        outlines = {}
        for link, paths in _GLYPH.findall(glyphs):
            name, outline = _glyph(paths)
            self._names[f"#{link}"], outlines[name] = name, outline
        self._operators = ["0 g 0 G 4 M"]
        if margin := _MARGIN.search(music):
            music = self._take_commonest(music, _matrices(margin[1]))
        root = etree.fromstring(glyphs.partition("<defs>")[0] + music)
        self.drawing = Drawing(numbers(root, "viewBox")[2], glyphs=outlines)
        self._add_children(root, (0.0, 0.0))
        self.drawing.stream = zlib.compress("\n".join(self._operators).encode(), 3)

    def _take_commonest(self, music: str, margin: str) -> str:
        """Nine shapes in ten are found by pattern, far sooner than in a tree. Gives the rest."""
        rest = _TURNED.findall(music)
        music, add = _TURNED.sub("", music), self._operators.extend
        add([f"q {margin}"])
        music, lines = _taken(_LINE, music)
        add(f"{width} w {start} m {end} l S" for start, end, width in lines)
        music, signs = _taken(_SIGN, music)
        add(f"q {a} 0 0 {d} {x} {y} cm /{self._names[to]} Do Q" for to, x, y, a, d in signs)
        music, beams = _taken(_BEAM, music)
        add(f"{a} m {b} l {c} l {d} l f".replace(",", " ") for a, b, c, d in beams)
        add(["1 J 1 j"])
        music, slurs = _taken(_SLUR, music)
        add(f"{width} w {a} m {b} c {c} c B".replace(",", " ") for a, b, c, width in slurs)
        add(["Q"])
        return _MARGIN.sub(lambda opening: opening[0] + "".join(rest), music, 1)

    def _add_children(self, group: Element, origin: tuple[float, float] | None) -> None:
        """`origin` is where the group's own lies, or None if it has been turned or scaled."""
        for each in group:
            if each.tag == _TEXT and origin:
                self.drawing.words.append(_words(each, origin))
            elif not _KNOWN.issuperset(each.keys()) and each.tag != _USE:
                raise _Unknown
            elif each.tag == _GROUP:
                self._add_group(each, origin)
            elif each.tag == _USE:
                glyph = self._names[each.get(XLINK_HREF)]
                self._operators.append(f"q {_matrices(each.get('transform', ''))} /{glyph} Do Q")
            else:
                self._operators.append(_shape(each))

    def _add_group(self, group: Element, origin: tuple[float, float] | None) -> None:
        if group.get("stroke", "none") != "none" or "fill" in group.attrib:
            raise _Unknown
        if transform := group.get("transform", ""):
            if origin and transform.startswith("translate") and transform.count("(") == 1:
                x, y = numbers(group, "transform")
                origin = origin[0] + x, origin[1] + y
            else:
                origin = None
        self._operators.append(f"q {_matrices(transform)}")
        self._add_children(group, origin)
        self._operators.append("Q")


def _taken(pattern: re.Pattern[str], svg: str) -> tuple[str, Iterator[tuple[str, ...]]]:
    """What is left without the pattern's matches, and the groups of each match."""
    parts, step = pattern.split(svg), pattern.groups + 1
    return "".join(parts[::step]), zip(*(parts[n::step] for n in range(1, step)), strict=True)


def _words(text: Element, origin: tuple[float, float]) -> Words:
    x, y, size = (float(text.attrib[name]) for name in ("x", "y", "font-size"))
    bold, italic = text.get("font-weight") == "bold", text.get("font-style") == "italic"
    return Words(text.text or "", origin[0] + x, origin[1] + y, round(size), bold, italic)


def _shape(shape: Element) -> str:
    fill, stroke = shape.get("fill", "black"), shape.get("stroke", "none")
    if not {fill, stroke} <= {"black", "none"}:
        raise _Unknown
    state = [_matrices(shape.get("transform", ""))]
    # A stroke of the default width is far too thin to see, but viewers would show it.
    if is_stroked := stroke != "none" and "stroke-width" in shape.attrib:
        dashes = " ".join(_NUMBERS.findall(shape.get("stroke-dasharray", "")))
        cap = _CAPS.index(shape.get("stroke-linecap", "butt"))
        join = _JOINS.index(shape.get("stroke-linejoin", "miter"))
        state.append(f"{float(shape.attrib['stroke-width']):g} w {cap} J {join} j [{dashes}] 0 d")
    paint = ("B" if is_stroked else "f") if fill != "none" else "S" if is_stroked else "n"
    return f"q {' '.join(state)} {_figure(shape)} {paint} Q"


def _figure(shape: Element) -> str:
    kind = str(shape.tag).removeprefix(SVG)
    if kind == "path":
        return " ".join(_segments(shape.get("d", "")))
    if kind in ("polygon", "polyline"):
        ends = _NUMBERS.findall(shape.get("points", ""))
        rest = "".join(f" {x} {y} l" for x, y in zip(ends[2::2], ends[3::2], strict=True))
        return f"{ends[0]} {ends[1]} m{rest}{' h' * (kind == 'polygon')}"
    if kind == "rect" and "rx" not in shape.attrib:
        return _operator("re", *(float(shape.attrib[n]) for n in ("x", "y", "width", "height")))
    if kind == "ellipse":
        x, y, a, b = (float(shape.attrib[name]) for name in ("cx", "cy", "rx", "ry"))
        c, d = a * _ARC, b * _ARC
        return (
            f"{x + a:.1f} {y:.1f} m "
            + _operator("c", x + a, y + d, x + c, y + b, x, y + b)
            + _operator("c", x - c, y + b, x - a, y + d, x - a, y)
            + _operator("c", x - a, y - d, x - c, y - b, x, y - b)
            + _operator("c", x + c, y - b, x + a, y - d, x + a, y)
        )
    raise _Unknown


@lru_cache(maxsize=512)
def _glyph(paths: str) -> tuple[str, str]:
    """A name for the sign that this SVG draws, and its operators."""
    outline = "\n".join(
        f"q {_matrices(path.get('transform', ''))} {' '.join(_segments(path.get('d', '')))} f Q"
        for path in etree.fromstring(f"<g>{paths}</g>")
    )
    return f"G{zlib.crc32(outline.encode()):x}", outline


def _segments(path: str) -> Iterator[str]:
    x = y = 0.0
    start, control = (x, y), None  # `control` is the last curve's second, for a smooth one
    for letter, arguments in _COMMAND.findall(path):
        kind, values = letter.upper(), list(map(float, _NUMBERS.findall(arguments)))
        if kind == "Z":
            (x, y), control = start, None
            yield "h"
            continue
        count = _POINTS[kind]
        for first in range(0, len(values), count):
            points = values[first : first + count]
            across, down = (x, y) if letter.islower() else (0.0, 0.0)
            if kind in "HV":
                points = [points[0] + across, y] if kind == "H" else [x, points[0] + down]
            elif across or down:
                points = [value + (down if n % 2 else across) for n, value in enumerate(points)]
            if kind == "S":
                points[:0] = (2 * x - control[0], 2 * y - control[1]) if control else (x, y)
            x, y = points[-2:]
            control = points[2:4] if len(points) == 6 else None
            if is_move := kind == "M" and not first:
                start = x, y
            yield _operator("c" if control else "m" if is_move else "l", *points)


def _matrices(transform: str) -> str:
    matrices = []
    for kind, arguments in _TRANSFORM.findall(transform):
        values = list(map(float, _NUMBERS.findall(arguments)))
        if kind == "translate":
            matrices.append(_operator("cm", 1, 0, 0, 1, *[*values, 0][:2]))
        elif kind == "scale":
            matrices.append(_operator("cm", values[0], 0, 0, values[-1], 0, 0))
        elif kind == "rotate":
            angle, x, y = [*values, 0, 0][:3]
            c, s = round(cos(radians(angle)), 4), round(sin(radians(angle)), 4)
            matrices.append(_operator("cm", c, s, -s, c, x - c * x + s * y, y - s * x - c * y))
        else:
            raise _Unknown
    return " ".join(matrices)


def _operator(name: str, *operands: float) -> str:
    """A PDF's numbers have no exponents, which rounding keeps away."""
    return f"{' '.join([f'{round(each, 4):g}' for each in operands])} {name} "
