"""The symbols in the drawing of a page."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from core.readers.pdf.symbols import (
    Barline,
    Beam,
    Head,
    HeadKind,
    PageSymbols,
    Rule,
    Sign,
    SignKind,
    StaffLines,
    Stem,
)
from core.readers.pdf.vector.composite import with_composites
from core.readers.pdf.vector.drawing import Band, Drawing, Line
from core.readers.pdf.vector.glyphs import name_marks, nearest_staff
from core.readers.pdf.vector.plain_shapes import curve_along
from core.readers.pdf.vector.staves import find_staves, joined
from core.readers.pdf.vector.words import signs_in, texts_of
from core.support.limits import check_limit

MAX_PAGE_STAVES = 100
MAX_PAGE_SYMBOLS = 30_000


def vector_symbols(drawing: Drawing, blank: PageSymbols) -> PageSymbols:
    """Fill in `blank`, which gives the page's number and size."""
    staves = [
        staff
        for staff in find_staves(drawing.level_lines)[0]
        if 0 < staff.middle < blank.height and staff.left < blank.width and staff.right > 0
    ]
    if not staves:
        return replace(blank, texts=tuple(texts_of(drawing.marks)))
    check_limit(len(staves), MAX_PAGE_STAVES, "staves on one page")
    check_limit(len(drawing.marks) + len(drawing.upright_lines), MAX_PAGE_SYMBOLS, "symbols a page")
    space = median(staff.space for staff in staves)
    glyphs = name_marks(drawing, staves)
    if lacks_clefs(glyphs.signs, staves):
        drawing = with_composites(drawing, space)
        glyphs = name_marks(drawing, staves)
    level = find_staves(drawing.level_lines)[1]
    stems, barlines = _stems_and_barlines(drawing.upright_lines, glyphs.heads, staves, space)
    thick = [Band(start, y, end, y, thickness) for y, start, end, thickness in level]
    beams, rests = _beams_and_rests([*thick, *drawing.bands], stems, staves, space)
    thin = [line for line in level if line.thickness < 0.28 * space]
    dashes = [line for line in thin if line.end - line.start < 1.25 * space]
    dots = [s for s in glyphs.signs if s.kind is SignKind.DOT]
    dashes += [Line(dot.y, dot.x - dot.width / 2, dot.x + dot.width / 2, 0) for dot in dots]
    dashes += [
        Line(m.centre[1], m.x, m.x + m.advance, 0) for m in glyphs.letters if m.text in ("-", "–")
    ]
    texts = texts_of(glyphs.letters)
    return replace(
        blank,
        staves=tuple(staves),
        heads=tuple(glyphs.heads),
        stems=tuple(stems),
        beams=tuple(beams),
        curves=(*glyphs.curves, *map(curve_along, drawing.arcs)),
        barlines=tuple(barlines),
        ledgers=_rules([line for line in thin if _is_ledger(line, glyphs.heads, space)], 0),
        dashes=_rules([*drawing.dashed_lines, *_dashed(dashes, space)], space),
        brackets=_rules([*thin, *_slanting(drawing.bands, space)], 0.4 * space),
        signs=(*glyphs.signs, *rests, *signs_in(texts)),
        texts=tuple(texts),
    )


def lacks_clefs(signs: Sequence[Sign], staves: Sequence[StaffLines]) -> bool:
    clefs = (SignKind.G_CLEF, SignKind.F_CLEF, SignKind.C_CLEF)
    return sum(sign.kind in clefs for sign in signs) < 0.7 * len(staves)


def _rules(lines: list[Line], shortest: float) -> tuple[Rule, ...]:
    return tuple(Rule(start, end, y) for y, start, end, _ in lines if end - start > shortest)


def _slanting(bands: list[Band], space: float) -> list[Line]:
    """The thin lines that slant a little, as a tuplet's bracket may, each by its middle."""
    return [
        Line((left_y + right_y) / 2, left, right, thickness)
        for left, left_y, right, right_y, thickness in bands
        if thickness < 0.22 * space and abs(right_y - left_y) < 0.5 * (right - left)
    ]


def _dashed(dashes: list[Line], space: float) -> list[Line]:
    rows = joined(dashes, 0.05 * space, 1.3 * space)
    return [line for line in rows if line.end - line.start > 2.5 * space]


