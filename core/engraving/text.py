"""Rewrites Verovio's text for QtSvg, which drops nested tspans and has no music font.

Each run of one style becomes a positioned <text>, and each music symbol a path. Widths come from
the font tables that Verovio itself laid the page out with.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from lxml import etree

from core.engraving.system import TEXT_FONT
from core.support.folders import package_folder

SVG = "{http://www.w3.org/2000/svg}"
FONTS = package_folder("verovio") / "data"
_BOLD_CLASSES = {"ending", "fing", "reh", "tempo"}
_ITALIC_CLASSES = {"dir", "dynam"}


@dataclass(frozen=True)
class _Run:
    text: str = ""
    size: float = 0.0
    bold: bool = False
    italic: bool = False


@dataclass
class _Line:
    x: float
    y: float
    anchor: str
    runs: list[_Run]


def flatten(text: etree._Element, page_width: float) -> etree._Element:
    """A group that QtSvg draws as a browser would draw `text`."""
    classes = {name for g in text.iterancestors() for name in g.get("class", "").split()}
    style = _Run(bold=bool(classes & _BOLD_CLASSES), italic=bool(classes & _ITALIC_CLASSES))
    lines = [_Line(0.0, 0.0, "start", [])]
    _collect(text, style, lines)
    group = etree.Element(f"{SVG}g", stroke="none")
    for line in lines:
        width = sum(_width(run) for run in line.runs)
        x = line.x - width * {"middle": 0.5, "end": 1.0}.get(line.anchor, 0.0)
        # Verovio lets long directions run off the right edge of the page.
        x = max(0.0, min(x, page_width - width))
        for run in line.runs:
            group.extend(_drawn(run, x, line.y))
            x += _width(run)
    return group


def _collect(element: etree._Element, style: _Run, lines: list[_Line]) -> None:
    last = lines[-1]
    if element.get("x") or element.get("y"):
        x, y = float(element.get("x", last.x)), float(element.get("y", last.y))
        lines.append(_Line(x, y, element.get("text-anchor", last.anchor), []))
    if size := element.get("font-size"):
        style = replace(style, size=float(size.removesuffix("px")))
    if weight := element.get("font-weight"):
        style = replace(style, bold=weight == "bold")
    if slant := element.get("font-style"):
        style = replace(style, italic=slant != "normal")
    if element.text and style.size > 0:
        lines[-1].runs.extend(replace(style, text=piece) for piece in _pieces(element.text))
    for child in element.iterchildren(f"{SVG}tspan"):
        _collect(child, style, lines)


def _pieces(text: str) -> Iterator[str]:
    """Split so that each music symbol stands alone."""
    words = ""
    for character in text:
        if _is_symbol(character):
            yield from filter(None, (words, character))
            words = ""
        else:
            words += " " if character.isspace() else character
    if words:
        yield words


def _is_symbol(text: str) -> bool:
    return "\ue000" <= text[0] <= "\uf8ff"


def _width(run: _Run) -> float:
    if _is_symbol(run.text):
        return run.size * _advances("Leipzig").get(ord(run.text), 0.0)
    table = _advances("text/Times" + "-bold" * run.bold + "-italic" * run.italic)
    # Beyond Verovio's tables, East Asian characters are square and others about half as wide.
    return run.size * sum(table.get(ord(c), 1.0 if c >= "\u2e80" else 0.55) for c in run.text)


def _drawn(run: _Run, x: float, y: float) -> Iterator[etree._Element]:
    if _is_symbol(run.text):
        if ord(run.text) in _advances("Leipzig"):
            scale = run.size / 1000
            placed = f"translate({x:.0f},{y:.0f}) scale({scale},{-scale})"
            yield etree.Element(f"{SVG}path", d=_outline(run.text), transform=placed)
    elif words := run.text.strip():
        indent = run.text[: run.text.index(words)]
        attributes = {
            "x": f"{x + (_width(replace(run, text=indent)) if indent else 0):.0f}",
            "y": f"{y:.0f}",
            "font-family": TEXT_FONT,
            "font-size": f"{run.size:.0f}",
            "font-weight": "bold" if run.bold else "normal",
            "font-style": "italic" if run.italic else "normal",
        }
        element = etree.Element(f"{SVG}text", attributes)
        element.text = words
        yield element


@cache
def _advances(font: str) -> dict[int, float]:
    """Each character's width in ems."""
    root = etree.parse(FONTS / f"{font}.xml").getroot()
    em = float(root.attrib["units-per-em"])
    return {int(g.attrib["c"], 16): _advance(g) / em for g in root.iterchildren("g")}


def _advance(glyph: etree._Element) -> float:
    # The tables omit the advance of every glyph that has the font's commonest, such as A and V.
    return float(glyph.get("h-a-x") or float(glyph.attrib["w"]) + 2 * float(glyph.attrib["x"]))


@cache
def _outline(symbol: str) -> str:
    glyph = etree.parse(FONTS / "Leipzig" / f"{ord(symbol):04X}.xml").getroot()
    return " ".join(path.get("d", "") for path in glyph.iter("path"))
