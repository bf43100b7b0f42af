"""Draw a page's glyphs in a style of its own, and label those that the detector must find."""

import random
from collections import defaultdict

from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from core.readers.pdf.scan.outputs import SIGNS, Mark, Trait
from core.readers.pdf.scan.training.canvas import Canvas
from core.readers.pdf.scan.training.engrave import FONTS
from core.readers.pdf.scan.training.outlines import (
    GLYPH_SCALE,
    ITALIC_FONTS,
    UNIT,
    UPRIGHT_FONTS,
    centre,
    glyph_outline,
    words_outline,
)
from core.readers.pdf.scan.training.pages import mark_row
from core.readers.pdf.symbols import SignKind

# SMuFL codes
G_CLEF, C_CLEF, F_CLEF = 0xE050, 0xE05C, 0xE062
METRE_ZERO, COMMON_TIME, CUT_TIME = 0xE080, 0xE08A, 0xE08B
WHOLE_HEAD, HALF_HEAD, BLACK_HEAD = 0xE0A2, 0xE0A3, 0xE0A4
FIRST_FLAG, REPEAT_DOT, TUPLET_ZERO = 0xE240, 0xE044, 0xE880
WHOLE_REST, QUARTER_REST, EIGHTH_REST = 0xE4E3, 0xE4E5, 0xE4E6
ACCIDENTALS = {0xE264: -2, 0xE260: -1, 0xE261: 0, 0xE262: 1, 0xE263: 2}
SIGN_OF_CODE = {
    **dict.fromkeys((G_CLEF, 0xE052, 0xE053, 0xE07A), (SignKind.G_CLEF, 0)),
    **dict.fromkeys((F_CLEF, 0xE064, 0xE065, 0xE07C), (SignKind.F_CLEF, 0)),
    **dict.fromkeys((C_CLEF, 0xE07B), (SignKind.C_CLEF, 0)),
    **{code: (SignKind.ACCIDENTAL, value) for code, value in ACCIDENTALS.items()},
    **dict.fromkeys((WHOLE_REST, WHOLE_REST + 1), (SignKind.BLOCK_REST, 0)),
    **{QUARTER_REST + hooks: (SignKind.REST, hooks) for hooks in range(5)},
    **{METRE_ZERO + digit: (SignKind.METRE_DIGIT, digit) for digit in range(10)},
    COMMON_TIME: (SignKind.COMMON_TIME, 0),
    CUT_TIME: (SignKind.CUT_TIME, 0),
    **{TUPLET_ZERO + digit: (SignKind.TUPLET_DIGIT, digit) for digit in range(10)},
    **dict.fromkeys((0xE510, 0xE511, 0xE512, 0xE51C), (SignKind.OTTAVA, 1)),
    0xE566: (SignKind.TRILL, 0),
    **dict.fromkeys((0xE567, 0xE568, 0xE56C, 0xE56D), (SignKind.ORNAMENT, 0)),
}
ON_THEIR_LINE = (SignKind.G_CLEF, SignKind.F_CLEF, SignKind.C_CLEF, SignKind.ACCIDENTAL)
# Signs that a corpus holds too few of stand in for their common relatives, this often.
SWAPS = (
    (list(ACCIDENTALS), 0.06),
    (list(range(WHOLE_REST, QUARTER_REST + 5)), 0.25),
    ([METRE_ZERO + digit for digit in (0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 7, 8, 8, 9)], 0.5),
    ([COMMON_TIME, CUT_TIME], 0.6),
)
DIRECTIONS = ("cresc.", "dim.", "dolce", "legato", "rit.", "a tempo", "poco", "ten.", "Fine", "sf")
# Dynamics, articulation, a fermata, pedalling and ornaments
DECORATIONS = [0xE520, 0xE522, 0xE524, 0xE4A0, 0xE4A2, 0xE4A2, 0xE4A2, 0xE4A4, 0xE4A6, 0xE4A7]
DECORATIONS += [0xE4AC, 0xE4C0, 0xE650, 0xE655, 0xE566, 0xE567, 0xE56C]


class Chance(random.Random):
    """Random choices for one page. A faithful page varies in style, but keeps its music."""

    is_faithful = False

    def alters(self, share: float) -> bool:
        """Whether to change or add a symbol here, as is done in this share of places."""
        return self.random() < share and not self.is_faithful