def _is_ledger(line: Line, heads: list[Head], space: float) -> bool:
    return 0.9 * space < line.end - line.start < 12 * space and any(
        line.start < head.x < line.end and abs(head.y - line.across) < 8 * space for head in heads
    )


def _stems_and_barlines(
    lines: list[Line], heads: list[Head], staves: list[StaffLines], space: float
) -> tuple[list[Stem], list[Barline]]:
    """A line is a stem if it ends at the side of a head, and else a barline if it spans a staff."""
    stemmed = sorted((h for h in heads if h.kind in (HeadKind.BLACK, HeadKind.HALF)), key=_x)
    xs = [head.x for head in stemmed]
    stems, barlines = [], []
    for x, top, bottom, thickness in dict.fromkeys(lines):
        near = stemmed[bisect_left(xs, x - space) : bisect_left(xs, x + space)]
        beside = [head.y for head in near if abs(abs(head.x - x) - head.width / 2) < 0.22 * space]
        is_thick = thickness > 0.3 * space
        if not is_thick and any(top - 0.6 * space < y < bottom + 0.6 * space for y in beside):
            spans = _ends_on_staves(top, bottom, staves, 0.12)
            if not spans or any(min(abs(y - top), abs(y - bottom)) < 0.6 * space for y in beside):
                stems.append(Line(x, top, bottom, thickness))
                continue
        if thickness < 1.2 * space and bottom - top > 1.5 * space:
            barlines.append(Line(x, top, bottom, thickness))
    return (
        [
            Stem(*line[:3])
            for line in _whole_stems(stems, space)
            if line.end - line.start > 1.2 * space
        ],
        [
            Barline(x, top, bottom, thickness > 0.3 * space)
            for x, top, bottom, thickness in joined(barlines, 0.05 * space, 0.3 * space)
            if _is_barline(top, bottom, staves)
        ],
    )


def _whole_stems(stems: list[Line], space: float) -> list[Line]:
    """Some programs both fill and stroke a stem, or draw it once for each head."""
    whole: list[Line] = []
    for line in sorted(stems):
        for place in range(len(whole) - 1, -1, -1):
            other = whole[place]
            if line.across - other.across > 0.15 * space:
                whole.append(line)
                break
            if min(line.end, other.end) - max(line.start, other.start) > 0.6 * space:
                start, end = min(line.start, other.start), max(line.end, other.end)
                whole[place] = other._replace(start=start, end=end)
                break
        else:
            whole.append(line)
    return whole


def _x(head: Head) -> float:
    return head.x


def _is_barline(top: float, bottom: float, staves: list[StaffLines]) -> bool:
    """One end may stop between two staves, where words interrupt the line."""
    return any(
        max(top - staff.top, staff.bottom - bottom) < 0.7 * staff.space
        and min(abs(top - staff.top), abs(bottom - staff.bottom)) < 0.7 * staff.space
        for staff in staves
    )


def _ends_on_staves(top: float, bottom: float, staves: list[StaffLines], spaces: float) -> bool:
    return any(abs(top - staff.top) < spaces * staff.space for staff in staves) and any(
        abs(bottom - staff.bottom) < spaces * staff.space for staff in staves
    )


def _beams_and_rests(
    bands: list[Band], stems: list[Stem], staves: list[StaffLines], space: float
) -> tuple[list[Beam], list[Sign]]:
    """A short level block that touches no stem is a whole or a half rest."""
    beams, rests = [], []
    for left, left_y, right, right_y, thickness in dict.fromkeys(bands):
        if not (0.22 * space < thickness < 0.85 * space and right - left > 0.4 * space):
            continue
        is_block = left_y == right_y and 0.7 * space < right - left < 1.9 * space
        if is_block and not any(
            left - 0.3 * space < stem.x < right + 0.3 * space
            and stem.top - 0.5 * space < left_y < stem.bottom + 0.5 * space
            for stem in stems
        ):
            if thickness > 0.35 * nearest_staff(staves, left_y).space:
                box = {"width": right - left, "height": thickness}
                rests.append(Sign(SignKind.BLOCK_REST, (left + right) / 2, left_y, 0, **box))
        else:
            beams.append(Beam(left, left_y, right, right_y))
    return beams, rests
