"""What the engraver is asked for and what it gives back.

Music comes a system at a time, so that pages can be made up around comments and drawn in small
pieces. A system is its geometry, which the heat and the mouse go by, and its ink.
"""

from dataclasses import dataclass, field, replace
from enum import Enum

from core.engraving.geometry import BarBox
from core.model.overrides import Overrides
from core.readers.formats import Format
from core.readers.source import Source
from core.support.errors import HardbarsError

PAGE_WIDTH = 2100.0
SYSTEM_WIDTH = 1860.0
MARGIN = (PAGE_WIDTH - SYSTEM_WIDTH) / 2
USUAL_SPACE = 15.2  # between two lines of a staff
TEXT_FONT = "Liberation Serif"
SECOND_INK = "#35589c"  # the left hand of a piano roll; all other music is black


class PageDisagrees(HardbarsError):
    """Drawn as written, most of the piece would not read as its notes."""


class Style(Enum):
    """Ways to draw a score."""

    WRITTEN = "As written"
    GRAND_STAFF = "Plain grand staff"
    PIANO_ROLL = "Piano roll"


@dataclass(frozen=True)
class PrintedFinger:
    """A finger number that the caller will paint, in place of any that the file gives the note."""

    written_id: int  # `Notes.written_id`
    finger: int
    is_above: bool  # the staff; else below it


@dataclass(frozen=True)
class EngravingRequest:
    source: Source
    style: Style = Style.WRITTEN
    overrides: Overrides = Overrides()
    # First and last `Bars.written_id` of each excerpt to engrave by itself; none means the whole.
    excerpts: tuple[tuple[int, int], ...] = ()
    # The numbers of those whose last bar is wanted only for its first notes, where it can be cut.
    landings: frozenset[int] = frozenset()
    draft: bool = False  # whether a long score's opening is sent ahead of the whole
    large: bool = False  # staves over a third taller, for young or older eyes
    other_breaks: bool = False  # the staves grow slightly, so that systems break at other bars
    fingers: tuple[PrintedFinger, ...] = ()  # each gets a `FingerPlace`, but not in a piano roll

    @property
    def is_files_own(self) -> bool:
        """Whether it asks for the notation that the file holds, and not for ours."""
        return self.style is Style.WRITTEN and self.source.content.format is not Format.MIDI


@dataclass(frozen=True)
class SvgInk:
    svg: bytes

    def in_grey(self) -> "SvgInk":
        return SvgInk(self.svg.replace(f'"{SECOND_INK}"'.encode(), b'"#8c8c8c"'))


@dataclass(frozen=True)
class PageInk:
    """A strip across a page of a PDF or a picture. The page is scaled to `PAGE_WIDTH`."""

    data: bytes = field(repr=False)  # the whole file
    page: int  # from 0
    page_height: float
    top: float = 0.0  # of the system, on the page
    upper_staves: float = 0.0  # how far other parts, such as a singer's, reach above the piano's
    # For an excerpt: where, across the system, the bars before it begin and its own bars end.
    others_from: float = 0.0
    right: float = PAGE_WIDTH

    def in_grey(self) -> "PageInk":
        return self


@dataclass(frozen=True, eq=False)
class System:
    ink: SvgInk | PageInk
    height: float
    boxes: tuple[BarBox, ...]
    style: Style
    index: int = 0  # place in its excerpt; a system replaces an earlier one at the same place
    excerpt: int = 0
    is_draft: bool = False
    # Such as "12–15", where our own notation stands in for a line that would have been misread.
    redrawn_bars: str = ""

    @property
    def is_engraved(self) -> bool:
        """Whether Verovio drew it. Else it is a piano roll, or a strip of a publisher's page."""
        return isinstance(self.ink, SvgInk) and self.style is not Style.PIANO_ROLL

    @property
    def staff_space(self) -> float:
        """From one line of a staff to the next, by which fingers and rings are sized."""
        staves = self.boxes[0].staves if self.boxes and self.style is not Style.PIANO_ROLL else ()
        return max((staff.bottom - staff.top for staff in staves), default=0) / 4 or USUAL_SPACE

    def in_grey(self) -> "System":
        return replace(self, ink=self.ink.in_grey())
