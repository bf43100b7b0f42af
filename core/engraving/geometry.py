"""Where the bars, staves and note heads of a system are, whatever it is drawn with.

Lengths are in tenths of a millimetre on A4, from the system's top left corner.
"""

from dataclasses import dataclass

FINGER_SPACES = 1.64  # the font size, in staff spaces, of the fingers for which room is kept


@dataclass(frozen=True)
class StaffLines:
    number: int  # from 0 at the top
    top: float
    bottom: float


@dataclass(frozen=True)
class NoteHead:
    written_id: int  # `Notes.written_id`
    x: float  # of its centre
    y: float
    staff: int = 0  # `StaffLines.number` of the staff on which it is drawn


@dataclass(frozen=True)
class FingerPlace:
    """Room that was kept for one of `EngravingRequest.fingers`. Nothing is drawn in it."""

    written_id: int  # `Notes.written_id`
    x: float  # of the digit's centre
    y: float


@dataclass(frozen=True)
class BarBox:
    written_id: int  # `Bars.written_id`
    left: float
    right: float
    staves: tuple[StaffLines, ...]
    heads: tuple[NoteHead, ...]
    bars: int = 1  # more for a rest of several bars
    fingers: tuple[FingerPlace, ...] = ()
