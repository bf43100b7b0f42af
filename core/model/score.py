"""The frozen Score that every reader gives: a bar table and a note table.

Time is in quarter notes from the start, with repeats as written. Bars are keyed by position.
A note is a key being struck: tie continuations are added to the note they continue, tremolos
are written out, and invisible and unpitched notes are absent. Pitch is the sounding pitch.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag, StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.model.metre import Metre

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
_MOST_DOUBTFUL = 0.5  # of a piece's bars


class Hand(IntEnum):
    NONE = -1  # the note belongs to a part that is not being analysed
    RIGHT = 0
    LEFT = 1


class NoteFlag(IntFlag):
    GRACE = 1  # has no length, and stands at the onset of the note it leads to
    TRILL = 2  # also a tremolo marked as unmeasured
    ORNAMENT = 4  # a mordent or a turn
    ROLLED = 8
    STACCATO = 16
    GRACE_CHORD = 32  # a grace note struck together with the grace note written before it
    # The rest say how an ornament is played. With none of them it is an upper mordent.
    TURN = 64
    LOWER_FIRST = 128  # a lower mordent, or an inverted turn
    DELAYED = 256  # a turn that is written after its note
    LONG = 512  # a mordent that beats twice
    # The step to each neighbour, where the file states it. Both flags make an augmented second.
    UPPER_SEMITONE = 1024
    UPPER_TONE = 2048
    LOWER_SEMITONE = 4096
    LOWER_TONE = 8192


class TempoOrigin(StrEnum):
    MARKED = "marked"  # the file gives a number, in print or for playback
    WORD = "word"
    ASSUMED = "assumed"
    USER = "user"


_LEFT_OUT = np.zeros(0, dtype=np.int64)


def _zeros_if_left_out() -> Ints:
    return field(default_factory=lambda: _LEFT_OUT)


@dataclass(frozen=True, eq=False)
class Table:
    """Read-only NumPy columns of one length."""

    def __post_init__(self) -> None:
        for name in self.__dataclass_fields__:
            if getattr(self, name) is _LEFT_OUT:
                object.__setattr__(self, name, np.zeros(len(self), dtype=np.int64))
            getattr(self, name).setflags(write=False)

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def take(self, rows: Ints | Bools | slice) -> Self:
        if isinstance(rows, np.ndarray) and rows.dtype == bool and len(rows) == len(self):
            rows = np.flatnonzero(rows)  # once, and not for every column
        return type(self)(*(column[rows] for column in self._columns()))

    def _columns(self) -> list[NDArray[Any]]:
        return [getattr(self, name) for name in self.__dataclass_fields__]


@dataclass(frozen=True, eq=False)
class Notes(Table):
    """Sorted by onset, then pitch. Notes struck together have exactly equal onsets."""

    onset_quarter: Floats
    duration_quarter: Floats
    pitch_midi: Ints
    spelling_fifths: Ints  # place on the line of fifths: F -1, C 0, G 1, F sharp 6
    bar: Ints
    part: Ints  # index into Score.parts
    staff: Ints  # the home staff of the note's voice, from 0 at the top of the whole score
    voice: Ints  # tells the lines of one part apart
    hand: Ints  # Hand
    flags: Ints  # NoteFlag
    velocity_midi: Ints  # 0 where the file gives none
    # The written note, as the engraver knows it. It holds for one version of the file only, so
    # whatever is stored uses a `NoteAddress`.
    written_id: Ints
    grace_order: Ints = _zeros_if_left_out()  # 1 for the first grace note or chord of a group
    finger: Ints = _zeros_if_left_out()  # as printed, from 1 for the thumb; 0 where there is none
    # The staff on which the note is printed, counted as `staff` is. Left out, it is `staff`.
    written_staff: Ints = _zeros_if_left_out()

    def __post_init__(self) -> None:
        if self.written_staff is _LEFT_OUT:
            object.__setattr__(self, "written_staff", self.staff)
        super().__post_init__()

    def has(self, flag: NoteFlag) -> Bools:
        return np.asarray((self.flags & int(flag)) != 0)


@dataclass(frozen=True, eq=False)
class TiedNotes(Table):
    """The written notes that are not struck, because a tie joins them to another."""

    written_id: Ints = _zeros_if_left_out()
    struck_id: Ints = _zeros_if_left_out()  # the `written_id` of the note that is struck


@dataclass(frozen=True, eq=False)
class Pedal(Table):
    """Each stretch for which the sustaining pedal is down, in order."""

    down_quarter: Floats = field(default_factory=lambda: np.zeros(0))
    up_quarter: Floats = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True, eq=False)
class Bars(Table):
    label: NDArray[np.str_]  # the printed bar number
    start_quarter: Floats
    length_quarter: Floats  # as filled, so short in a pickup
    beats: Ints
    beat_type: Ints
    key_fifths: Ints  # sharps, or minus flats, of the played part; the larger where staves differ
    repeat_start: Bools
    repeat_plays: Ints  # at a closing repeat sign, how often the section is played; else 0
    ending_passes: Ints  # under an ending bracket, bit n - 1 is set for pass n; else 0
    written_id: Ints  # kern: the line on which the bar opens, from 1; else the bar's position
    # Bit n is set where the signature's scale and the usual one for `key_fifths` differ in
    # pitch class n. Left out, every signature is the usual one.
    key_exceptions: Ints = _zeros_if_left_out()

    @property
    def end_quarter(self) -> Floats:
        return self.start_quarter + self.length_quarter

    @property
    def metre_quarter(self) -> Floats:
        """The length that the time signature gives a full bar."""
        return 4.0 * self.beats / self.beat_type

    @cached_property
    def metres(self) -> list[Metre]:
        return list(map(Metre, self.beats.tolist(), self.beat_type.tolist()))

    @cached_property
    def beat_quarter(self) -> Floats:
        return np.array([metre.beat_quarter for metre in self.metres])

    @cached_property
    def pulse_quarter(self) -> Floats:
        return np.array([metre.pulse_quarter for metre in self.metres])


class TempoChange(NamedTuple):
    """Where the tempo that holds from one moment on came from."""

    onset_quarter: float
    origin: TempoOrigin
    words: str = ""
    is_playback: bool = False  # the number is in the file, but not on the page


@dataclass(frozen=True, eq=False)
class Tempo:
    """A tempo that changes in steps. The first step is at 0."""

    onset_quarter: Floats
    qpm: Floats
    origin: TempoOrigin
    words: str = ""  # the opening tempo words, such as "Allegro con brio"
    is_playback: bool = False  # the opening number is in the file, but not on the page
    changes: tuple[TempoChange, ...] = ()  # for the later steps; left out, they are as the first

    def cause_at(self, quarter: float) -> TempoChange:
        opening = TempoChange(0.0, self.origin, self.words, self.is_playback)
        return next((c for c in reversed(self.changes) if c.onset_quarter <= quarter), opening)

    def qpm_at(self, quarter: ArrayLike) -> Floats:
        return np.asarray(self.qpm[self._step(quarter)])

    def seconds_at(self, quarter: ArrayLike) -> Floats:
        pace = 60.0 / self.qpm
        starts = np.concatenate([[0.0], np.cumsum(np.diff(self.onset_quarter) * pace[:-1])])
        step = self._step(quarter)
        into_step = np.asarray(quarter) - self.onset_quarter[step]
        return np.asarray(starts[step] + into_step * pace[step])

    def _step(self, quarter: ArrayLike) -> Ints:
        after = np.searchsorted(self.onset_quarter, np.asarray(quarter), side="right")
        return np.asarray(np.maximum(after - 1, 0))


class TempoBend(NamedTuple):
    """A stretch that is performed at a share of the tempo, moving evenly from first to last."""

    start_quarter: float
    end_quarter: float
    first_share: float
    last_share: float


@dataclass(frozen=True)
class Part:
    name: str
    staves: range  # counted from 0 at the top of the whole score
    instrument: str = ""  # the instrument's name or code, where the file gives one
    program_midi: int | None = None  # General MIDI, from 0


@dataclass(frozen=True)
class Marking:
    """Text that stands at one moment in one part."""

    onset_quarter: float
    part: int
    text: str


@dataclass(frozen=True, eq=False)
class Score:
    title: str  # empty where the file has none
    composer: str
    parts: tuple[Part, ...]
    played_parts: tuple[int, ...]  # the parts whose notes have hands
    bars: Bars
    notes: Notes  # of all parts
    tempo: Tempo
    dynamics: tuple[Marking, ...] = ()  # "p", "sfz", "dolce"; "<" and ">" where hairpins start
    lyrics: tuple[Marking, ...] = ()  # one a syllable, first verse
    harmonies: tuple[Marking, ...] = ()  # analysts' labels as written, such as "C.V7/IV"
    is_live: bool = False  # a recording, whose bars are only slices of time
    tied: TiedNotes = field(default_factory=TiedNotes)
    pedal: Pedal = field(default_factory=Pedal)
    guesses: tuple[str, ...] = ()  # a sentence for each thing that the file left in doubt
    # Bar positions as they are played, where a da capo or the like says more than repeat signs do.
    route: tuple[int, ...] = ()
    bends: tuple[TempoBend, ...] = ()  # fermatas, rit. and accel., which no level depends on
    # For music read from pages: why each of these bars may be misread, and those past rating.
    doubts: Mapping[int, str] = field(default_factory=dict)
    unread_bars: frozenset[int] = frozenset()

    @property
    def can_be_rated(self) -> bool:
        return len(self.doubts) <= _MOST_DOUBTFUL * len(self.bars)

    @cached_property
    def played(self) -> Notes:
        """What the pianist strikes. One pitch in two voices at one onset is the longer note."""
        notes = self.notes.take(self.notes.hand != Hand.NONE)
        grace = notes.has(NoteFlag.GRACE)
        order = np.lexsort((-notes.duration_quarter, notes.pitch_midi, notes.onset_quarter))
        keep = grace[order]
        keep[:1] = True
        keep[1:] |= np.diff(notes.onset_quarter[order]) != 0
        keep[1:] |= np.diff(notes.pitch_midi[order]) != 0
        return notes.take(order[keep])

    @property
    def seconds(self) -> float:
        return float(self.tempo.seconds_at(self.bars.end_quarter[-1]))

    def with_tempo(self, qpm: float) -> Self:
        """The same music opening at the user's tempo; later changes keep their proportion."""
        scaled = self.tempo.qpm * (qpm / self.tempo.qpm[0])
        return replace(self, tempo=replace(self.tempo, qpm=scaled, origin=TempoOrigin.USER))

    def struck_rows(self, written_id: int) -> Ints:
        """The rows of `played` that a written note stands for: several for a tremolo."""
        struck = np.append(self.tied.struck_id[self.tied.written_id == written_id], written_id)
        return np.flatnonzero(np.isin(self.played.written_id, struck))

    def written_ids(self, rows: Ints) -> frozenset[int]:
        """The written notes that show these rows of `played`, with those tied on to them."""
        struck = self.played.written_id[rows]
        tied = self.tied.written_id[np.isin(self.tied.struck_id, struck)]
        return frozenset([*struck.tolist(), *tied.tolist()])
