"""Redraw a page of Verovio's SVG in a random style, and label it from the SVG's own classes."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from lxml import etree
from matplotlib.path import Path
from numpy.typing import NDArray

from core.readers.pdf.scan.outputs import MOST_BEAMS, Mark, Side, Trait
from core.readers.pdf.scan.training.canvas import PIXELS_A_UNIT, Canvas
from core.readers.pdf.scan.training.glyphs import (
    BLACK_HEAD,
    FIRST_FLAG,
    HALF_HEAD,
    WHOLE_HEAD,
    Chance,
    GlyphPainter,
)
from core.readers.pdf.scan.training.outlines import (
    GLYPH_SCALE,
    ITALIC_FONTS,
    UNIT,
    UPRIGHT_FONTS,
    svg_outline,
)
from core.readers.pdf.scan.training.pages import FIRST_TRAIT, LabelledPage, X, Y, mark_row

Element = etree._Element
MARGIN = 500
HEAD_CODES = (BLACK_HEAD, HALF_HEAD, WHOLE_HEAD)  # in the order of HEAD_KINDS
LINE_WIDTHS = {"staff": (12, 28), "stem": (15, 30), "ledgerLines": (20, 44), "barLine": (18, 50)}
_NUMBER = re.compile(r"-?\d+\.?\d*")


def redraw(svg: bytes, seed: int, is_faithful: bool = False) -> LabelledPage | None:
    """The page as a scanner might give it, with its labels. None if it has no notes.

    Unless it `is_faithful`, rare symbols are added and swapped in, whatever that does to the music.
    """
    chance = Chance(seed)
    chance.is_faithful = is_faithful
    page = _Page(etree.fromstring(svg), chance)
    if not page.heads:
        return None
    marks = np.array(page.marks, np.float32)
    marks[:, [X, Y]] = (marks[:, [X, Y]] + MARGIN) * PIXELS_A_UNIT
    staves = (np.array(page.staves, np.float32) + MARGIN) * PIXELS_A_UNIT
    ink = page.canvas.scanned(np.random.default_rng(seed))
    return LabelledPage(ink, marks, staves, np.zeros((0, 5), np.float32))


def _role(element: Element | None) -> str:
    return "" if element is None else element.get("class", "").partition(" ")[0]


def _numbers(element: Element, *names: str) -> list[float]:
    return [float(n) for name in names for n in _NUMBER.findall(element.get(name, "0"))]


def _code(use: Element) -> int:
    return int(use.get("{http://www.w3.org/1999/xlink}href", "")[1:5], 16)


def _ancestors(element: Element, *roles: str) -> list[Element]:
    return [ancestor for ancestor in element.iterancestors() if _role(ancestor) in roles]


def _visible(group: Element) -> Iterator[Element]:
    for child in group.iterchildren("{*}*"):
        if child.get("visibility") == "hidden" or _role(child) in ("harm", "label", "labelAbbr"):
            continue
        if child.tag.endswith("}g"):
            yield from _visible(child)
        else:
            yield child


class _Page:
    def __init__(self, svg: Element, chance: Chance) -> None:
        drawing = next(svg.iterchildren("{*}svg"))
        _, _, width, height = _numbers(drawing, "viewBox")
        self.canvas = Canvas(width, height, MARGIN)
        self.marks: list[list[float]] = []
        self.staves: list[tuple[float, float, float, float]] = []
        self.heads: dict[tuple[int, int], list[float]] = {}
        self._chance = chance
        self._painter = GlyphPainter(self.canvas, self.marks, chance)
        self._widths = {role: chance.uniform(*span) for role, span in LINE_WIDTHS.items()}
        self._beam_growth = chance.uniform(-8, 13)
        self._dot_radius = chance.uniform(32, 52)
        self._finger_share = chance.choice((0, 0, 0.1, 0.3))
        self._ledgers: list[tuple[float, float, float, float]] = []  # left, right, y, middle line
        self._middles: dict[Element, float] = {}
        self._beams: dict[Element | None, list[NDArray[np.float64]]] = defaultdict(list)
        self._stems: dict[Element, tuple[float, float, float]] = {}  # x, y at the heads, at the tip
        self._hooks: dict[Element, int] = {}

        chords: dict[Element, list[Element]] = defaultdict(list)
        for element in _visible(drawing):
            if _role(element.getparent()) == "notehead" and element.tag.endswith("use"):
                chords[_ancestors(element, "note", "chord")[-1]].append(element)
            else:
                self._draw(element)
        for chord, heads in chords.items():
            self._chord(chord, heads)
        self.marks += self.heads.values()

    def _draw(self, element: Element) -> None:
        group = element.getparent()
        assert group is not None
        tag, role = etree.QName(element).localname, _role(group)
        if tag == "use":
            self._glyph(element, role)
        elif tag == "path":
            self._path(element, group, role)
        elif tag == "polygon":
            self._polygon(element, role)
        elif tag == "polyline":
            self.canvas.stroke(Path(np.reshape(_numbers(element, "points"), (-1, 2))), 20)
        elif tag == "rect":
            x, y, width, height = _numbers(element, "x", "y", "width", "height")
            self.canvas.stroke(Path([(x, y + height / 2), (x + width, y + height / 2)]), height)
        elif tag == "ellipse" and role == "dots":
            x, y = _numbers(element, "cx", "cy")
            x, y = x + self._chance.uniform(-15, 45), y + self._chance.uniform(-14, 14)
            self.canvas.fill(Path.circle((x, y), self._dot_radius))
            self.marks.append(mark_row(Mark.DOT, x, y))
        elif tag == "text":
            self._text(element, role)

    def _text(self, element: Element, role: str) -> None:
        words = re.sub(r"[^A-Za-z0-9., ]", "", " ".join("".join(element.itertext()).split()))  # type: ignore[arg-type]
        x, y = _numbers(element, "x", "y")
        if role == "fing":
            self._painter.finger(x, y - UNIT / 2)
        elif words := words.strip()[:24]:
            font = self._chance.choice(ITALIC_FONTS if role in ("dir", "dynam") else UPRIGHT_FONTS)
            self._painter.words(words, x + 80 * len(words), y, self._chance.uniform(300, 450), font)

    def _glyph(self, use: Element, role: str) -> None:
        x, y, scale, *_ = *_numbers(use, "transform"), GLYPH_SCALE
        code = _code(use)
        if "rotate" in use.get("transform", ""):  # a piece of an arpeggio's wavy line
            wave = [(x - 60 + 35 * (-1) ** turn, y - 45 * turn) for turn in range(5)]
            self.canvas.stroke(Path(wave), 38)
            return
        if role == "flag" and 0 <= code - FIRST_FLAG < 16:
            if self._chance.alters(0.12):
                code = FIRST_FLAG + code % 2 + 2 * self._chance.choice((0, 1, 1, 2))
            self._hooks[_ancestors(use, "note", "chord")[-1]] = (code - FIRST_FLAG) // 2 + 1
        if role in ("rest", "mRest") and self._chance.alters(0.1 if role == "rest" else 0.3):
            self._painter.clef_or_metre(x, self._middles[_ancestors(use, "staff")[0]])
        else:
            self._painter.glyph(code, x, y, scale)

    def _path(self, element: Element, group: Element, role: str) -> None:
        width = _numbers(element, "stroke-width")[0]
        if "C" in element.get("d", ""):
            self.canvas.fill(svg_outline(element.get("d", "")), self._widths["stem"] - 6)
            return
        x, y, end_x, end_y = _numbers(element, "d")[:4]
        is_thick = role == "barLine" and width > 60
        if role == "octave":
            self._painter.dashes(x, end_x, y)
            return
        if role == "stem" and x != end_x:  # the stroke through a grace note
            self.canvas.stroke(Path([(x, y), (end_x, end_y)]), width)
            return
        width = width if is_thick else self._widths.get(role, width)
        self.canvas.stroke(Path([(x, y), (end_x, end_y)]), width * self._chance.uniform(0.85, 1.15))
        if role == "staff" and group not in self._middles:
            self._middles[group] = y + 2 * UNIT
            self.staves.append((x, y + 2 * UNIT, end_x, y + 2 * UNIT))
        elif role == "ledgerLines":
            self._ledgers.append((x, end_x, y, self._middles[_ancestors(element, "staff")[0]]))
        elif role == "stem":
            self._stems[_ancestors(element, "note", "chord")[-1]] = (x, y, end_y)
        elif role == "barLine":
            for middle in set(self._middles.values()):
                if min(y, end_y) < middle < max(y, end_y):
                    self.marks.append(mark_row(Mark.BARLINE, x, middle, {Trait.IS_THICK: is_thick}))

    def _polygon(self, element: Element, role: str) -> None:
        corners = np.reshape(_numbers(element, "points"), (-1, 2))
        if role in ("beam", "beamSpan") and len(corners) == 4 and np.ptp(corners[:, 0]) > 0:
            owners = _ancestors(element, "beam")
            self._beams[owners[-1] if owners else None].append(corners)
            outwards = np.sign(corners[:, 1] - corners[::-1, 1])
            corners = corners + np.outer(outwards, (0, self._beam_growth))
        self.canvas.fill(Path(corners))

    def _stem(self, chord: Element) -> dict[Trait, int]:
        """Label the tip of a chord's stem, and return what its heads learn from it."""
        if chord not in self._stems:
            return {Trait.STEM_UP: 0, Trait.STEM_DOWN: 0, Trait.TIP_BEAMS: 0}
        x, foot, tip = self._stems[chord]
        owners = _ancestors(chord, "beam")
        reaches, heights = [], []
        for corners in self._beams[owners[-1] if owners else None]:
            (left, left_y), (right, right_y) = sorted(map(tuple, (corners + corners[::-1])[:2] / 2))
            y = np.interp(x, (left, right), (left_y, right_y))
            if left - 25 < x < right + 25 and min(foot, tip) - 70 < y < max(foot, tip) + 70:
                reaches.append((right - left, x - left, right - x))
                heights.append(y)
        # Verovio draws an inner beam in pieces, of which two meet at a stem.
        levels = int((np.diff(sorted(heights), prepend=-np.inf) > 0.25 * UNIT).sum())
        beams = min(levels or self._hooks.get(chord, 0), MOST_BEAMS)
        _, to_left, to_right = max(reaches, default=(0, 0, 0))
        traits = {
            Trait.TIP_IS_UP: tip < foot,
            Trait.TIP_BEAMS: beams,
            Trait.BEAM_TO_LEFT: to_left > 50,
            Trait.BEAM_TO_RIGHT: to_right > 50,
        }
        self.marks.append(mark_row(Mark.STEM_TIP, x, tip, traits))
        return {Trait.STEM_UP: tip < foot, Trait.STEM_DOWN: tip > foot, Trait.TIP_BEAMS: beams}

    def _chord(self, chord: Element, heads: list[Element]) -> None:
        stem = self._stem(chord)
        is_hollowed = not stem[Trait.TIP_BEAMS] and self._chance.alters(0.12)
        places = []
        for use in heads:
            left, y, scale, _ = _numbers(use, "transform")
            code = _code(use) if _code(use) in HEAD_CODES else BLACK_HEAD
            code = HALF_HEAD if is_hollowed and code == BLACK_HEAD else code
            drawn_y = y + self._chance.gauss(0, 6)
            x = self._painter.head(code, left, drawn_y, scale)
            traits = stem | self._place_traits(x, y)
            traits[Trait.HEAD_KIND] = HEAD_CODES.index(code)
            traits[Trait.IS_SMALL] = scale < 0.6
            self._add_head(mark_row(Mark.HEAD, x, drawn_y, traits), (round(x / 60), round(y)))
            places.append((x, y))
        self._decorate(chord, places)

    def _add_head(self, row: list[float], place: tuple[int, int]) -> None:
        """Two voices that share a head give it both their stems."""
        first = self.heads.setdefault(place, row)
        for trait in (Trait.STEM_UP, Trait.STEM_DOWN):
            first[FIRST_TRAIT + trait] = max(first[FIRST_TRAIT + trait], row[FIRST_TRAIT + trait])

    def _place_traits(self, x: float, y: float) -> dict[Trait, int]:
        by_ledger = (
            middle
            for left, right, ledger_y, middle in self._ledgers
            if left < x < right and abs(ledger_y - y) < 0.55 * UNIT
        )
        middle = next(by_ledger, None) or min(self._middles.values(), key=lambda m: abs(m - y))
        step = round(2 * (middle - y) / UNIT)
        side = Side.ABOVE if step > 5 else Side.BELOW if step < -5 else Side.WITHIN
        return {Trait.ON_LINE: step % 2 == 0, Trait.SIDE: side}

    def _decorate(self, chord: Element, places: list[tuple[float, float]]) -> None:
        """Add what old editions have more of than the corpus, just clear of a chord."""
        chance = self._chance
        ys = [y for _, y in places] + list(self._stems.get(chord, ())[1:])
        gap = chance.uniform(1.3, 2.4) * UNIT
        x, y = places[0][0], chance.choice((min(ys) - gap, max(ys) + gap))
        if chance.random() < self._finger_share:
            self._painter.finger(x, y)
        elif chance.alters(0.05):
            self._painter.decoration(x, y)