class GlyphPainter:
    """Draws on `canvas`, and adds each sign's label to `marks`."""

    def __init__(self, canvas: Canvas, marks: list[list[float]], chance: Chance) -> None:
        self._canvas, self._marks, self._chance = canvas, marks, chance
        self._styles: dict[int, tuple[str, Affine2D, float]] = defaultdict(self._new_style)
        self._finger_font = chance.choice((*UPRIGHT_FONTS, *FONTS))
        self._has_old_rests = chance.random() < 0.08

    def _new_style(self) -> tuple[str, Affine2D, float]:
        """A font, a distortion and an added weight, for one glyph all over the page."""
        between = self._chance.uniform
        shape = Affine2D().scale(between(0.85, 1.15), between(0.88, 1.12))
        return self._chance.choice(FONTS), shape.skew(between(-0.06, 0.06), 0), between(-10, 14)

    def head(self, code: int, x: float, y: float, scale: float) -> float:
        """Draw a head from its left edge, and return the x of its centre."""
        font, shape, weight = self._styles[code]
        outline = glyph_outline(font, code)
        assert outline is not None
        width = 1.2 * UNIT * scale / GLYPH_SCALE * (1.35 if code == WHOLE_HEAD else 1)
        place = Affine2D().scale(width / 2 / centre(outline)[0], scale * shape.get_matrix()[1, 1])
        self._canvas.fill(outline.transformed(place.translate(x, y)), max(weight, 0))
        return x + width / 2

    def glyph(self, code: int, x: float, y: float, scale: float = GLYPH_SCALE) -> None:
        """Draw a glyph from its origin, or now and then a relative of it."""
        for relatives, share in SWAPS:
            if code in relatives and self._chance.alters(share):
                code = self._chance.choice(relatives)
        sign = SIGN_OF_CODE.get(code)
        font, shape, weight = self._styles[code]
        outline = glyph_outline(font, code)
        if code == QUARTER_REST and self._has_old_rests:  # an eighth rest in a mirror
            outline = glyph_outline(font, EIGHTH_REST)
            shape = Affine2D(shape.get_matrix().copy()).scale(-1, 1).translate(260, 0)
        if outline is None:
            return
        outline = outline.transformed(shape + Affine2D().scale(scale).translate(x, y))
        self._canvas.fill(outline, max(weight, 0))
        middle_x, middle_y = centre(outline)
        if code == REPEAT_DOT:
            self._marks.append(mark_row(Mark.DOT, middle_x, middle_y))
        elif sign:
            self._label(sign, middle_x, y if sign[0] in ON_THEIR_LINE else middle_y)

    def words(self, words: str, x: float, y: float, size: float, font: str) -> Path:
        """Draw words about the middle of their baseline, and return their outline."""
        outline = words_outline(font, words)
        place = Affine2D().translate(-centre(outline)[0], 0).scale(size).translate(x, y)
        outline = outline.transformed(place)
        self._canvas.fill(outline, self._chance.uniform(0, 8))
        return outline

    def finger(self, x: float, y: float) -> None:
        digit = self._chance.randint(1, 5)
        if self._finger_font in UPRIGHT_FONTS:
            size = self._chance.uniform(1.5, 2) * UNIT
            self.words(str(digit), x, y + UNIT / 2, size, self._finger_font)
        elif outline := glyph_outline(self._finger_font, METRE_ZERO + digit):
            scale = self._chance.uniform(0.34, 0.46)
            self._canvas.fill(outline.transformed(Affine2D().scale(scale).translate(x - 80, y)))

    def decoration(self, x: float, y: float) -> None:
        """Draw one of the things that editors put near notes."""
        chance, kind = self._chance, self._chance.random()
        if kind < 0.65:
            self.glyph(chance.choice(DECORATIONS), x - 40, y)
        elif kind < 0.8:
            font = chance.choice((*ITALIC_FONTS, *ITALIC_FONTS, *UPRIGHT_FONTS))
            self.words(chance.choice(DIRECTIONS), x, y + 80, chance.uniform(330, 480), font)
        elif kind < 0.96:
            digit = chance.choice((3, 3, 3, 3, 3, 6, 6, 5, 7, 2, 4))
            size, font = chance.uniform(300, 430), chance.choice(ITALIC_FONTS)
            outline = self.words(str(digit), x, y + 90, size, font)
            self._label((SignKind.TUPLET_DIGIT, digit), *centre(outline))
        else:
            outline = self.words("8", x, y, chance.uniform(360, 480), chance.choice(ITALIC_FONTS))
            self._label((SignKind.OTTAVA, 1), *centre(outline))
            self.dashes(x + 160, x + chance.uniform(900, 3000), y - chance.uniform(100, 240))

    def dashes(self, left: float, right: float, y: float) -> None:
        length, gap = self._chance.randint(25, 110), self._chance.randint(50, 110)
        for x in range(int(left), int(right), length + gap):
            self._canvas.stroke(Path([(x, y), (x + length, y)]), 26)

    def clef_or_metre(self, x: float, middle: float) -> None:
        """Draw a change of clef or of metre on the staff whose middle line is given."""
        chance = self._chance
        if chance.random() < 0.4:
            code, line = chance.choice(((G_CLEF, 1), (F_CLEF, -1)) * 3 + ((C_CLEF, 0),))
            self.glyph(code, x - 90, middle + line * UNIT, chance.uniform(0.48, 0.66))
        elif chance.random() < 0.3:
            self.glyph(COMMON_TIME, x - 60, middle)
        else:
            self.glyph(METRE_ZERO + chance.choice((2, 3, 6)), x - 60, middle - UNIT)
            self.glyph(METRE_ZERO + chance.choice((4, 8)), x - 60, middle + UNIT)

    def _label(self, sign: tuple[SignKind, int], x: float, y: float) -> None:
        self._marks.append(mark_row(Mark.SIGN, x, y, {Trait.SIGN: SIGNS.index(sign)}))
