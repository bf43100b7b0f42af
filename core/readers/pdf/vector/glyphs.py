"""The heads, signs and words among a page's glyphs and filled paths."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from core.readers.pdf.symbols import Curve, Head, HeadKind, Sign, SignKind, StaffLines
from core.readers.pdf.vector.drawing import Drawing, Mark
from core.readers.pdf.vector.meanings import LETTER, MEANINGS, WHOLE_NOTE, Meaning
from core.readers.pdf.vector.outline import Outline
from core.readers.pdf.vector.plain_shapes import add_plain_shape, curve_of, is_brace, is_wavy
from core.readers.pdf.vector.shapes import UNLIKE, Match, best_match

_DIGITS = (SignKind.METRE_DIGIT, SignKind.DIGIT, SignKind.TUPLET_DIGIT)
_ANCHORED = (SignKind.G_CLEF, SignKind.F_CLEF, SignKind.ACCIDENTAL)
_NOTE_CHARACTERS = {-1: "𝅗𝅥", 0: "♩", 1: "♪"}
_SMALL_HEAD = 0.86  # of the width of the usual head on its staff
_SURE = 0.06


@dataclass
class Glyphs:
    heads: list[Head] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    letters: list[Mark] = field(default_factory=list)


def nearest_staff(staves: list[StaffLines], y: float) -> StaffLines:
    return min(staves, key=lambda staff: abs(staff.middle - y))


def name_marks(drawing: Drawing, staves: list[StaffLines]) -> Glyphs:
    """Marks that prove to be plain lines or beams are added to those of `drawing`."""
    space = median(staff.space for staff in staves)
    matches: dict[Outline, Match] = {}
    for mark in drawing.marks:
        if mark.outline not in matches:
            matches[mark.outline] = _match(mark, nearest_staff(staves, mark.y).space)
    text_fonts = _text_fonts(drawing.marks, matches)
    found = Glyphs()
    for mark in drawing.marks:
        match = matches[mark.outline]
        if mark.font in text_fonts or not mark.outline.contours:
            found.letters.append(mark)
            _add_from_text(found, mark, match, staves)
        elif text := _in_metronome_mark(mark, match, found.letters, space):
            found.letters.append(mark._replace(text=text))
        elif add_plain_shape(drawing, mark, space):
            continue
        elif is_wavy(mark.outline, space):
            found.signs.append(_sign(mark, Meaning(SignKind.ARPEGGIO), 1.0))
        elif is_brace(mark.outline, space):
            found.signs.append(_sign(mark, Meaning(SignKind.BRACE), 1.0))
        elif match.distance > 0.03 and (curve := curve_of(mark, space)):
            found.curves.append(curve)
        elif match.distance < UNLIKE:
            _add_from_music(found, mark, match, staves)
        elif _is_on_staff(mark, staves):
            found.signs.append(_sign(mark, Meaning(SignKind.UNKNOWN), 0.0))
    found.heads = _with_sizes(list(dict.fromkeys(found.heads)), staves)
    found.signs = list({(s.kind, round(s.x, 1), round(s.y, 1)): s for s in found.signs}.values())
    return found


def _match(mark: Mark, space: float) -> Match:
    shape = mark.outline
    if not shape.contours or shape.width > 9 * space or shape.height > 12 * space:
        return Match(LETTER, 1.0, 0.5)
    match = best_match(shape, space, mark.text, mark.name)
    # Some whole notes are most like an "o", but no "o" is so much wider than it is high.
    is_ring = len(shape.contours) == 2 and shape.bitmap[6:10, 7:9].max() < 0.5
    is_oval = 0.85 < shape.height / space < 1.2 and 1.3 < shape.width / shape.height < 1.9
    if match.code == LETTER and match.distance < _SURE and is_ring and is_oval:
        return match._replace(code=WHOLE_NOTE)
    return match


def _in_metronome_mark(mark: Mark, match: Match, letters: list[Mark], space: float) -> str:
    """The dot, equals sign or digit that a music font's glyph is, straight after a mark's note."""
    recent = [letter for letter in letters[-7:] if abs(letter.y - mark.y) < 1.5 * space]
    notes = [letter for letter in recent if letter.text in _NOTE_CHARACTERS.values()]
    if mark.font is None or not notes or not 0 < mark.x - recent[-1].x < 4 * space:
        return ""
    if mark.text == "=" or (mark.text.isascii() and mark.text.isdigit()):
        return mark.text
    return "." if MEANINGS[match.code].kind is SignKind.DOT and recent[-1] is notes[-1] else ""


def _is_on_staff(mark: Mark, staves: list[StaffLines]) -> bool:
    """Whether it has the place and the size of a note, a rest or an accidental."""
    (x, y), shape = mark.centre, mark.outline
    staff = nearest_staff(staves, y)
    is_sized = all(0.7 < side / staff.space < 4 for side in (shape.width, shape.height))
    is_inside = staff.left < x < staff.right and abs(staff.step_at(x, y)) < 4.5
    return is_sized and is_inside and bool(shape.bitmap.mean() > 0.27)  # and so no steep slur


def _text_fonts(marks: list[Mark], matches: dict[Outline, Match]) -> set[str]:
    """The fonts that print mostly letters or digits. Their round "o" is then no whole note."""
    balance: Counter[str] = Counter()
    for mark in marks:
        if mark.font is None or not mark.outline.contours:
            continue
        code, distance, _ = matches[mark.outline]
        kind = MEANINGS[code].kind
        if kind in _DIGITS or kind is SignKind.DOT:
            balance[mark.font] += 1
        elif code == LETTER and distance < UNLIKE and mark.text.isascii():
            balance[mark.font] += 10
        elif kind is HeadKind.BLACK or kind is SignKind.G_CLEF:
            balance[mark.font] -= 100 * (distance < _SURE)
        elif not (MEANINGS[code].text and mark.text.isascii()):
            balance[mark.font] -= 10
        else:
            balance[mark.font] += 1
    return {font for font, votes in balance.items() if votes > 0}


def _add_from_text(found: Glyphs, mark: Mark, match: Match, staves: list[StaffLines]) -> None:
    meaning = MEANINGS[match.code]
    if meaning.kind is SignKind.METRONOME_NOTE and match.distance < _SURE:
        found.letters[-1] = mark._replace(text=_NOTE_CHARACTERS[meaning.value])
    elif mark.text.isascii() and mark.text.isdigit() and len(mark.text) == 1:
        slants = meaning.kind is SignKind.TUPLET_DIGIT or "ital" in (mark.font or "").lower()
        kind = SignKind.TUPLET_DIGIT if slants else SignKind.DIGIT
        if not mark.outline.contours and mark.font:  # the font is not embedded
            box = [(0.0, 0.0), (mark.advance, -0.7 * mark.size)]
            mark = mark._replace(outline=Outline([box]))
        found.signs.append(_digit(mark, Meaning(kind, int(mark.text)), 1.0, staves))
    elif match.distance < _SURE and not (mark.text.isascii() and mark.text.isalpha()):
        if meaning.kind in _DIGITS:
            found.signs.append(_digit(mark, meaning, 1.0, staves))
        elif meaning.kind in (SignKind.OTTAVA, SignKind.DOT) and mark.text not in (",", "-"):
            is_stop = meaning.kind is SignKind.DOT and len(found.letters) > 1
            before = found.letters[-2] if is_stop else None
            if not (before and before.text.isalnum() and abs(before.y - mark.y) < 0.1):
                found.signs.append(_sign(mark, meaning, 1.0))


def _add_from_music(found: Glyphs, mark: Mark, match: Match, staves: list[StaffLines]) -> None:
    meaning, shape = MEANINGS[match.code], mark.outline
    confidence = 1.0 if match.distance < 0.08 else 0.7
    if isinstance(meaning.kind, HeadKind):
        found.heads.append(
            Head(meaning.kind, *mark.centre, confidence=confidence, width=shape.width)
        )
    elif meaning.kind in _DIGITS:
        found.signs.append(_digit(mark, meaning, confidence, staves))
        found.letters.append(mark._replace(text=str(meaning.value)))
    elif meaning.kind is SignKind.METRONOME_NOTE:
        found.letters.append(mark._replace(text=_NOTE_CHARACTERS[meaning.value]))
    elif meaning.kind is not None:
        sign = _sign(mark, meaning, confidence)
        if meaning.kind in _ANCHORED:
            sign = sign._replace(y=mark.y + shape.top + match.anchor * shape.height)
        found.signs.append(sign)
    elif meaning.text:
        found.letters.append(mark._replace(text=meaning.text))
    elif match.code == LETTER or mark.text == "=":
        found.letters.append(mark)


def _sign(mark: Mark, meaning: Meaning, confidence: float) -> Sign:
    assert isinstance(meaning.kind, SignKind)
    shape = mark.outline
    return Sign(meaning.kind, *mark.centre, meaning.value, confidence, shape.width, shape.height)


def _digit(mark: Mark, meaning: Meaning, confidence: float, staves: list[StaffLines]) -> Sign:
    """A digit belongs to a metre by its size and place, in whatever font."""
    sign = _sign(mark, meaning, confidence)
    staff = nearest_staff(staves, sign.y)
    if sign.height > 1.55 * staff.space and abs(abs(staff.step_at(sign.x, sign.y)) - 2) < 0.6:
        return sign._replace(kind=SignKind.METRE_DIGIT)
    return sign._replace(kind=SignKind.DIGIT) if sign.kind is SignKind.METRE_DIGIT else sign


def _with_sizes(heads: list[Head], staves: list[StaffLines]) -> list[Head]:
    widths = [head.width / nearest_staff(staves, head.y).space for head in heads]
    black = sorted(w for head, w in zip(heads, widths, strict=True) if head.kind is HeadKind.BLACK)
    usual = min(max(black[len(black) * 4 // 5], 1.1), 1.35) if black else 1.18
    return [
        head._replace(is_small=width < _SMALL_HEAD * usual)
        for head, width in zip(heads, widths, strict=True)
        if width > 0.52 * usual
    ]
