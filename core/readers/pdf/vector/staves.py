"""Staves among a page's level lines."""

from bisect import bisect_left
from collections.abc import Iterable

from core.readers.pdf.symbols import StaffLines
from core.readers.pdf.vector.drawing import Line

_SMALLEST_SPACE, _LARGEST_SPACE = 1.5, 40.0  # points
_SHORTEST_STAFF = 9  # spaces
_NEIGHBOURS = 24


def joined(lines: Iterable[Line], apart: float, gap: float) -> list[Line]:
    """Join lines no further `apart` sideways wherever the `gap` between their ends is no more."""
    rows: list[list[Line]] = []
    for line in sorted(lines):
        if rows and line.across - rows[-1][0].across <= apart:
            rows[-1].append(line)
        else:
            rows.append([line])
    whole: list[Line] = []
    for row in rows:
        row.sort(key=lambda line: line.start)
        whole.append(row[0])
        for line in row[1:]:
            if line.start > whole[-1].end + gap:
                whole.append(line)
            elif line.end > whole[-1].end:
                whole[-1] = whole[-1]._replace(end=line.end)
    return sorted(whole)


def find_staves(level_lines: list[Line]) -> tuple[list[StaffLines], list[Line]]:
    """The staves from the top, and the lines that are no part of any."""
    # Ledger lines can touch one another, but each is short.
    pieces = [line for line in level_lines if line.thickness < 1.6 and line.end - line.start > 4]
    lines = [line for line in joined(pieces, 0.12, 0.6) if line.end - line.start > 30]
    heights = [line.across for line in lines]
    staves: list[StaffLines] = []
    used: set[Line] = set()
    for index, first in enumerate(lines):
        if first in used:
            continue
        below = (line for line in lines[index + 1 : index + _NEIGHBOURS] if _match(first, line))
        second = next(
            (line for line in below if line.across - first.across > _SMALLEST_SPACE), None
        )
        space = second.across - first.across if second else 0
        if not 0 < space < min(_LARGEST_SPACE, (first.end - first.start) / _SHORTEST_STAFF):
            continue
        five = [first]
        while len(five) < 7:
            wanted = five[-1].across + space
            start = bisect_left(heights, wanted - 0.12 * space)
            near = lines[start : min(bisect_left(heights, wanted + 0.12 * space), start + 9)]
            if not (found := [line for line in near if _match(first, line)]):
                break
            five.append(found[0])
        if len(five) >= 5:
            used.update(five)
        if len(five) == 5:  # more are a table, squared paper or a guitar's tablature
            space = (five[-1].across - first.across) / 4
            staves.append(StaffLines(first.start, first.end, first.across, space))
    staves = [s for s in staves if not any(_is_ledgers_of(s, other) for other in staves)]
    staves = [s for n, s in enumerate(staves) if not any(_overlap(s, o) for o in staves[:n])]
    return staves, [line for line in level_lines if not _is_in_staff(line, staves)]


def _match(first: Line, other: Line) -> bool:
    return abs(first.start - other.start) < 3 and abs(first.end - other.end) < 3


def _overlap(staff: StaffLines, other: StaffLines) -> bool:
    return staff.top < other.bottom and staff.left < other.right and other.left < staff.right


def _is_ledgers_of(staff: StaffLines, other: StaffLines) -> bool:
    is_within = other.left + other.space < staff.left and staff.right <= other.right
    return is_within and abs(staff.top - other.top) < 5.3 * other.space


def _is_in_staff(line: Line, staves: list[StaffLines]) -> bool:
    for staff in staves:
        place = (line.across - staff.top) / staff.space
        if -0.1 < place < 4.1 and line.start < staff.right and line.end > staff.left:
            return abs(place - round(place)) < 0.1 and line.thickness < 0.28 * staff.space
    return False
