"""One staff's notes in one bar, as voices of chords and rests that can be written.

Time is in `grid.QUARTER` ticks from the bar's start. Unlike `core.notation`, which must guess the
rhythm of a recording, this keeps every time exact, in tuplets of any size.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from core.notation.beams import Beamable, beam_states
from core.notation.grid import FINEST, QUARTER
from core.notation.note_values import PLAIN_VALUES, VALUES, Shape, tied_values, tuplet_values

_SLACK = 12  # ticks by which a tuplet's note may miss its place, through rounding
_MOST_STEPS = 48
_TIE_COST = 4  # in steps of a tuplet, for each of its edges that cuts a note or a rest


class StaffNote(NamedTuple):
    """As much of a struck note as lies in the bar."""

    start: int
    end: int
    pitch_midi: int
    spelling_fifths: int
    voice: int | None  # as read; None for a note that is new
    origin: int | None  # the `written_id` of the note that it was
    keeps_signs: bool
    is_changed: bool
    is_tied_back: bool = False
    is_tied_on: bool = False


Chord = list[StaffNote]  # of one start and one end, from the lowest


class Tuplet(NamedTuple):
    start: int
    end: int
    actual: int
    unit: int  # the plain value that shows one step

    @property
    def normal(self) -> int:
        return (self.end - self.start) // self.unit

    def step_at(self, tick: int) -> int:
        return round((tick - self.start) * self.actual / (self.end - self.start))


@dataclass(slots=True)
class Symbol:
    """A written chord, or a rest if it has no notes."""

    start: Fraction | int
    length: Fraction | int
    value: int  # the length that its shape shows
    notes: Chord
    tuplet: Tuplet | None
    is_first: bool  # of the symbols that are tied to make up its notes
    is_last: bool
    beam: str = ""


def write_voices(notes: list[StaffNote], shape: Shape) -> list[list[Symbol]]:
    """The voices from the top down, each of which fills the bar."""
    return [_symbols(chords, shape) for chords in _voices(notes)]


def _voices(notes: list[StaffNote]) -> list[list[Chord]]:
    """As few as will hold the notes. A line of the source stays in one voice where it can."""
    chords: defaultdict[tuple[int, int], Chord] = defaultdict(list)
    for note in sorted(notes):
        chord = chords[note.start, note.end]
        if not chord or chord[-1].pitch_midi != note.pitch_midi:
            chord.append(note)
    lines: defaultdict[tuple[int | None, int], list[Chord]] = defaultdict(list)
    for chord in sorted(chords.values(), key=lambda chord: -chord[-1].pitch_midi):
        layer = 0
        while _overlap(lines[chord[-1].voice, layer], [chord]):
            layer += 1
        lines[chord[-1].voice, layer].append(chord)
    voices: list[list[Chord]] = []
    for line in sorted(lines.values(), key=_height, reverse=True):
        free = next((voice for voice in voices if not _overlap(voice, line)), None)
        if free is not None:
            free += line
        elif len(voices) < 2:
            voices.append(line)
        else:  # rather than open a third voice, share the line out
            for chord in line:
                free = next((v for v in reversed(voices) if not _overlap(v, [chord])), None)
                voices.append([chord]) if free is None else free.append(chord)
    return [sorted(voice) for voice in voices]


def _overlap(chords: list[Chord], others: list[Chord]) -> bool:
    return any(
        a[0].start < b[0].end - _SLACK and b[0].start < a[0].end - _SLACK
        for a in chords
        for b in others
    )


def _height(line: list[Chord]) -> float:
    return sum(chord[-1].pitch_midi for chord in line) / len(line)


def _symbols(chords: list[Chord], shape: Shape) -> list[Symbol]:
    spans: list[tuple[int, int, Chord]] = []
    reached = 0
    for chord in chords:
        if chord[0].start > reached + _SLACK:
            spans.append((reached, chord[0].start, []))
            reached = chord[0].start
        spans.append((reached, _tidy(chord[0].end), chord))
        reached = spans[-1][1]
    if reached < shape.length:
        spans.append((reached, shape.length, []))
    tuplets = _tuplets([0, *(end for _, end, _ in spans)], shape)
    edges = sorted({edge for tuplet in tuplets for edge in tuplet[:2]})
    symbols: list[Symbol] = []
    for start, end, chord in spans:
        pieces = [
            piece
            for at, stop in pairwise([start, *(e for e in edges if start < e < end), end])
            for piece in _pieces(at, stop, tuplets, shape, is_rest=not chord)
        ]
        for index, (at, length, value, tuplet) in enumerate(pieces):
            symbols.append(
                Symbol(at, length, value, chord, tuplet, index == 0, index == len(pieces) - 1)
            )
    beamable = [
        Beamable(
            float(each.start + shape.missing) / QUARTER,
            float(each.length) / QUARTER,
            bool(each.notes) and each.value < QUARTER,
            each.tuplet,
        )
        for each in symbols
    ]
    for symbol, state in zip(symbols, beam_states(beamable, shape.metre), strict=True):
        symbol.beam = state
    return symbols


def _pieces(
    start: int, end: int, tuplets: list[Tuplet], shape: Shape, is_rest: bool
) -> list[tuple[Fraction | int, Fraction | int, int, Tuplet | None]]:
    """The start, length, value and tuplet of each symbol, in a span with no tuplet's edge."""
    tuplet = next((each for each in tuplets if each.start <= start < each.end), None)
    at: Fraction | int
    ratio: Fraction | int = 1
    if tuplet:
        first, last = tuplet.step_at(start), tuplet.step_at(end)
        ratio = Fraction(tuplet.normal, tuplet.actual)
        at = tuplet.start + first * tuplet.unit * ratio
        values = tuple(tuplet_values((last - first) * tuplet.unit))
    else:
        at, end = _on_grid(start), _on_grid(end)
        values = tied_values(shape, at, end, is_rest)
        if not is_rest and len(values) > 1 and _is_plain_syncopation(at, end, shape):
            values = (end - at,)
    pieces = []
    for value in values:
        pieces.append((at, value * ratio, value, tuplet))
        at += value * ratio
    return pieces


