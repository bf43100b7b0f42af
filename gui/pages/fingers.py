"""Finger numbers on a system. Suggested ones are slanted, and the user's own stand on a disc.

The file's own fingers are upright and black, in the engraving. So the three differ in grey too.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from core.engraving.geometry import FINGER_SIZE, BarBox, NoteHead
from core.engraving.system import System
from gui.common.theme import INK
from gui.pages.text import font, write
from gui.state.sheet import FingerLabel, Sheet

_COLOUR, _UNPLAYABLE = QColor("#12409a"), QColor("#c2271d")
_STEP = 0.92 * FINGER_SIZE  # from one finger of a chord to the next
_CLEARANCE = 0.7 * FINGER_SIZE


def paint_fingers(painter: QPainter, system: System, sheet: Sheet) -> None:
    """In the system's own units."""
    for box in system.boxes if sheet.fingers else ():
        for label, centre in finger_places(box, sheet.fingers):
            colour = INK if sheet.grey else _UNPLAYABLE if label.is_unplayable else _COLOUR
            face = font(round(FINGER_SIZE), italic=True, serif=True)
            if label.is_own:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawEllipse(centre, _STEP / 2, _STEP / 2)
                face, colour = font(round(0.76 * FINGER_SIZE), bold=True), QColor("white")
            baseline = centre.y() + 0.35 * face.pixelSize()
            write(painter, centre.x(), baseline, str(label.finger), face, colour, align=0.5)


def finger_places(
    box: BarBox, fingers: Mapping[int, FingerLabel]
) -> Iterator[tuple[FingerLabel, QPointF]]:
    """In the room that the engraver kept; until it has, just clear of the notes."""
    kept = {place.written_id: QPointF(place.x, place.y) for place in box.fingers}
    chords: dict[tuple[int, int, bool], list[NoteHead]] = defaultdict(list)
    for head in box.heads:
        if label := fingers.get(head.written_id):
            chords[head.staff, round(head.x / FINGER_SIZE), label.is_above].append(head)
    for (_, _, is_above), heads in chords.items():
        if all(head.written_id in kept for head in heads):
            yield from ((fingers[head.written_id], kept[head.written_id]) for head in heads)
            continue
        away = -1 if is_above else 1
        edge = _edge(box, heads[0], is_above) + away * _CLEARANCE
        for turn, head in enumerate(sorted(heads, key=lambda head: away * head.y)):
            yield fingers[head.written_id], QPointF(heads[0].x, edge + away * turn * _STEP)


def _edge(box: BarBox, head: NoteHead, is_above: bool) -> float:
    """How far the staff and the notes around this one reach, allowing for a stem."""
    near = [h.y for h in box.heads if h.staff == head.staff and abs(h.x - head.x) < FINGER_SIZE]
    lines = next((staff for staff in box.staves if staff.number == head.staff), box.staves[0])
    middle, stem = (lines.top + lines.bottom) / 2, 0.85 * (lines.bottom - lines.top)
    if is_above:
        return min(lines.top, min(near) - (stem if max(near) > middle else 0.2 * stem))
    return max(lines.bottom, max(near) + (stem if min(near) <= middle else 0.2 * stem))
