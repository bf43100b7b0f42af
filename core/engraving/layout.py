"""Verovio's toolkit, set up for our pages: one system to each of its own."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter

import verovio
from lxml import etree

from core.engraving.cuts import Cutter
from core.engraving.mei import ID, MEI, parse_mei, remove
from core.engraving.svg import Names
from core.engraving.svg_tree import CROSSED
from core.engraving.system import EngravingRequest
from core.support.errors import HardbarsError
from core.support.folders import package_folder
from core.support.limits import MAX_DRAWN_NOTES_A_BAR, check_limit
from core.support.markup import Element

# Of Verovio's page. It is scaled to ours, so staves come out 6.1 mm or 8.4 mm tall on A4.
_WIDTH, _LARGE_WIDTH = 2200, 1600
OPTIONS = {
    "adjustPageHeight": True,
    "breaks": "auto",
    "breaksNoWidow": True,
    "condense": "none",
    "expandNever": True,
    "footer": "none",
    "header": "none",
    "mdivAll": True,
    "minLastJustification": 0.6,
    "outputFormatRaw": True,
    "pageMarginBottom": 8,
    "pageMarginLeft": 26,
    "pageMarginRight": 2,
    "pageMarginTop": 0,
    "smuflTextFont": "none",
    "spacingLinear": 0.3,
    "spacingStaff": 10,
    "svgAdditionalAttribute": [
        "staff@n",
        "multiRest@num",
        "octave@staff",
        "octave@dis",
        "octave@dis.place",
    ],
    "svgFormatRaw": True,
    "svgViewBox": True,
    "systemMaxPerPage": 1,
}


class Layout:
    """Music broken into systems. `names` lead from its ids back to the Score."""

    def __init__(self, request: EngravingRequest, names: Names) -> None:
        # Verovio opens its fonts by narrow paths, which on Windows cannot spell C:\Users\José.
        os.chdir(package_folder("verovio"))
        verovio.setDefaultResourcePath("data")
        self.names = names
        self.failure = HardbarsError(f"{request.source.path.name} could not be drawn.")
        self.toolkit = verovio.toolkit()
        self.aim_at(request)

    def __len__(self) -> int:
        return int(self.toolkit.getPageCount())

    def aim_at(self, request: EngravingRequest) -> None:
        """Take the size of the staves and the excerpts from it, for whatever is loaded next."""
        width = (_LARGE_WIDTH if request.large else _WIDTH) - 200 * request.other_breaks
        self.toolkit.setOptions(OPTIONS | {"pageWidth": width})
        self._request = request
        self.landings: dict[int, str] = {}  # the measures that were cut short, by excerpt

    def to_mei(self, text: str, form: str) -> Element:
        """`form` is Verovio's name for the text's format."""
        self._load(text, form, "none")
        mei = parse_mei(self.toolkit.getMEI())
        # A type becomes a class in the SVG. Asking for every note's staff there is far slower.
        staves = {each.get("n") for each in mei.iter(f"{MEI}staffDef")}
        for each in mei.iter(f"{MEI}note", f"{MEI}chord", f"{MEI}clef"):
            if (staff := each.get("staff")) and staff.split()[0] in staves:  # else it is ignored
                each.set("type", f"{each.get('type', '')} {CROSSED}{staff.split()[0]}".strip())
        return mei

    def load(self, music: Element, form: str = "mei") -> None:
        for measure in music.iter("{*}measure"):
            check_limit(len(measure.findall(".//{*}note")), MAX_DRAWN_NOTES_A_BAR, "notes in a bar")
        self._load(etree.tostring(music, encoding="unicode"), form, "auto")

    def load_lines(self, mei: Element, lines: list[list[str]]) -> None:
        """With each of these runs of measures, by their ids, as a system. It changes `mei`."""
        for old in list(mei.iter(f"{MEI}sb", f"{MEI}pb")):
            remove(old)
        openings, closings = {line[0] for line in lines}, {line[-1] for line in lines}
        for before, measure in pairwise(list(mei.iter(f"{MEI}measure"))):
            if measure.get(ID) in openings or before.get(ID) in closings:
                _break_before(measure)
        # With these breaks, a page is laid out only if it is drawn.
        self._load(etree.tostring(mei, encoding="unicode"), "mei", "encoded")

    def page_with(self, measure: str) -> str:
        return self.page(self.toolkit.getPageWithElement(measure) - 1)

    def page(self, index: int) -> str:
        """The SVG of one system."""
        svg: str = self.toolkit.renderToSVG(index + 1)
        if 'class="measure' not in svg and len(self) == 1:
            raise self.failure
        return svg

    def each_excerpt(self, cutter: Cutter) -> Iterator[int]:
        """Lay out each of the request's excerpts in turn, and yield its number."""
        drawn = sorted(
            (bar, name) for name in cutter.ids if (bar := self.names.bar(name)) is not None
        )
        for number, ends in enumerate(self._request.excerpts):
            first, last = (max(bisect_right(drawn, end, key=itemgetter(0)) - 1, 0) for end in ends)
            shown = [name for _, name in drawn[first : last + 1]]
            if number in self._request.landings:
                self.landings[number] = shown[-1]
            self.toolkit.select({"start": shown[0], "end": shown[-1]})
            self.load(cutter.cut(set(shown), self.landings.get(number, "")))
            yield number

    def _load(self, text: str, form: str, breaks: str) -> None:
        # MEI keeps the ids that were made for it. If new ones repeated them, Verovio would draw
        # an octave line inside whatever has the same id.
        self.toolkit.setOptions({"breaks": breaks, "xmlIdSeed": 2 if form == "mei" else 1})
        self.toolkit.setInputFrom(form)
        if not self.toolkit.loadData(text) or not len(self):
            raise self.failure


def _break_before(element: Element) -> None:
    """And before an ending's bracket, or a change of key or metre, that opens with it."""
    while True:
        before, parent = element.getprevious(), next(element.iterancestors())
        if before is not None and before.tag == f"{MEI}scoreDef":
            element = before
        elif before is None and parent.tag == f"{MEI}ending":
            element = parent
        else:
            break
    element.addprevious(etree.Element(f"{MEI}pb"))
