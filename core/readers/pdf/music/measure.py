"""A bar once it has time and pitch: what the MusicXML is written from."""

from dataclasses import dataclass, field

from core.model.metre import Metre
from core.readers.pdf.music.rhythm import Rhythm
from core.readers.pdf.music.written import Bar, Chord, Note, System, WrittenClef
from core.readers.pdf.transcription import Correction, Doubt

_FEW = 0.25  # of the bars


@dataclass(eq=False, slots=True)
class Pitched:
    step: int  # above the C of octave 0, as it sounds
    alter: int
    ties_on: bool = False
    is_tied: bool = False


@dataclass(eq=False, slots=True)
class Measure:
    system: System
    bar: Bar
    corrections: list[tuple[int, Correction]] = field(default_factory=list)  # with their staves
    title: str | None = None  # where a piece begins, though it may be empty
    ending: str = ""  # as for a Bar, once it is believed
    metre: Metre = Metre(4, 4)  # noqa: RUF009
    rhythm: Rhythm = Rhythm({}, 0, 0, 0)  # noqa: RUF009
    is_upbeat: bool = False  # so it has no number of its own
    number: int = 0
    homes: dict[Chord, int] = field(default_factory=dict)  # the staff of the hand that plays each
    keys: dict[int, int] = field(default_factory=dict)  # by staff
    clefs: dict[int, list[tuple[float, WrittenClef]]] = field(default_factory=dict)  # with onsets
    pitches: dict[Note, Pitched] = field(default_factory=dict)
    doubts: set[Doubt] = field(default_factory=set)

    def onset_of(self, chord: Chord) -> float:
        """A grace note's is that of the chord after it."""
        timing = self.rhythm.timings.get(chord)
        return round(timing.onset if timing else self.onset_at(chord.x), 4)

    def onset_at(self, x: float) -> float:
        """When the first chord at or after `x` begins."""
        later = [timing.onset for chord, timing in self.rhythm.timings.items() if chord.x >= x]
        return min(later, default=self.rhythm.length)


def piano_staff_count(measures: list[Measure]) -> int:
    """How many staves the piano's part gets.

    With more than two, every note's hand has to be guessed, so a few such systems do not count.
    """
    counts = sorted(len(measure.system.piano) for measure in measures)
    return max(counts[int(len(counts) * (1 - _FEW))], min(counts[-1], 2))


def role_of(system: System, staff: int) -> int:
    """What a staff is from one system to the next: the piano's count from 0, and those above
    them from -1 upwards."""
    return staff - system.piano[0]
