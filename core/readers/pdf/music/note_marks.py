"""The signs that belong to single notes: accidentals, dots, ties, ornaments and fingers."""

from collections import defaultdict

from core.readers.pdf.music.chords import ByX
from core.readers.pdf.music.written import Chord, Note
from core.readers.pdf.symbols import Curve, PageSymbols, Sign, SignKind

_DIGITS = (SignKind.DIGIT, SignKind.TUPLET_DIGIT)


def add_accidentals(page: PageSymbols, notes: ByX[Note], accidentals: list[Sign]) -> list[Sign]:
    """Return those within a staff that belong to no note."""
    strays = []
    space = max(staff.space for staff in page.staves)
    slack = 0.36 if page.is_scan else 0.27
    for sign in sorted(accidentals, key=lambda sign: -sign.x):
        level = [
            note
            for note in notes.between(sign.x + 0.3 * space, sign.x + 6 * space)
            if abs(note.head.y - sign.y) < slack * page.staves[note.staff].space
        ]
        if not level:
            if any(staff.top < sign.y < staff.bottom for staff in page.staves):
                strays.append(sign)
            continue
        for note in level:
            if note.head == level[0].head:
                is_doubled = note.accidental == sign.value == -1
                note.accidental = (
                    -2 if is_doubled else sign.value if note.accidental is None else note.accidental
                )
    return strays


def add_dots(page: PageSymbols, chords: list[Chord], dots: list[Sign]) -> None:
    """A dot to the right of a head lengthens it, and one above or below it is a staccato."""
    by_x = ByX(chords, lambda chord: chord.x)
    widest = max(staff.space for staff in page.staves)
    claims: list[tuple[float, int, Chord, float]] = []
    for number, dot in enumerate(dots):
        near = by_x.between(dot.x - 5 * widest, dot.x + 0.5 * widest)
        own = [(cost, number, c, y) for c in near for cost, y in _dot_costs(page, c, dot)]
        shortened = None if page.is_scan else _staccato_chord(page, near, dot)
        if shortened and min((claim[0] for claim in own), default=9) > 1.1:
            shortened.marks.add(SignKind.DOT)
        else:
            claims += own
    given: dict[tuple[Chord, float], list[Sign]] = defaultdict(list)
    owners: dict[int, float] = {}
    for cost, number, chord, y in sorted(claims, key=lambda claim: claim[0]):
        dot, others = dots[number], given[chord, y]
        space = page.staves[chord.staff].space
        if number in owners and not (chord.is_shared and owners[number] == y):
            continue
        is_next = (
            bool(others)
            and abs(dot.y - others[-1].y) < 0.25 * space
            and 0.3 * space < dot.x - others[-1].x < 1.1 * space
        )
        if is_next or (not others and cost < 2.6):
            others.append(dot)
            owners[number] = y
            chord.dots = min(max(chord.dots, len(others)), 3)


def _dot_costs(page: PageSymbols, chord: Chord, dot: Sign) -> list[tuple[float, float]]:
    """How ill the dot suits each head of the chord that it could lengthen, with the head's y."""
    lines = page.staves[chord.staff]
    space = lines.space
    right = max((note.right for note in chord.notes), default=chord.x + space)
    gap = (dot.x - right) / space
    if not 0.1 < gap < 3.2:
        return []
    if not chord.notes:
        return (
            [(gap + 0.3, chord.y)] if gap < 1.9 and -1.3 < (dot.y - chord.y) / space < 0.8 else []
        )
    costs = []
    for note in chord.notes:
        rise = (note.head.y - dot.y) / space
        if abs(rise) < 0.25 and (note.step % 2 or page.is_scan or abs(note.step) > 4):
            costs.append((gap, note.head.y))
        elif abs(rise) < 0.75 and (note.step % 2 == 0 or page.is_scan):
            costs.append((gap + (0.1 if rise > 0 else 0.5 if chord.stem_up else 0.2), note.head.y))
    return costs


