"""What the notation readers collect as they go, and how it becomes a Score."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from core.model.score import Bars, Floats, Hand, Ints, Marking, Notes, Part, Score
from core.readers.bar_labels import bar_labels
from core.readers.directions import Directions
from core.readers.guesses import Guess, Guesses
from core.readers.parts import choose_parts
from core.readers.signature import Signature
from core.readers.tempo.mark import TempoMark
from core.readers.tempo.tempo_map import build_tempo
from core.readers.ties import TIE_START, TIE_STOP, HiddenTie, join_ties
from core.support import limits
from core.support.errors import HardbarsError

# Editors round the lengths of tuplets, so times this close were meant to be one.
_SLACK_QUARTER = 0.011


class DraftNotes(NamedTuple):
    """The columns of the notes as written."""

    bar: Ints
    offset_quarter: Floats
    duration_quarter: Floats
    pitch_midi: Ints
    spelling_fifths: Ints
    part: Ints
    staff: Ints  # within the part
    voice: Ints
    flags: Ints  # with the bits of core.readers.ties
    velocity_midi: Ints
    written_id: Ints
    layer: Ints  # how often the file had gone back in time within the bar


NOTE_COLUMNS = len(DraftNotes._fields)
MOST_VALUES = limits.MAX_NOTES * NOTE_COLUMNS  # in Draft.notes
_PITCH, _FLAGS = map(DraftNotes._fields.index, ("pitch_midi", "flags"))


def restruck(note: list[float], offset_quarter: float, duration_quarter: float) -> list[float]:
    """One strike of a tremolo, from the values of its written note."""
    strike = [note[0], offset_quarter, duration_quarter, *note[3:]]
    strike[_FLAGS] = int(note[_FLAGS]) & ~(TIE_START | TIE_STOP)
    return strike


@dataclass(slots=True)
class DraftBar:
    label: str
    written_id: int
    length_quarter: float = 0.0
    metre: tuple[int, int] | None = None
    repeat_start: bool = False
    repeat_plays: int = 0
    ending_passes: int = 0


class Placed(NamedTuple):
    bar: int
    offset_quarter: float
    part: int
    text: str


class KeyChange(NamedTuple):
    bar: int  # the first bar that opens under it
    part: int
    staff: int | None  # within the part; None for all its staves
    signature: Signature


@dataclass
class Draft:
    """Times count from the start of their bar, whose length is known only at the end.

    `notes` is flat, because NumPy takes that fastest. A note adds one value for each column of
    DraftNotes.
    """

    title: str = ""
    composer: str = ""
    parts: list[Part] = field(default_factory=list)
    bars: list[DraftBar] = field(default_factory=list)
    notes: list[float] = field(default_factory=list)
    fingers: dict[int, int] = field(default_factory=dict)  # by written_id
    keys: list[KeyChange] = field(default_factory=list)
    tempo_marks: list[TempoMark] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # which may imply a tempo, as "Minuet" does
    dynamics: list[Placed] = field(default_factory=list)
    lyrics: list[Placed] = field(default_factory=list)
    harmonies: list[Placed] = field(default_factory=list)
    repeats_opened_early: set[int] = field(default_factory=set)  # bars whose sign ends the last
    hidden_ties: list[HiddenTie] = field(default_factory=list)
    directions: Directions = field(default_factory=Directions)
    guesses: Guesses = field(default_factory=Guesses)

    def add_bar(self, label: str, written_id: int) -> DraftBar:
        if len(self.bars) >= limits.MAX_BARS or len(self.notes) > MOST_VALUES:
            limits.check_limit(len(self.bars) + 1, limits.MAX_BARS, "bars")
            self.make_room(0)
        self.bars.append(DraftBar(label, written_id))
        return self.bars[-1]

    def make_room(self, notes: float) -> None:
        limits.check_limit(len(self.notes) // NOTE_COLUMNS + notes, limits.MAX_NOTES, "notes")

    def take_notes(self) -> DraftNotes:
        self.make_room(0)
        flat = np.fromiter(self.notes, dtype=np.float64, count=len(self.notes))
        rows = flat.reshape(-1, NOTE_COLUMNS)
        if (is_stray := (rows[:, _PITCH] < 0) | (rows[:, _PITCH] > 127)).any():
            self.guesses.add(Guess.NOTE_LEFT_OUT, map(int, rows[is_stray, 0]))
            rows = rows[~is_stray]
        if not len(rows):
            raise HardbarsError("it holds no pitched notes")
        bar, offset, duration = rows[:, :3].T
        return DraftNotes(
            bar.astype(np.int64), offset, duration, *rows[:, 3:].T.astype(np.int64, "C")
        )

    def finish(
        self, notes: DraftNotes, chosen: tuple[int, ...], written_staff: Ints | None = None
    ) -> Score:
        """`written_staff` is where each note is printed in its part, if not on `notes.staff`."""
        written_staff = notes.staff if written_staff is None else written_staff
        counts = np.bincount(notes.part, minlength=len(self.parts)).tolist()
        syllables = Counter(lyric.part for lyric in self.lyrics)
        silent = [index for index, count in enumerate(counts) if not count]
        sung = [index for index, count in syllables.items() if count > counts[index] / 5]
        played = choose_parts(self.parts, chosen, silent, sung, (notes.part, notes.bar))
        bars = self._bars(played)
        starts = bars.start_quarter.tolist()
        struck, tied = join_ties(self._notes(notes, written_staff, bars), bars, self.hidden_ties)

        def markings(texts: list[Placed]) -> tuple[Marking, ...]:
            timed = sorted((starts[bar] + offset, part, text) for bar, offset, part, text in texts)
            return tuple(Marking(*marking) for marking in dict.fromkeys(timed))

        score = Score(
            title=self.title,
            composer=self.composer,
            parts=tuple(self.parts),
            played_parts=played,
            bars=bars,
            notes=struck,
            tempo=build_tempo(self.tempo_marks, self.headings, bars, struck.onset_quarter[0]),
            dynamics=markings(self.dynamics),
            lyrics=markings(self.lyrics),
            harmonies=markings(self.harmonies),
            tied=tied,
        )
        score = self.directions.applied(score, self.tempo_marks, self.guesses)
        return replace(score, guesses=self.guesses.sentences(bars.label.tolist()))

    def _bars(self, played: tuple[int, ...]) -> Bars:
        lengths = np.array([bar.length_quarter for bar in self.bars])
        _check_length(lengths.sum())
        metres = [bar.metre or _metre_that_fits(bar.length_quarter) for bar in self.bars]
        beats, beat_type = np.fromiter(chain.from_iterable(metres), np.int64).reshape(-1, 2).T
        full = 4.0 * beats / beat_type
        lengths = np.where(lengths < _SLACK_QUARTER, full, lengths)
        lengths = np.where(abs(lengths - full) < 2 * _SLACK_QUARTER, full, _on_grid(lengths))
        _check_length(lengths.sum())
        key_fifths, key_exceptions = self._keys(played).T
        return Bars(
            label=np.array(bar_labels([bar.label for bar in self.bars], lengths, full)),
            start_quarter=np.concatenate([[0.0], np.cumsum(lengths[:-1])]),
            length_quarter=lengths,
            beats=beats,
            beat_type=beat_type,
            key_fifths=key_fifths,
            repeat_start=np.array([bar.repeat_start for bar in self.bars]),
            repeat_plays=np.array([bar.repeat_plays for bar in self.bars]),
            ending_passes=np.array([bar.ending_passes for bar in self.bars]),
            written_id=np.array([bar.written_id for bar in self.bars]),
            key_exceptions=key_exceptions,
        )

    def _keys(self, played: tuple[int, ...]) -> Ints:
        """For each bar, the fifths and exceptions of its largest signature."""
        in_force = {}
        from_bar = {0: (0, 0)}
        for bar, part, staff, signature in sorted(self.keys, key=lambda change: change.bar):
            if part in played:
                for each in range(len(self.parts[part].staves)) if staff is None else [staff]:
                    in_force[part, each] = signature
                largest = max(in_force.values(), key=lambda each: abs(each.key_fifths))
                from_bar[min(bar, len(self.bars))] = largest.key_fifths, largest.key_exceptions
        return np.repeat(list(from_bar.values()), np.diff([*from_bar, len(self.bars)]), axis=0)

    def _notes(self, written: DraftNotes, written_staff: Ints, bars: Bars) -> Notes:
        bar, offset, duration, pitch, spelling, part, staff, voice = written[:8]
        flags, velocity, written_id = written.flags, written.velocity_midi, written.written_id
        _check_length(duration.max())
        top_staff = np.array([each.staves.start for each in self.parts])
        offset = np.clip(_aligned(bar, offset), 0.0, bars.length_quarter[bar])
        # Grace notes that close a bar stand with the note they lead to.
        spills = (offset == bars.length_quarter[bar]) & (bar < len(bars) - 1)
        bar, offset = bar + spills, np.where(spills, 0.0, offset)
        notes = Notes(
            onset_quarter=bars.start_quarter[bar] + offset,
            duration_quarter=duration,
            pitch_midi=pitch,
            spelling_fifths=spelling,
            bar=bar,
            part=part,
            staff=top_staff[part] + staff,
            voice=voice,
            hand=np.full(len(bar), Hand.NONE, dtype=np.int64),
            flags=flags,
            velocity_midi=velocity,
            written_id=written_id,
            finger=self._fingers(written_id),
            written_staff=top_staff[part] + written_staff,
        )
        return notes.take(np.lexsort((pitch, notes.onset_quarter)))

    def _fingers(self, written_id: Ints) -> Ints:
        if not self.fingers:
            return np.zeros_like(written_id)
        return np.array([self.fingers.get(each, 0) for each in written_id.tolist()])


def _check_length(quarters: float) -> None:
    limits.check_limit(quarters, limits.MAX_QUARTERS, "quarter notes")


def _metre_that_fits(length_quarter: float) -> tuple[int, int]:
    """For music with no time signature, where every bar is as long as it is filled."""
    if length_quarter < _SLACK_QUARTER:
        return 4, 4
    for beat_type in (4, 8, 16):
        beats = length_quarter * beat_type / 4
        if abs(beats - round(beats)) < _SLACK_QUARTER:
            break
    return max(1, round(beats)), beat_type


def _on_grid(quarters: Floats) -> Floats:
    """Times that are all but a multiple of a 48th of a quarter, made exactly so."""
    snapped = np.rint(quarters * 48) / 48
    return np.where(abs(quarters - snapped) < 1e-6, snapped, quarters)


def _aligned(bar: Ints, offset: Floats) -> Floats:
    """Offsets with each cluster of near-equal ones given a single value."""
    order = np.lexsort((offset, bar))
    ordered = _on_grid(offset[order])
    opens = np.ones(len(order), dtype=bool)
    opens[1:] = (np.diff(ordered) > _SLACK_QUARTER / 2) | (np.diff(bar[order]) != 0)
    aligned = np.empty_like(offset)
    aligned[order] = ordered[opens][np.cumsum(opens) - 1]
    return aligned
