"""One hand's staff as MusicXML, a bar at a time."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

from core.model.pitch import letter_and_alteration, spelling_in_key, staff_step
from core.model.score import Floats, Hand, Ints, NoteFlag, Score
from core.notation.accidentals import SIGN_NAMES
from core.notation.clefs import BASS, TREBLE, Clef, choose_clefs
from core.notation.grid import QUARTER, Cell
from core.notation.note_values import PLAIN_VALUES, VALUES, Shape
from core.notation.rhythm import Symbol, symbols_by_bar
from core.notation.timeline import NOTE_TYPES
from core.notation.voices import Head, two_voices

_TYPES = {
    value: f"<type>{name}</type>" for value, name in zip(PLAIN_VALUES, NOTE_TYPES, strict=True)
}
_TYPES |= {value: _TYPES[value * 2 // 3] + "<dot/>" for value in VALUES if value not in _TYPES}
_CHORD_MARKS = (
    (NoteFlag.STACCATO.value, "<articulations><staccato/></articulations>"),
    (NoteFlag.TRILL.value, "<ornaments><trill-mark/></ornaments>"),
    (NoteFlag.ORNAMENT.value, "<ornaments><inverted-mordent/></ornaments>"),
)
_START = attrgetter("start")
_ROLLED = NoteFlag.ROLLED.value
_LONGEST_NOTE = 64  # quarters
_NUMBERED_TUPLETS = 4  # a longer run of one figure goes on without numbers, as in print


@dataclass
class _Bar:
    """What the notes of one bar share as they are written."""

    signs: dict[tuple[int, int], str]  # to print, by the id of a list of heads, and pitch
    named: set[int]  # the written_ids that have their id already
    finger_side: str
    text: list[str] = field(default_factory=list)


class StaffWriter:
    def __init__(self, score: Score, hand: Hand, number: int, shapes: list[Shape]) -> None:
        self._number = number  # within its part, from 1
        self._shapes = shapes
        self._side = "below" if hand is Hand.LEFT else "above"
        starts = np.cumsum([0, *(shape.length for shape in shapes)])
        heads = _heads(score, hand, starts)
        # A player's timing is loose, and legato overlaps are not held notes.
        tolerance, overlap = (
            (QUARTER // 12, QUARTER) if score.is_live else (QUARTER // 44, QUARTER // 10)
        )
        self._voices = [
            symbols_by_bar(chords, shapes, starts.tolist(), tolerance)
            for chords in two_voices(heads, overlap)
        ]
        drawn = [
            (bar, head.step)
            for voice in self._voices
            for bar, symbols in voice.items()
            for symbol in symbols
            if symbol.chord
            for head in symbol.chord.heads
        ]
        bar, step = np.array(drawn, dtype=np.int64).reshape(-1, 2).T
        self.clefs = choose_clefs(bar, step, len(shapes), BASS if hand is Hand.LEFT else TREBLE)
        self._tuplet_runs = [(0, 0, 0), (0, 0, 0)]  # of each voice: length, steps and count

    def bar(self, position: int, key_fifths: int, named: set[int]) -> str:
        """The bar's notes. `named` holds the written_ids that have an id, and gains this bar's."""
        shape = self._shapes[position]
        voices = [(n, voice[position]) for n, voice in enumerate(self._voices) if position in voice]
        if not voices:
            return (
                f'<note><rest measure="yes"/><duration>{shape.length}</duration>'
                f"<voice>{2 * self._number - 1}</voice><staff>{self._number}</staff></note>"
            )
        # The fuller voice prints all its rests. It comes last, as an octave bracket ends there.
        voices.sort(key=lambda voice: sum(s.length for s in voice[1] if s.chord))
        upper = max(voices, key=lambda voice: _mean_height(voice[1]))[0]
        bar = _Bar(_accidentals([symbols for _, symbols in voices], key_fifths), named, self._side)
        bar.text.append(self._bracket(position, position - 1))
        for number, symbols in voices:
            is_second = number != voices[-1][0]
            stem = "" if len(voices) == 1 else f"<stem>{'up' if number == upper else 'down'}</stem>"
            self._write_voice(bar, number, symbols, stem, shape if is_second else None)
            if is_second:
                bar.text.append(backup(shape))
        bar.text.append(self._bracket(position, position + 1))
        return "".join(bar.text)

    def _bracket(self, position: int, neighbour: int) -> str:
        """The start or the stop of an octave bracket, if the neighbouring bar is outside it."""
        clef: Clef = self.clefs[position]
        if not clef.octaves or self.clefs[max(neighbour, 0) : neighbour + 1] == [clef]:
            return ""
        kind = "stop" if neighbour > position else "down" if clef.octaves > 0 else "up"
        shift = f'<octave-shift type="{kind}" size="8" number="{self._number}"/>'
        return direction(shift, self._number, "above" if clef.octaves > 0 else "below")

    def _write_voice(
        self, bar: _Bar, number: int, symbols: list[Symbol], stem: str, sparse: Shape | None
    ) -> None:
        """A second voice, given as `sparse`, prints only the rests within its own beats."""
        voice = f"<voice>{2 * self._number - 1 + number}</voice>"
        staff = f"<staff>{self._number}</staff>"
        beats = {sparse.pulse_at(s.start) for s in symbols if s.chord} if sparse else set()
        for symbol in symbols:
            duration = f"<duration>{symbol.length}</duration>"
            value = _TYPES[symbol.value]
            ratio, marks = self._tuplet(number, symbol, symbols)
            if (chord := symbol.chord) is None:
                is_hidden = (
                    sparse and not symbol.tuplet and sparse.pulse_at(symbol.start) not in beats
                )
                opening = '<note print-object="no">' if is_hidden else "<note>"
                bar.text.append(
                    f"{opening}<rest/>{duration}{voice}{value}{ratio}{staff}{_notations(marks)}</note>"
                )
                continue
            ties = ["stop"] * symbol.is_tied_back + ["start"] * symbol.is_tied_on
            timing = duration + "".join(f'<tie type="{tie}"/>' for tie in ties) + voice + value
            shared = "".join(f'<tied type="{tie}"/>' for tie in ties)
            if not symbol.is_tied_back:
                _write_graces(bar, chord.graces, voice, staff)
                flags = 0
                for head in chord.heads:
                    flags |= head.flags
                marks += "".join(mark for flag, mark in _CHORD_MARKS if flags & flag)
                shared += "<arpeggiate/>" if flags & _ROLLED and len(chord.heads) > 1 else ""
            tail = ratio + stem + staff
            first = tail + _beam(symbol.beam) + _notations(shared + marks)
            _write_chord(
                bar,
                chord.heads,
                "",
                timing,
                (first, tail + _notations(shared)),
                symbol.is_tied_back,
            )

    def _tuplet(self, number: int, symbol: Symbol, symbols: list[Symbol]) -> tuple[str, str]:
        """A symbol's time modification, and the mark that opens or closes its tuplet."""
        cell: Cell | None = symbol.tuplet
        if cell is None:
            self._tuplet_runs[number] = (0, 0, 0)
            return "", ""
        ratio = (
            f"<time-modification><actual-notes>{cell.steps}</actual-notes>"
            f"<normal-notes>{cell.plain_steps}</normal-notes></time-modification>"
        )
        if symbol.start > cell.start:
            return ratio, '<tuplet type="stop"/>' * (symbol.start + symbol.length == cell.end)
        first, stop = (bisect_left(symbols, at, key=_START) for at in (cell.start, cell.end))
        members = symbols[first:stop]
        is_beamed = all(member.beam for member in members)
        length, steps, count = self._tuplet_runs[number]
        is_repeat = is_beamed and len(members) == steps and (length, steps) == cell[1:]
        count = count + 1 if is_repeat else 1
        self._tuplet_runs[number] = (cell.length, cell.steps, count)
        shown = "none" if count > _NUMBERED_TUPLETS else "actual"
        bracket = "no" if is_beamed else "yes"
        return ratio, f'<tuplet type="start" bracket="{bracket}" show-number="{shown}"/>'


