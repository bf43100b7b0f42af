"""Turns one of Verovio's pages into a System: its geometry, and an SVG that QtSvg can draw."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lxml import etree

from core.engraving.geometry import BarBox, FingerPlace, NoteHead, StaffLines
from core.engraving.pedal_signs import space_pedal_signs
from core.engraving.svg_tree import groups, numbers, staff_lines, staff_of
from core.engraving.system import SYSTEM_WIDTH, Style, SvgInk, System
from core.engraving.text import SVG, flatten

FINGER_PREFIX = "finger-"  # with a `Notes.written_id`, the id of a finger that is given no ink

_HALF_DIGIT = 100  # of a finger number's height, in Verovio's units
_SHAPES = [f"{SVG}{name}" for name in ("path", "polygon", "polyline", "rect", "ellipse")]
_HALF_HEAD = 155  # of a note head's width, in the music font's units
# Verovio's output for kern can repeat an id.
_PARSER = etree.XMLParser(collect_ids=False, huge_tree=True)


_MEASURES = groups("@class='measure' or starts-with(@class, 'measure ')")
_MULTI_RESTS = groups("@class='multiRest'")
_HEADS = groups("@class='notehead'")
_FINGERS = groups(f"starts-with(@id, '{FINGER_PREFIX}')")
_BARE = groups("not(@transform or @stroke)")
# The page painter prints bar numbers, so that excerpts have them too.
_UNWANTED = groups(
    "contains(@class, 'placeholder') or starts-with(@class, 'mNum') or @visibility='hidden'"
)


@dataclass(frozen=True)
class Names:
    """How the ids in Verovio's output lead back to `Bars.written_id` and `Notes.written_id`."""

    bar: Callable[[str], int | None]
    note: Callable[[str], int | None]


class Page:
    """One system as Verovio drew it, without what it drew invisibly."""

    def __init__(self, svg: str) -> None:
        self.root = etree.fromstring(svg.encode(), _PARSER)
        self.drawing = next(self.root.iterchildren(f"{SVG}svg"))
        for group in _UNWANTED(self.drawing):
            group.clear()
        self.measures = _MEASURES(self.drawing)


def to_system(page: Page, names: Names, style: Style) -> System:
    """This uses the page up."""
    root, drawing = page.root, page.drawing
    _, _, width, height = numbers(drawing, "viewBox")
    margin, _ = numbers(next(drawing.iterchildren(f"{SVG}g")), "transform")
    geometry = _Geometry(names, margin, SYSTEM_WIDTH / width)
    boxes = tuple(box for measure in page.measures if (box := geometry.box(measure)))
    space_pedal_signs(drawing)
    _rewrite(root, drawing, width - margin)
    return System(SvgInk(etree.tostring(root)), height * geometry.scale, boxes, style)


@dataclass(frozen=True)
class _Geometry:
    names: Names
    margin: float
    scale: float

    def box(self, measure: etree._Element) -> BarBox | None:
        """From the staff lines, since the renderer's own bounds are up to 2.8 times too wide."""
        written_id = self.names.bar(measure.get("id", ""))
        staves, left, right = [], 0.0, 0.0
        for number, lines in staff_lines(measure):
            left, top, right = lines[0][:3]
            staves.append(StaffLines(number, top * self.scale, lines[-1][1] * self.scale))
        if written_id is None or not staves:
            return None
        rests = [int(g.get("data-num", 1)) for g in _MULTI_RESTS(measure)]
        heads = tuple(self._heads(measure))
        bars = max(rests, default=1)
        fingers = tuple(self._fingers(measure))
        left, right = self._x(left), self._x(right)
        return BarBox(written_id, left, right, tuple(staves), heads, bars, fingers)

    def _fingers(self, measure: etree._Element) -> Iterator[FingerPlace]:
        for finger in _FINGERS(measure):
            written_id = int(finger.get("id", "").removeprefix(FINGER_PREFIX))
            for text in finger.iterchildren(f"{SVG}text"):
                x, y = float(text.get("x", 0)), float(text.get("y", 0)) - _HALF_DIGIT
                yield FingerPlace(written_id, self._x(x), y * self.scale)

    def _heads(self, measure: etree._Element) -> Iterator[NoteHead]:
        for head in _HEADS(measure):
            written_id = self.names.note(next(head.iterancestors()).get("id", ""))
            if written_id is not None and len(head) and head[0].get("transform"):
                x, y, size = numbers(head[0], "transform")[:3]
                x = self._x(x + _HALF_HEAD * size)
                yield NoteHead(written_id, x, y * self.scale, staff_of(head))

    def _x(self, x: float) -> float:
        return (x + self.margin) * self.scale


def _rewrite(root: etree._Element, drawing: etree._Element, text_limit: float) -> None:
    # QtSvg skips a nested <svg>.
    root.set("viewBox", drawing.attrib["viewBox"])
    drawing.tag = f"{SVG}g"
    drawing.attrib.clear()
    # Verovio's style sheet strokes every glyph too, which makes a PDF ten times larger.
    etree.strip_elements(root, f"{SVG}style", f"{SVG}desc", f"{SVG}title", f"{SVG}image")
    for group in _FINGERS(drawing):
        group.clear()
    for glyph in root.iterfind(f"{SVG}defs//{SVG}path"):
        glyph.set("stroke-width", "0")  # or QtSvg still outlines it, with an invisible pen
    for shape in drawing.iter(*_SHAPES):
        shape.set("stroke", "black")
    for text in list(drawing.iter(f"{SVG}text")):
        next(text.iterancestors()).replace(text, flatten(text, text_limit))
    # An encoder's colours would compete with the heat. Bare groups only slow the renderer.
    for group in _BARE(drawing):
        group.tag = "bare"
    etree.strip_tags(drawing, "bare")