def _is_plain_syncopation(start: int, end: int, shape: Shape) -> bool:
    """Such as a dotted eighth after a sixteenth, which needs no tie within its beat."""
    return end - start in VALUES and shape.pulse_at(start) == shape.pulse_at(end - 1)


def _on_grid(tick: int) -> int:
    return round(tick / FINEST) * FINEST


def _tidy(tick: int) -> int:
    return _on_grid(tick) if abs(_on_grid(tick) - tick) <= _SLACK else tick


def _tuplets(edges: list[int], shape: Shape) -> list[Tuplet]:
    """The simplest tuplets that hold the edges which no plain value reaches."""
    plain = [edge for edge in edges if edge % FINEST == 0]
    found: list[Tuplet] = []
    for edge in edges:
        free_from = found[-1].end if found else 0
        if edge % FINEST == 0 or edge < free_from:
            continue
        before = max(each for each in plain if each < edge)
        spans = [(before, min((each for each in plain if each > edge), default=shape.length))]
        for length in (QUARTER, QUARTER // 2, shape.pulse, 2 * QUARTER, QUARTER // 4):
            start = edge - (edge + shape.missing) % length
            spans.append((start, start + length))
        fitting = [
            tuplet
            for start, end in spans
            if start >= free_from and end <= shape.length
            if (tuplet := _tuplet(start, end, edges))
        ]
        if fitting:
            found.append(
                min(fitting, key=lambda t: t.actual + _TIE_COST * len({*t[:2]}.difference(plain)))
            )
    return found


def _tuplet(start: int, end: int, edges: list[int]) -> Tuplet | None:
    length, inside = end - start, [edge - start for edge in edges if start < edge < end]
    for actual in range(3, _MOST_STEPS + 1):
        step = length / actual
        if all(abs(round(edge / step) * step - edge) <= _SLACK for edge in inside):
            units = [value for value in PLAIN_VALUES if length % value == 0]
            unit = min((value for value in units if value >= step), default=units[0])
            return Tuplet(start, end, actual, unit)
    return None
