"""What was read from pages, where it stands on them, and what the user may correct.

Places are in points from the top left of a page as displayed. Pages and bars count from 0.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.model.metre import Metre


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Place(NamedTuple):
    """A point on a page. It names the bar and the staff nearest to it, however notes are read."""

    page: int
    x: float
    y: float


class Clef(StrEnum):
    TREBLE = "treble"
    BASS = "bass"
    ALTO = "alto"
    TENOR = "tenor"
    SOPRANO = "soprano"
    TREBLE_OCTAVE_DOWN = "treble, an octave down"


@dataclass(frozen=True)
class Correction:
    """The user's word on what holds from a bar on, until the page shows a change."""

    place: Place
    clef: Clef | None = None  # for the staff at `place` alone
    key_fifths: int | None = None
    metre: Metre | None = None
    qpm: float | None = None


class Doubt(StrEnum):
    TOO_LONG = "its notes add up to more than the metre"
    TOO_SHORT = "its notes add up to less than the metre"
    RHYTHM = "its rhythm had to be guessed"
    SYMBOLS = "some of its symbols are unclear"
    NO_CLEF = "no clef was found"
    CLEF = "a change of clef may have been missed"
    KEY = "its key signature is unclear"
    HANDS = "it is unclear which hand plays some of its notes"
    SMALL_NOTES = "its run of small notes was given no time"
    TIE = "a curve in it may be a tie"
    NEIGHBOURS = "the bars around it were hard to read"
    STAVES = "its line has more or fewer staves than the others"
    OCTAVE = "it is unclear which notes its 8va line moves"
    EMPTY = "no notes were found in it"


class HeadBox(NamedTuple):
    written_id: int  # the note's place in `root.iter("note")`, as in `Notes.written_id`
    box: Box


@dataclass(frozen=True)
class BarOnPage:
    position: int  # in the Score's bar table
    box: Box  # between its barlines, from the piano's top line to its bottom line
    heads: tuple[HeadBox, ...]
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True)
class SystemOnPage:
    page: int
    box: Box  # around all its staves and notes
    staves: tuple[Box, ...]  # from the top; each from its top line to its bottom line
    piano_staves: range  # of `staves`
    space: float  # from one of the piano's lines to the next
    bars: tuple[BarOnPage, ...]


@dataclass(frozen=True)
class PieceStart:
    place: Place  # in its first bar
    bar: int
    title: str  # empty where the page has none as text


@dataclass(frozen=True)
class Transcription:
    musicxml: bytes  # empty where no music was found
    systems: tuple[SystemOnPage, ...] = ()
    pieces: tuple[PieceStart, ...] = ()  # the first is at bar 0

    @property
    def bars(self) -> list[BarOnPage]:
        """By position."""
        return [bar for system in self.systems for bar in system.bars]

    @property
    def doubtful(self) -> dict[int, str]:
        """A few words on why, by the position of each doubtful bar."""
        return {bar.position: ", and ".join(bar.doubts) for bar in self.bars if bar.doubts}
