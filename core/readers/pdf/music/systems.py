"""Staves gathered into systems, and systems cut into bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.readers.pdf.music.written import Bar, Chord, Staff, System
from core.readers.pdf.symbols import Barline, PageSymbols, SignKind, StaffLines

_MOST_PIANO_STAVES = 4
_SHORT = 0.75  # of the width of another staff
_SAME_BARLINE = 1.6  # spaces between the strokes of a double barline, at most


@dataclass
class _Boundary:
    """The strokes that make one barline."""

    strokes: list[Barline]
    dots_before: bool = False
    dots_after: bool = False

    @property
    def left(self) -> float:
        return self.strokes[0].x

    @property
    def right(self) -> float:
        return self.strokes[-1].x


def find_systems(page: PageSymbols) -> list[System]:
    staves = page.staves
    braces = [
        Barline(sign.x, sign.y - sign.height / 2, sign.y + sign.height / 2)
        for sign in page.signs
        if sign.kind is SignKind.BRACE and sign.height
    ]
    links = [
        [line for line in (*page.barlines, *braces) if _joins(line, above, below)]
        for above, below in pairwise(staves)
    ]
    joins = [bool(lines) for lines in links]
    if page.is_scan or not any(joins):
        _join_by_alignment(page, joins)
    _free_short_staves(staves, joins)
    starts = [0, *(index + 1 for index, joined in enumerate(joins) if not joined), len(staves)]
    systems = []
    for first, stop in pairwise(starts):
        inner = [
            any(
                line in braces or line.x > staves[index].left + 3 * staves[index].space
                for line in links[index]
            )
            for index in range(first, stop - 1)
        ]
        members = {index: Staff(staves[index]) for index in range(first, stop)}
        systems.append(System(page, members, _piano(first, inner)))
    widest = max(map(_width, staves))
    if any(joins):  # then a short staff by itself is an ossia or a footnote
        return [s for s in systems if len(s.staves) > 1 or _width(s.top) > _SHORT * widest]
    return systems


def _width(staff: StaffLines) -> float:
    return staff.right - staff.left


def _free_short_staves(staves: Sequence[StaffLines], joins: list[bool]) -> None:
    """Part each system from a top or bottom staff that runs along only some of it."""
    for index, (above, below) in enumerate(pairwise(staves)):
        is_top, is_bottom = not any(joins[:index][-1:]), not any(joins[index + 1 :][:1])
        if is_top and not is_bottom and _width(above) < _SHORT * _width(below):
            joins[index] = False
        if is_bottom and not is_top and _width(below) < _SHORT * _width(above):
            joins[index] = False


def _joins(line: Barline, above: StaffLines, below: StaffLines) -> bool:
    return line.top < above.bottom + above.space and line.bottom > below.top - below.space


def _crosses(line: Barline, staff: StaffLines) -> bool:
    middle = staff.top_at(line.x) + 2 * staff.space
    return line.top < middle - staff.space and line.bottom > middle + staff.space


def _join_by_alignment(page: PageSymbols, joins: list[bool]) -> None:
    """Join each staff that stands alone to the neighbour with whose barlines its own line up."""
    places = [
        [
            line.x
            for line in page.barlines
            if _crosses(line, staff)
            and staff.left + 4 * staff.space < line.x < staff.right - 2 * staff.space
        ]
        for staff in page.staves
    ]
    opens_in_bass = [
        any(
            sign.kind is SignKind.F_CLEF
            and abs(sign.y - staff.middle) < 3 * staff.space
            and sign.x < staff.left + 5 * staff.space
            for sign in page.signs
        )
        for staff in page.staves
    ]
    likeness = []
    for index, (above, below) in enumerate(pairwise(places)):
        space = page.staves[index].space
        shared = sum(any(abs(x - other) < 0.7 * space for other in below) for x in above)
        agreement = (2 * shared + 0.3) / (len(above) + len(below) + 1)
        likeness.append(agreement + 0.3 * (opens_in_bass[index + 1] - opens_in_bass[index]))
    for index in sorted(range(len(joins)), key=lambda i: -likeness[i]):
        is_taken = [any(joins[max(i - 1, 0) : i + 1]) for i in (index, index + 1)]
        if not all(is_taken) and likeness[index] > (0.8 if any(is_taken) else 0.45):
            joins[index] = True


def _piano(first: int, inner: list[bool]) -> range:
    """The lowest staves that a brace or barlines join, with any below them; else the lowest two.

    `inner` says for each staff but the last whether it is joined to the next. So a pianist has an
    organ's pedal staff, and the whole of a choir's four.
    """
    count = len(inner) + 1
    last = max((index for index, joined in enumerate(inner) if joined), default=None)
    if last is None:
        top = 0 if count == _MOST_PIANO_STAVES else count - 2
    else:
        is_three = last >= 1 and inner[last - 1] and not (last > 1 and inner[last - 2])
        top = last - is_three
    return range(first + max(top, count - _MOST_PIANO_STAVES, 0), first + count)


def add_bars(system: System, chords: list[Chord]) -> None:
    """Cut the system at its barlines. What stands before the first chord or after the last is
    part of no bar of its own."""
    lines = system.staves[system.piano[0]].lines
    boundaries = _boundaries(system, chords)
    chords = sorted(chords, key=lambda chord: chord.x)
    left, starts_repeat = lines.left, False
    for boundary in [*boundaries, None]:
        right = boundary.right if boundary else lines.right
        inside = [chord for chord in chords if chord.x < right or boundary is None]
        chords = chords[len(inside) :]
        is_inner = bool(system.bars) and boundary is not None
        is_blank = right - left > (9 if is_inner else 22) * system.space and not _has_metre(
            system, left, right
        )
        if inside or is_blank:
            system.bars.append(Bar(left, right, inside, starts_repeat=starts_repeat))
            left, starts_repeat = right, False
            if boundary:
                _close(system.bars[-1], boundary, system.space)
        starts_repeat |= bool(boundary and boundary.dots_after)


def _has_metre(system: System, left: float, right: float) -> bool:
    kinds = (SignKind.METRE_DIGIT, SignKind.COMMON_TIME, SignKind.CUT_TIME, SignKind.ACCIDENTAL)
    return any(
        sign.kind in kinds
        and left < sign.x < right
        and system.top.top < sign.y < system.bottom.bottom
        for sign in system.page.signs
    )


def _close(bar: Bar, boundary: _Boundary, space: float) -> None:
    is_thick = any(stroke.is_thick for stroke in boundary.strokes)
    bar.ends_repeat = boundary.dots_before
    bar.is_closed = is_thick or bar.ends_repeat or boundary.right - boundary.left > 0.3 * space
    bar.is_final = is_thick and not boundary.dots_after


def _boundaries(system: System, chords: list[Chord]) -> list[_Boundary]:
    staves = [system.staves[index].lines for index in system.piano]
    space, page = system.space, system.page
    found: list[_Boundary] = []
    for line in sorted(page.barlines):
        if line.x > staves[0].left + 2 * space and any(_crosses(line, staff) for staff in staves):
            if found and line.x - found[-1].right < _SAME_BARLINE * space:
                found[-1].strokes.append(line)
            else:
                found.append(_Boundary([line]))
    kept = []
    for boundary in found:
        support = [
            max((line.confidence for line in boundary.strokes if _crosses(line, staff)), default=0)
            for staff in staves
        ]
        is_on_notes = any(
            chord.notes and -0.3 * space < boundary.left - chord.x < 1.4 * space for chord in chords
        )
        if all(support) or (page.is_scan and max(support) > 0.75 and not is_on_notes):
            boundary.dots_before = _has_repeat_dots(page, staves, boundary.left, -1)
            boundary.dots_after = _has_repeat_dots(page, staves, boundary.right, 1)
            kept.append(boundary)
    return kept


def _has_repeat_dots(page: PageSymbols, staves: list[StaffLines], x: float, side: int) -> bool:
    near = [
        sign
        for sign in page.signs
        if 0 < (sign.x - x) * side < 1.5 * staves[0].space
        and sign.kind in (SignKind.DOT, SignKind.REPEAT_DOTS)
    ]
    steps = [{round(staff.step_at(sign.x, sign.y)) for sign in near} for staff in staves]
    has_pair = any(sign.kind is SignKind.REPEAT_DOTS for sign in near)
    dots = sum(2 if has_pair and 0 in each else len(each & {-1, 1}) for each in steps)
    return dots >= max(2 * len(staves) - page.is_scan, 2)
