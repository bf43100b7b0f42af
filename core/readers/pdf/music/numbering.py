"""Bar numbers that agree with those on the page, by which a teacher and her pupil find a place."""

from itertools import groupby, pairwise

from core.readers.pdf.music.measure import Measure
from core.readers.pdf.music.written import System
from core.readers.pdf.symbols import Sign

_ACROSS, _ABOVE = 4.0, 5.5  # staff spaces from a system's top left corner, within which one stands
_MOST_DRIFT = 2  # bars by which an editor's count and ours may part between two printed numbers


def printed_number(system: System, numbers: list[Sign]) -> int | None:
    """The number at the head of a system, if one of the page's stands there."""
    top, space = system.top, system.space
    near = [
        number
        for number in numbers
        if abs(number.x - top.left) < _ACROSS * space
        and 0 < top.top_at(top.left) - number.y < _ABOVE * space
    ]
    if not near:
        return None
    first, *others = sorted(near, key=lambda number: number.x)
    # A narrow 1 stands too far from the next digit to have been joined to it.
    rest = (n for n in others if abs(n.y - first.y) < 0.3 * space and n.x - first.x < 2 * space)
    return int("".join(str(number.value) for number in (first, *rest)))


def add_numbers(measures: list[Measure]) -> None:
    """Count each piece's bars, and shift the count wherever the printed numbers bear that out.

    Editors differ on whether an upbeat, a second ending or half a bar is counted, and pages from
    the middle of a piece do not begin at 1.
    """
    pieces: list[list[Measure]] = []
    for measure in measures:
        if measure.title is not None or not pieces:
            pieces.append([])
        piece = pieces[-1]
        measure.number = (piece[-1].number if piece else 0) + (not measure.is_upbeat)
        piece.append(measure)
    for piece in pieces:
        _follow_print(piece)


def _follow_print(piece: list[Measure]) -> None:
    lines = [list(bars) for _, bars in groupby(piece, key=lambda measure: measure.system)]
    stated = [
        (line[0], number, number - line[0].number)
        for line in lines
        if (number := line[0].system.number) is not None and not line[0].is_upbeat
    ]
    # A stray digit, such as an octave clef's 8, is borne out by neither of its neighbours.
    shifts: dict[Measure, int] = {}
    for (bar, number, shift), (next_bar, next_number, next_shift) in pairwise(stated):
        if number < next_number and abs(next_shift - shift) <= _MOST_DRIFT:
            shifts |= {bar: shift, next_bar: next_shift}
    shift = max(next(iter(shifts.values()), 0), 0)
    for measure in piece:
        shift = shifts.get(measure, shift)
        measure.number += shift