def backup(shape: Shape) -> str:
    return f"<backup><duration>{shape.length}</duration></backup>"


def direction(content: str, staff: int, placement: str) -> str:
    return (
        f'<direction placement="{placement}"><direction-type>{content}</direction-type>'
        f"<staff>{staff}</staff></direction>"
    )


def _heads(score: Score, hand: Hand, starts: Ints) -> list[Head]:
    notes, bar_starts = score.played.take(score.played.hand == hand), score.bars.start_quarter

    def ticks(quarter: Floats, bar: Ints) -> Ints:
        within = np.round((quarter - bar_starts[bar]) * QUARTER).astype(np.int64)
        return np.asarray(np.clip(starts[bar] + within, starts[bar], starts[bar + 1]))

    onset = np.minimum(ticks(notes.onset_quarter, notes.bar), starts[notes.bar + 1] - 1)
    release = notes.onset_quarter + np.minimum(notes.duration_quarter, _LONGEST_NOTE)
    end = ticks(release, np.maximum(np.searchsorted(bar_starts, release + 1e-6) - 1, 0))
    # Print has no triple signs, and MusicXML no octave below 0 or above 9.
    pitch = notes.pitch_midi
    pitch = np.where(pitch < 14, 24 + pitch % 12, np.where(pitch > 127, 108 + pitch % 12, pitch))
    fifths = notes.spelling_fifths
    is_printable = (abs(fifths - 2) <= 17) & ((fifths * 7 - pitch) % 12 == 0)
    fifths = np.where(is_printable, fifths, spelling_in_key(pitch))
    step = staff_step(pitch, fifths)
    as_read = (notes.bar, notes.flags, notes.written_id, notes.grace_order, notes.finger)
    columns = (onset, end, pitch, fifths, step, *as_read)
    return sorted(map(Head, *(column.tolist() for column in columns)), key=lambda h: (h[0], h[2]))


