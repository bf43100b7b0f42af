"""Music as it is written on a page, before it has pitch or time.

These are filled in while their page is read and are not changed afterwards, so a page is read
only once however often the piece is transcribed. Lengths of time are in quarter notes.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from core.model.metre import Metre
from core.readers.pdf.symbols import Head, PageSymbols, SignKind, StaffLines, Text


class WrittenClef(NamedTuple):
    sign: str  # "G", "F" or "C"
    line: int  # from 1 at the bottom
    octaves: int = 0

    @property
    def middle_step(self) -> int:
        """The note on the middle line, in steps above the C of octave 0."""
        return {"G": 32, "F": 24, "C": 28}[self.sign] + 2 * (3 - self.line) + 7 * self.octaves


TREBLE, BASS = WrittenClef("G", 2), WrittenClef("F", 4)


@dataclass(eq=False, slots=True)
class Note:
    head: Head  # with its width
    staff: int  # of the page
    step: int  # above the middle line
    accidental: int | None = None
    octaves: int = 0  # from an 8va line
    is_octave_unsure: bool = False  # that line could as well be the next staff's
    finger: int = 0
    tied_to: list["Note"] = field(default_factory=list)  # if these also follow it in time
    ties_over: bool = False  # a curve leads from it off the end of the system
    is_tied_over: bool = False  # a curve leads to it from no note, as at the start of a system

    @property
    def left(self) -> float:
        return self.head.x - self.head.width / 2

    @property
    def right(self) -> float:
        return self.head.x + self.head.width / 2


@dataclass(eq=False, slots=True)
class Chord:
    """The notes on one stem, or a rest."""

    notes: list[Note]
    staff: int
    x: float  # where its heads begin, leaving out any on the far side of the stem
    y: float
    value: float  # without dots
    dots: int = 0
    stem_up: bool | None = None
    stem_x: float = 0.0
    tip: float = 0.0  # y of the stem's free end
    group: int | None = None  # shared by the chords of one beam
    is_grace: bool = False
    is_shared: bool = False  # a head of it has a second stem, which may own the dot
    confidence: float = 1.0  # that it is there
    value_confidence: float = 1.0
    tuplet: int = 0  # a number printed by it
    is_tuplet_sure: bool = False  # that number is no fingering
    opens_tuplet: bool = False
    tremolo: int = 0  # strokes
    alternates: bool = False  # one of the two chords of a tremolo
    marks: set[SignKind] = field(default_factory=set)

    @property
    def length(self) -> float:
        return self.value * (2 - 0.5**self.dots) / (2 if self.alternates else 1)


@dataclass(eq=False, slots=True)
class Staff:
    lines: StaffLines
    clefs: list[tuple[float, WrittenClef]] = field(default_factory=list)  # each with its x
    keys: list[tuple[float, int]] = field(default_factory=list)  # the first is the opening one


@dataclass(eq=False, slots=True)
class Bar:
    left: float
    right: float
    chords: list[Chord] = field(default_factory=list)  # from the left
    metre: Metre | None = None  # printed at its start
    starts_repeat: bool = False
    ends_repeat: bool = False
    is_closed: bool = False  # by a double or a thick barline
    is_final: bool = False
    ending: str = ""  # the numbers under a bracket that starts here, such as "1, 2"
    ends_ending: bool = False
    words: list[Text] = field(default_factory=list)
    strays: int = 0  # symbols in it that fit nowhere


@dataclass(eq=False, slots=True)
class System:
    page: PageSymbols
    staves: dict[int, Staff]  # by their place on the page
    piano: range
    bars: list[Bar] = field(default_factory=list)
    heading: list[Text] = field(default_factory=list)  # the text between it and the system above
    number: int | None = None  # printed at its head

    @property
    def top(self) -> StaffLines:
        return self.staves[min(self.staves)].lines

    @property
    def bottom(self) -> StaffLines:
        return self.staves[max(self.staves)].lines

    @property
    def space(self) -> float:
        return self.staves[self.piano[0]].lines.space

    def bar_at(self, x: float) -> Bar:
        return next((bar for bar in self.bars if x < bar.right), self.bars[-1])


def runs_of(chords: Iterable[Chord]) -> list[list[Chord]]:
    """The chords of each beam together, and every other chord by itself."""
    runs: dict[object, list[Chord]] = defaultdict(list)
    for chord in chords:
        runs[chord if chord.group is None else chord.group].append(chord)
    return list(runs.values())


def staff_near(page: PageSymbols, x: float, y: float) -> int:
    """The place on the page of the nearest staff."""

    def distance(index: int) -> float:
        lines = page.staves[index]
        return abs(lines.middle - y) + 3 * max(lines.left - x, x - lines.right, 0)

    return min(range(len(page.staves)), key=distance)
