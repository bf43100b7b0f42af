"""Turns one of Verovio's pages into a System: its geometry, and an SVG that QtSvg can draw."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lxml import etree

from core.engraving.geometry import BarBox, FingerPlace, NoteHead, StaffLines
from core.engraving.pedal_signs import space_pedal_signs
from core.engraving.svg_tree import Page, groups, numbers, staff_lines
from core.engraving.system import SYSTEM_WIDTH, Style, SvgInk, System
from core.engraving.text import SVG, flatten

ROOM_ONLY = "room-only"  # the class of a finger that is given no ink
FINGER_PREFIX = "finger-"  # with a `Notes.written_id`, its id

_HALF_DIGIT = 100  # of a finger number's height, in Verovio's units
_HALF_HEAD = 155  # of a note head's width, in the music font's units
_NOT_BARE = groups("@transform or @stroke")


@dataclass(frozen=True)
class Names:
    """How the ids in Verovio's output lead back to `Bars.written_id` and `Notes.written_id`."""

    bar: Callable[[str], int | None]
    note: Callable[[str], int | None]


def to_system(page: Page, names: Names, style: Style) -> System:
    """This uses the page up."""
    root, drawing = page.root, page.drawing
    _, _, width, height = numbers(drawing, "viewBox")
    margin, _ = numbers(next(drawing.iterchildren(f"{SVG}g")), "transform")
    geometry = _Geometry(page, names, margin, SYSTEM_WIDTH / width)
    boxes = tuple(box for measure in page.measures if (box := geometry.box(measure)))
    for finger in page.groups(ROOM_ONLY):
        finger.clear()
    space_pedal_signs(page)
    _rewrite(root, drawing, width - margin)
    return System(SvgInk(etree.tostring(root)), height * geometry.scale, boxes, style)


@dataclass(frozen=True)
class _Geometry:
    page: Page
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
        rests = [int(g.get("data-num", 1)) for g in self.page.groups("multiRest", measure)]
        heads = tuple(self._heads(measure))
        bars = max(rests, default=1)
        fingers = tuple(self._fingers(measure))
        left, right = self._x(left), self._x(right)
        return BarBox(written_id, left, right, tuple(staves), heads, bars, fingers)

    def _fingers(self, measure: etree._Element) -> Iterator[FingerPlace]:
        for finger in self.page.groups(ROOM_ONLY, measure):
            written_id = int(finger.get("id", "").removeprefix(FINGER_PREFIX))
            for text in finger.iterchildren(f"{SVG}text"):
                x, y = float(text.get("x", 0)), float(text.get("y", 0)) - _HALF_DIGIT
                yield FingerPlace(written_id, self._x(x), y * self.scale)

    def _heads(self, measure: etree._Element) -> Iterator[NoteHead]:
        for glyph in self.page.glyphs[measure]:
            if glyph.kind == "notehead":
                written_id = self.names.note(glyph.owner.get("id", ""))
                if written_id is not None:
                    x = self._x(glyph.x + _HALF_HEAD * glyph.size)
                    yield NoteHead(written_id, x, glyph.y * self.scale, glyph.staff)

    def _x(self, x: float) -> float:
        return (x + self.margin) * self.scale


def _rewrite(root: etree._Element, drawing: etree._Element, text_limit: float) -> None:
    # QtSvg skips a nested <svg>.
    root.set("viewBox", drawing.attrib["viewBox"])
    drawing.tag = f"{SVG}g"
    drawing.attrib.clear()
    # Verovio's style sheet strokes every glyph too, which makes a PDF ten times larger.
    etree.strip_elements(root, f"{SVG}style", f"{SVG}desc", f"{SVG}title", f"{SVG}image")
    for glyph in root.iterfind(f"{SVG}defs//{SVG}path"):
        glyph.set("stroke-width", "0")  # or QtSvg still outlines it, with an invisible pen
    for text in list(drawing.iter(f"{SVG}text")):
        next(text.iterancestors()).replace(text, flatten(text, text_limit))
    # An encoder's colours would compete with the heat. Bare groups only slow the renderer.
    kept = _NOT_BARE(drawing)
    for group in kept:
        group.tag = "kept"
    etree.strip_tags(drawing, f"{SVG}g")
    for group in kept:
        group.tag = f"{SVG}g"