def _mean_height(symbols: list[Symbol]) -> float:
    heights = [symbol.chord.height for symbol in symbols if symbol.chord]
    return sum(heights) / len(heights)


def _accidentals(voices: list[list[Symbol]], key_fifths: int) -> dict[tuple[int, int], str]:
    """A sign holds for its line or space, in both voices, to the end of the bar."""
    struck = [
        (symbol.start, order - len(symbol.chord.graces), heads)
        for symbols in voices
        for symbol in symbols
        if symbol.chord and not symbol.is_tied_back
        for order, heads in enumerate([*symbol.chord.graces, symbol.chord.heads])
    ]
    spellings = {
        (start, order, head.step, head.spelling_fifths)
        for start, order, heads in struck
        for head in heads
    }
    on_line = Counter(spelling[:3] for spelling in spellings)
    in_force: dict[int, int | None] = {}
    signs = {}
    for start, order, heads in sorted(struck, key=lambda item: item[:2]):
        for head in heads:
            fifths = head.spelling_fifths
            in_key = key_fifths - 1 + (fifths - key_fifths + 1) % 7
            is_clash = on_line[start, order, head.step] > 1  # as E with E flat: each has its sign
            if is_clash or in_force.get(head.step, in_key) != fifths:
                in_force[head.step] = None if is_clash else fifths
                signs[id(heads), head.pitch_midi] = SIGN_NAMES[letter_and_alteration(fifths)[1]]
    return signs


def _write_graces(bar: _Bar, graces: list[list[Head]], voice: str, staff: str) -> None:
    is_lone = len(graces) == 1
    grace = '<grace slash="yes"/>' if is_lone else "<grace/>"
    value = _TYPES[QUARTER // (2 if is_lone else 4)]
    for index, heads in enumerate(graces):
        beam = "" if is_lone else {0: "begin", len(graces) - 1: "end"}.get(index, "continue")
        _write_chord(bar, heads, grace, voice + value, (staff + _beam(beam), staff), False)


def _write_chord(
    bar: _Bar, heads: list[Head], grace: str, timing: str, tails: tuple[str, str], is_tied: bool
) -> None:
    """`tails` close the first note and the others: Verovio drops chord notes that have a beam."""
    # Fingers are stacked outwards from the staff in the order of their notes.
    is_reversed = bar.finger_side == "below" and any(head.finger for head in heads)
    for index, head in enumerate(heads[::-1] if is_reversed else heads):
        name = sign = finger = ""
        if not is_tied:
            if head.written_id not in bar.named:  # the strokes of a tremolo share one written_id
                bar.named.add(head.written_id)
                name = f' id="n{head.written_id}"'
                finger = _fingering(head.finger, bar.finger_side)
            if accidental := bar.signs.get((id(heads), head.pitch_midi)):
                sign = f"<accidental>{accidental}</accidental>"
        # Verovio reads only a note's first <notations>.
        tail = (tails[index > 0] + finger).replace("</notations><notations>", "")
        letter, alteration = letter_and_alteration(head.spelling_fifths)
        alter = f"<alter>{alteration}</alter>" if alteration else ""
        bar.text.append(
            f"<note{name}>{grace}{'<chord/>' if index else ''}<pitch><step>{letter}</step>{alter}"
            f"<octave>{head.step // 7}</octave></pitch>{timing}{sign}{tail}</note>"
        )


def _fingering(finger: int, side: str) -> str:
    mark = f'<technical><fingering placement="{side}">{finger}</fingering></technical>'
    return _notations(mark) if finger else ""


def _beam(state: str) -> str:
    return f'<beam number="1">{state}</beam>' if state else ""


def _notations(content: str) -> str:
    return f"<notations>{content}</notations>" if content else ""
