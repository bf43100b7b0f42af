"""A bar as the arranger sees it. Time is in `grid.QUARTER` ticks from the bar's start."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from core.model.metre import Metre
from core.model.reach import OCTAVE
from core.model.score import Hand
from core.notation.grid import QUARTER

SHARED = 1 << 20  # among the flags: a right-hand note that ends a figure which the left began


class Rank(IntEnum):
    """How much the piece needs a note."""

    HARMONY = 0
    MELODY = 1
    THEME = 2  # the opening motif, wherever it returns, and notes that carry a syllable


class Role(Enum):
    """What a hand does in a bar."""

    MELODY = auto()  # the tune or the top line, with whatever that hand plays below it
    LINE = auto()  # a bass that moves by step, or a second voice
    ACCOMPANIMENT = auto()  # chords, solid or broken


class Tone(NamedTuple):
    """A struck note."""

    start: int
    pitch: int  # MIDI
    end: int  # which may lie past the bar's end
    spelling: int  # on the line of fifths
    hand: int
    flags: int = 0  # NoteFlag
    grace: int = 0  # `Notes.grace_order`
    rank: int = Rank.HARMONY

    @property
    def pitch_class(self) -> int:
        return self.pitch % OCTAVE

    def sounds_at(self, tick: int) -> bool:
        return self.start <= tick < self.end


Tones = list[Tone]  # in order of start, then pitch


def strokes(tones: Iterable[Tone]) -> list[Tones]:
    """The notes that are struck together, each from the lowest. Grace notes are left out."""
    struck = sorted(tone for tone in tones if not tone.grace)
    return [list(group) for _, group in groupby(struck, key=lambda tone: tone.start)]


def graces(tones: Tones) -> Tones:
    return [tone for tone in tones if tone.grace]


@dataclass(frozen=True, eq=False)
class Bar:
    length: int
    missing: int  # what a pickup lacks before its first note
    metre: Metre
    quarter_seconds: float  # at the tempo at which it will be played
    tones: Tones  # of both hands, as the composer wrote them
    others: Tones  # held over from earlier bars, or played by other instruments
    roles: tuple[Role, Role]  # by Hand
    theme_seconds: float  # the usual length of a note of the theme, which is never changed
    reach: tuple[int, int]  # by Hand, in semitones
    onsets: tuple[list[int], list[int]]  # by Hand, with a few from the bars on either side

    @cached_property
    def beat(self) -> int:
        return round(self.metre.beat_quarter * QUARTER)

    @cached_property
    def full(self) -> int:
        return round(self.metre.bar_quarter * QUARTER)

    @cached_property
    def beats(self) -> range:
        return range(-self.missing % self.beat, self.length, self.beat)

    @cached_property
    def grids(self) -> list[int]:
        """The lengths into which the metre divides, from the whole bar down."""
        grids = [self.full]
        while grids[-1] // self.beat % 2 == 0 and grids[-1] > 2 * self.beat:
            grids.append(grids[-1] // 2)
        grids += [self.beat] * (self.beat < grids[-1])
        grids.append(self.beat // (3 if self.metre.is_compound else 2))
        while grids[-1] > QUARTER // 8:
            grids.append(grids[-1] // 2)
        return grids

    def is_on(self, tick: int, grid: int) -> bool:
        return (tick + self.missing) % grid == 0

    def floor(self, tick: int, grid: int) -> int:
        """The last point of a grid that is not after the tick."""
        return tick - (tick + self.missing) % grid

    def seconds(self, ticks: int) -> float:
        return ticks * self.quarter_seconds / QUARTER

    def of(self, hand: int) -> Tones:
        return self._by_hand[hand]

    @cached_property
    def _by_hand(self) -> tuple[Tones, ...]:
        return tuple([t for t in self.tones if t.hand == h] for h in (Hand.RIGHT, Hand.LEFT))

    def sounding(self, start: int, end: int) -> Tones:
        """All that is heard at some time in that span, in the original."""
        return [t for t in self._heard if t.start < end and t.end > start]

    @cached_property
    def _heard(self) -> Tones:
        return [tone for tone in self.tones + self.others if not tone.grace]

    @cached_property
    def _classes_on_beats(self) -> dict[int, set[int]]:
        return {b: {tone.pitch_class for tone in self.sounding(b, b + 1)} for b in self.beats}

    def clash_at(self, pitch: int, start: int, end: int) -> int | None:
        """The first beat in the span on which this pitch would make a new semitone clash."""
        for beat, classes in self._classes_on_beats.items():
            is_new = start <= beat < end and pitch % OCTAVE not in classes
            if is_new and ((pitch + 1) % OCTAVE in classes or (pitch - 1) % OCTAVE in classes):
                return beat
        return None

    def is_heard_on(self, beat: int, pitch: int) -> bool:
        return pitch % OCTAVE in self._classes_on_beats[beat]

    def ceiling(self, start: int, end: int) -> int:
        """The highest key that the left hand can take in that span and stay below the right."""
        right = (t.pitch for t in self.sounding(start, end) if t.hand == Hand.RIGHT)
        return min(right, default=128) - 1
