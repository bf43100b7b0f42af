"""What the engraver is asked for and what it gives back.

Music comes a system at a time, so that pages can be made up around comments and drawn in small
pieces. Lengths are in tenths of a millimetre on A4, from the system's top left corner.
"""

from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

SYSTEM_WIDTH = 1860.0
TEXT_FONT = "Liberation Serif"
SECOND_INK = "#35589c"  # the left hand of a piano roll; all other music is black


class Style(Enum):
    """Ways to draw a score. Where one fails, the next is tried."""

    WRITTEN = "As written"
    GRAND_STAFF = "Plain grand staff"
    PIANO_ROLL = "Piano roll"


@dataclass(frozen=True)
class EngravingRequest:
    path: Path
    style: Style = Style.WRITTEN
    part: int | None = None
    # First and last `Bars.written_id` of each excerpt to engrave by itself; none means the whole.
    excerpts: tuple[tuple[int, int], ...] = ()
    draft: bool = False  # whether a long score's opening is sent ahead of the whole
    larger: bool = False  # slightly, so that the systems break at other bars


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


@dataclass(frozen=True)
class BarBox:
    written_id: int  # `Bars.written_id`
    left: float
    right: float
    staves: tuple[StaffLines, ...]
    heads: tuple[NoteHead, ...]
    bars: int = 1  # more for a rest of several bars


@dataclass(frozen=True, eq=False)
class System:
    svg: bytes
    height: float
    boxes: tuple[BarBox, ...]
    style: Style
    index: int = 0  # place in its excerpt; a system replaces an earlier one at the same place
    excerpt: int = 0
    is_draft: bool = False

    def in_grey(self) -> "System":
        return replace(self, svg=self.svg.replace(f'"{SECOND_INK}"'.encode(), b'"#8c8c8c"'))