def _staccato_chord(page: PageSymbols, near: list[Chord], dot: Sign) -> Chord | None:
    found = []
    for chord in near:
        if chord.notes:
            space, head = page.staves[chord.staff].space, chord.notes[0].head
            aside = min(abs(chord.x + head.width / 2 - dot.x), abs(chord.stem_x - dot.x))
            away = min(abs(y - dot.y) for y in (chord.y, chord.tip))
            if aside < 0.25 * space and 0.4 * space < away < 2.2 * space:
                found.append((away, chord))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def add_ties(page: PageSymbols, notes: ByX[Note]) -> None:
    """Note each curve that could be a tie. Whether its notes follow each other is seen later."""
    space = max(staff.space for staff in page.staves)
    for curve in page.curves:
        if (
            abs(curve.left_y - curve.right_y) > 1.1 * space
            or curve.right - curve.left < 0.3 * space
        ):
            continue
        starts = _at_end(
            notes.between(curve.left - 3.2 * space, curve.left + space),
            curve,
            curve.left_y,
            space,
        )
        ends = _at_end(
            notes.between(curve.right - 0.5 * space, curve.right + 2.8 * space),
            curve,
            curve.right_y,
            space,
        )
        pairs = [
            (
                _tie_cost(first, curve, curve.left, space)
                + _tie_cost(second, curve, curve.right, space),
                first,
                second,
            )
            for first in starts
            for second in ends
            if (first.staff, first.step) == (second.staff, second.step)
            and second.head.x - first.head.x > space
        ]
        free = [pair for pair in pairs if not pair[1].tied_to] or pairs
        if free:
            _, first, second = min(free, key=lambda pair: pair[0])
            for note in starts:
                if note.head == first.head:
                    note.tied_to += [other for other in ends if other.head == second.head]
        elif leaving := [n for n in starts if _leaves(page, n, curve, notes) and not n.ties_over]:
            min(
                leaving, key=lambda note: _tie_cost(note, curve, curve.left, space)
            ).ties_over = True
        elif not starts and (arriving := [note for note in ends if not note.is_tied_over]):
            min(arriving, key=lambda n: _tie_cost(n, curve, curve.right, space)).is_tied_over = True


def _at_end(notes: list[Note], curve: Curve, y: float, space: float) -> list[Note]:
    """A tie bends away from its heads."""
    side = (curve.bulge > 0) - (curve.bulge < 0)
    return [
        n
        for n in notes
        if abs(y - n.head.y) < 1.15 * space and (y - n.head.y) * side > -0.35 * space
    ]


def _tie_cost(note: Note, curve: Curve, x: float, space: float) -> float:
    usual = 0.4 * space * ((curve.bulge > 0) - (curve.bulge < 0))
    return abs(curve.left_y - note.head.y - usual) + 0.2 * abs(note.head.x - x)


def _leaves(page: PageSymbols, note: Note, curve: Curve, notes: ByX[Note]) -> bool:
    lines = page.staves[note.staff]
    later = notes.between(curve.right - lines.space, lines.right)
    return curve.right > lines.right - 2 * lines.space or (
        curve.right > lines.right - 16 * lines.space
        and all(o.staff != note.staff or o.head.x < note.head.x + lines.space for o in later)
    )


def add_ornaments(page: PageSymbols, chords: list[Chord]) -> None:
    by_x = ByX((chord for chord in chords if chord.notes), lambda chord: chord.x)
    space = max(staff.space for staff in page.staves)
    for sign in page.signs:
        if sign.kind is SignKind.ARPEGGIO and sign.height > sign.width:
            for chord in by_x.between(sign.x, sign.x + 4 * space):
                ys = [note.head.y for note in chord.notes]
                if len(ys) > 1 and min(ys) - space < sign.y < max(ys) + space:
                    chord.marks.add(sign.kind)
                    break
        elif sign.kind in (SignKind.TRILL, SignKind.ORNAMENT, SignKind.TREMOLO):
            near = [c for c in by_x.between(sign.x - 2.5 * space, sign.x + space) if not c.is_grace]
            distances = {c: _distance(c, sign, space) for c in near}
            if near and distances[chord := min(near, key=distances.__getitem__)] < 9 * space:
                if sign.kind is not SignKind.TREMOLO:
                    chord.marks.add(sign.kind)
                elif distances[chord] < 4 * space:
                    chord.tremolo += sign.value


def _distance(chord: Chord, sign: Sign, space: float) -> float:
    """An ornament is more often above its note than below."""
    below = min(note.head.y - sign.y for note in chord.notes)
    return abs(below) * (1 if below > 0 else 1.6) + 2 * abs(chord.x + 0.6 * space - sign.x)


def add_fingers(page: PageSymbols, chords: list[Chord], digits: list[Sign]) -> None:
    """Upright digits straight above or below a chord, where there is one for each of its notes."""
    by_x = ByX((chord for chord in chords if chord.notes), lambda chord: chord.x)
    space = max(staff.space for staff in page.staves)
    stacks: dict[Chord, list[Sign]] = defaultdict(list)
    for digit in digits:
        near = by_x.between(digit.x - 1.3 * space, digit.x + 0.1 * space)
        gaps = {c: min(abs(y - digit.y) for y in (c.y, c.tip, c.notes[-1].head.y)) for c in near}
        if near and gaps[chord := min(near, key=gaps.__getitem__)] < 5 * space:
            stacks[chord].append(digit)
    for chord, stack in stacks.items():
        if len(stack) == len(chord.notes) and not page.is_scan:
            for note, digit in zip(chord.notes, sorted(stack, key=lambda d: -d.y), strict=True):
                note.finger = digit.value
