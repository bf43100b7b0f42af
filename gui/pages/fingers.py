"""Finger numbers on a system. Suggested ones are slanted, and the user's own stand on a disc.

The file's own fingers are upright and black, in the engraving. So the three differ in grey too.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.engraving.geometry import FINGER_SPACES, BarBox, NoteHead
from core.engraving.system import System
from gui.common.theme import INK
from gui.pages.text import font, write
from gui.state.sheet import FingerLabel, Sheet

_COLOUR, _UNPLAYABLE = QColor("#12409a"), QColor("#c2271d")
_STEP = 0.92  # from one finger of a chord to the next, in font sizes
_CLEARANCE = 0.7


def paint_fingers(painter: QPainter, system: System, sheet: Sheet) -> None:
    """In the system's own units."""
    for label, area in chain(*finger_areas(system, sheet)):
        paint_finger(painter, label, area, sheet)


def finger_areas(system: System, sheet: Sheet) -> Iterator[list[tuple[FingerLabel, QRectF]]]:
    """For each note or chord: its fingers, and the square that each stands in."""
    size = FINGER_SPACES * system.staff_space
    half = QPointF(_STEP * size / 2, _STEP * size / 2)
    for box in system.boxes if sheet.fingers else ():
        for chord in _centres(box, sheet.fingers, size):
            yield [
                (sheet.fingers[note], QRectF(at - half, at + half)) for note, at in chord.items()
            ]


def paint_finger(painter: QPainter, label: FingerLabel, area: QRectF, sheet: Sheet) -> None:
    colour = INK if sheet.grey else _UNPLAYABLE if label.is_unplayable else _COLOUR
    size, centre = area.height() / _STEP, area.center()
    face = font(round(size), italic=True, serif=True)
    if label.is_own:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(area)
        face, colour = font(round(0.76 * size), bold=True), QColor("white")
    baseline = centre.y() + 0.35 * face.pixelSize()
    write(painter, centre.x(), baseline, str(label.finger), face, colour, align=0.5)


def _centres(
    box: BarBox, fingers: Mapping[int, FingerLabel], size: float
) -> Iterator[dict[int, QPointF]]:
    """In the room that the engraver kept; until it has, just clear of the notes."""
    kept = {place.written_id: QPointF(place.x, place.y) for place in box.fingers}
    chords: dict[tuple[int, int, bool], list[NoteHead]] = defaultdict(list)
    for head in box.heads:
        if label := fingers.get(head.written_id):
            chords[head.staff, round(head.x / size), label.is_above].append(head)
    for (_, _, is_above), heads in chords.items():
        if all(head.written_id in kept for head in heads):
            yield {head.written_id: kept[head.written_id] for head in heads}
            continue
        away = -1 if is_above else 1
        edge = _edge(box, heads[0], is_above, size) + away * _CLEARANCE * size
        outwards = enumerate(sorted(heads, key=lambda head: away * head.y))
        yield {
            h.written_id: QPointF(heads[0].x, edge + away * n * _STEP * size) for n, h in outwards
        }


def _edge(box: BarBox, head: NoteHead, is_above: bool, width: float) -> float:
    """How far the staff and the notes within `width` of this one reach, allowing for a stem."""
    near = [h.y for h in box.heads if h.staff == head.staff and abs(h.x - head.x) < width]
    lines = next((staff for staff in box.staves if staff.number == head.staff), box.staves[0])
    middle, stem = (lines.top + lines.bottom) / 2, 0.85 * (lines.bottom - lines.top)
    if is_above:
        return min(lines.top, min(near) - (stem if max(near) > middle else 0.2 * stem))
    return max(lines.bottom, max(near) + (stem if min(near) <= middle else 0.2 * stem))
