"""Repairs to a MusicXML part's staves: their number, their first clefs and their octave lines."""

from dataclasses import dataclass

from lxml import etree

from core.engraving.mei import remove
from core.notation.timeline import TimedBar, TimedNote
from core.support.markup import Element, number

_MOST_STAVES = 16
_MIDDLE_C, _HIGH_C, _LOW_C = 28, 42, 14  # as steps; from the last two, an octave line is of use
_AFTER_STAVES = ("part-symbol", "instruments", "clef", "staff-details", "transpose")


def declare_staves(bars: list[TimedBar]) -> None:
    """Open the part with every staff that it uses, each under a clef."""
    if not bars:
        return
    first, notes = bars[0], [note for bar in bars for note in bar.notes]
    opening = next(first.element.iterchildren("attributes", "note"), None)
    if opening is None or opening.tag == "note":
        first.element.insert(0, opening := etree.Element("attributes"))
    declared = [each for bar in bars for _, mark in bar.marks for each in mark.iterfind("staves")]
    counts = [int(number(each.text, 1)) for each in declared] + [note.staff for note in notes]
    count = min(max(counts, default=1), _MOST_STAVES)
    for each in declared:
        remove(each)
    staves = etree.Element("staves")
    staves.text = str(count)
    later = next(opening.iterchildren(*_AFTER_STAVES), None)
    opening.insert(len(opening) if later is None else opening.index(later), staves)
    clefs = {
        int(number(clef.get("number"), 1)): clef
        for time, mark in first.marks
        if not time
        for clef in mark.findall("clef")
    }
    for time, mark in first.marks:
        if not time and mark.tag == "attributes":
            etree.strip_elements(mark, "clef")
    for staff in range(count, 0, -1):
        clef = clefs[staff] if staff in clefs else _clef_for(notes, staff)
        clef.set("number", str(staff))
        staves.addnext(clef)


def _clef_for(notes: list[TimedNote], staff: int) -> Element:
    steps = [note.step for note in notes if note.staff == staff and note.step is not None][:32]
    is_low = sum(steps) < _MIDDLE_C * len(steps) if steps else staff > 1
    sign, line = ("F", 4) if is_low else ("G", 2)
    return etree.fromstring(f"<clef><sign>{sign}</sign><line>{line}</line></clef>")


@dataclass(frozen=True)
class _Shift:
    bar: int
    time: float
    staff: int
    sign: Element

    @property
    def is_stop(self) -> bool:
        return self.sign.get("type") == "stop"


def close_octave_lines(bars: list[TimedBar]) -> None:
    """Have each line end, and before the next on its staff begins. Pitches are as they sound."""
    shifts = [
        _Shift(position, time, int(number(mark.findtext("staff"), 1)), sign)
        for position, bar in enumerate(bars)
        for time, mark in bar.marks
        for sign in list(mark.iter("octave-shift"))
    ]
    is_open = {shift.staff: False for shift in shifts}
    started: dict[int, _Shift] = {}
    for shift in sorted(shifts, key=lambda shift: (shift.bar, shift.time, not shift.is_stop)):
        start = started.get(shift.staff) if is_open[shift.staff] else None
        if shift.sign.get("type") == "continue" or (shift.is_stop and start is None):
            remove(shift.sign)
        elif shift.is_stop and start:
            shift.sign.set("number", start.sign.get("number", "1"))
            is_open[shift.staff] = False
        elif start and (start.bar, start.time) == (shift.bar, shift.time):
            remove(shift.sign)
        else:
            if start:
                _close(bars, start, (shift.bar, shift.time))
            started[shift.staff], is_open[shift.staff] = shift, True
    for staff, start in started.items():
        if is_open[staff]:
            _close(bars, start, (len(bars), 0.0))


def _close(bars: list[TimedBar], start: _Shift, limit: tuple[int, float]) -> None:
    """After the last of the following bars whose notes are still far from the staff."""
    last = None
    for position in range(start.bar, min(limit[0] + 1, len(bars))):
        notes = [
            note
            for note in bars[position].notes
            if note.staff == start.staff and note.step is not None
            if (start.bar, start.time) <= (position, note.onset) < limit
        ]
        steps = [note.step or 0 for note in notes]
        is_above = start.sign.get("type") == "down"
        is_far = steps and (max(steps) >= _HIGH_C if is_above else min(steps) <= _LOW_C)
        if position > start.bar and not is_far:
            break
        last = notes[-1].element if notes else last
    if last is None:
        remove(start.sign)
        return
    stop = etree.Element("direction")
    sign = {"type": "stop", "number": start.sign.get("number", "1")}
    etree.SubElement(etree.SubElement(stop, "direction-type"), "octave-shift", sign)
    etree.SubElement(stop, "staff").text = str(start.staff)
    last.addnext(stop)
