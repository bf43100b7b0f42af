"""Writing out the notes that a MusicXML tremolo's strokes abbreviate."""

from collections.abc import Sequence
from typing import NamedTuple

from core.model.score import NoteFlag
from core.readers.draft import NOTE_COLUMNS, Draft, DraftNotes, restruck
from core.readers.tempo.metronome import NOTE_QUARTERS
from core.support.markup import Element, number

_BAR, _OFFSET, _DURATION, _PART, _VOICE, _FLAGS = map(
    DraftNotes._fields.index,
    ("bar", "offset_quarter", "duration_quarter", "part", "voice", "flags"),
)
_MOST_STROKES = 8


class _Chord(NamedTuple):
    rows: range  # where each of its notes begins in Draft.notes
    kind: str
    strikes: float


def write_out_tremolos(draft: Draft, marked: Sequence[tuple[int, Element, Element]]) -> None:
    """`marked` has, for each note with strokes: its place in the draft, the note and the sign."""
    notes = draft.notes
    chords: list[_Chord] = []
    for row, note, sign in marked:
        if not chords or row not in chords[-1].rows:
            strikes = _strikes(note, sign, notes[row + _DURATION])
            chords.append(_Chord(_chord_rows(notes, row), sign.get("type", "single"), strikes))
    chords.reverse()
    while chords:
        turns = [chord := chords.pop()]
        if chord.kind == "start" and chords and chords[-1].rows.start == chord.rows.stop:
            turns.append(chords.pop())
        if chord.kind == "unmeasured" or chord.strikes < 2:
            for row in (row for turn in turns for row in turn.rows):
                notes[row + _FLAGS] = int(notes[row + _FLAGS]) | int(NoteFlag.TRILL)
        else:
            _alternate(draft, [turn.rows for turn in turns], chord.strikes)


def _strikes(note: Element, sign: Element, duration: float) -> float:
    """Each note of a pair is written with the length of the whole tremolo."""
    strokes = min(number(sign.text, 3), _MOST_STROKES)
    if strokes < 1 or not duration:
        return 0
    if plain := NOTE_QUARTERS.get((note.findtext("type") or "").strip()):
        written = plain * (2 - 0.5 ** len(note.findall("dot")))
        if plain >= 1:  # such a note has no beams of its own, so those that it shows are strokes
            strokes = min(strokes + len(note.findall("beam")), _MOST_STROKES)
    else:
        plain = written = duration * (2 if sign.get("type") == "start" else 1)
    return float(written / min(plain, 1.0) * 2**strokes)


def _chord_rows(notes: list[float], row: int) -> range:
    def joins(other: int) -> bool:
        return (
            0 <= other < len(notes)
            and notes[other + _DURATION] > 0
            and all(notes[other + at] == notes[row + at] for at in (_BAR, _OFFSET, _PART, _VOICE))
        )

    first, stop = row, row + NOTE_COLUMNS
    while joins(first - NOTE_COLUMNS):
        first -= NOTE_COLUMNS
    while joins(stop):
        stop += NOTE_COLUMNS
    return range(first, stop, NOTE_COLUMNS)


def _alternate(draft: Draft, chords: list[range], strikes: float) -> None:
    draft.make_room(strikes * max(map(len, chords)))
    notes, count = draft.notes, round(strikes)
    start = notes[chords[0].start + _OFFSET]
    step = sum(notes[chord.start + _DURATION] for chord in chords) / count
    for strike in range(count):
        for row in chords[strike % len(chords)]:
            note = restruck(notes[row : row + NOTE_COLUMNS], start + strike * step, step)
            if strike < len(chords):
                notes[row : row + NOTE_COLUMNS] = note
            else:
                notes += note
