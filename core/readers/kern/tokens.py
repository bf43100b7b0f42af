"""What one kern token says. A score uses few distinct tokens, so each is worked out once."""

import re
from functools import lru_cache
from typing import NamedTuple

from core.model.pitch import spelled
from core.model.score import NoteFlag
from core.readers.ties import TIE_START, TIE_STOP

_LENGTH = re.compile(r"(\d{1,6})(?:%(\d{1,6}))?")
_PITCH = re.compile(r"([a-gA-G])\1*")
_TREMOLO = re.compile(r"(@+)(\d{1,4})@+")
# A leading s puts the turn on its note. The two letters after it give the upper and lower step.
_TURN = re.compile(r"(s(?=[S$][sS]{2}))?([S$])(?:([sS])([sS]))?")
_GRACE, _GRACE_CHORD = int(NoteFlag.GRACE), int(NoteFlag.GRACE_CHORD)
_SIGNS = {
    "[": TIE_START,
    "_": TIE_START | TIE_STOP,
    "]": TIE_STOP,
    **dict.fromkeys("qQ", _GRACE),
    "t": int(NoteFlag.TRILL | NoteFlag.UPPER_SEMITONE),
    "T": int(NoteFlag.TRILL | NoteFlag.UPPER_TONE),
    "m": int(NoteFlag.ORNAMENT | NoteFlag.UPPER_SEMITONE),
    "M": int(NoteFlag.ORNAMENT | NoteFlag.UPPER_TONE),
    "w": int(NoteFlag.ORNAMENT | NoteFlag.LOWER_FIRST | NoteFlag.LOWER_SEMITONE),
    "W": int(NoteFlag.ORNAMENT | NoteFlag.LOWER_FIRST | NoteFlag.LOWER_TONE),
    "O": int(NoteFlag.ORNAMENT),
    **dict.fromkeys("'`s", int(NoteFlag.STACCATO)),
    ":": int(NoteFlag.ROLLED),
}
# Beams, stems and slurs make many spellings of one note, and change nothing that is read.
_LAYOUT = str.maketrans("", "", "LJKk/\\(){}<>&X")


class Struck(NamedTuple):
    duration_quarter: float
    pitch_midi: int
    spelling_fifths: int
    flags: int
    subtoken: int


class Signs(NamedTuple):
    """What few tokens have."""

    strike_quarter: float  # of a tremolo that is not yet written out; else 0
    alternates: bool  # the tremolo is between two tokens
    has_fermata: bool
    hidden_ties: tuple[int, ...]  # the pitches of hidden notes that are tied to the next


class Token(NamedTuple):
    duration_quarter: float  # 0 for a grace note
    notes: tuple[Struck, ...]
    signs: Signs | None


@lru_cache(maxsize=1 << 15)
def read_token(text: str) -> Token:
    """Raises ValueError for text that is neither a note, a chord nor a rest."""
    notes, hidden_ties = [], []
    first = None
    in_chord = 0
    for subtoken, written in enumerate(text.translate(_LAYOUT).split()[:255], 1):
        duration, pitch, spelling, flags = _read_note(written)
        # A chord's length and its sign of a grace note may be written on its first note alone.
        if first is None:
            first = duration or 0.0
            in_chord = _GRACE | _GRACE_CHORD if not first else 0
        else:
            flags |= in_chord
        if duration is None:
            duration = first
        if not duration or not first:
            duration, flags = 0.0, flags | _GRACE
        if pitch is not None and "yy" in written:
            hidden_ties += [pitch] if flags & TIE_START else []
        elif pitch is not None:
            notes.append(Struck(duration, pitch, spelling, flags, subtoken))
    tremolo = _TREMOLO.search(text)
    strike = 4 / int(tremolo[2]) if tremolo and first and int(tremolo[2]) else 0.0
    alternates = bool(strike and tremolo and len(tremolo[1]) > 1)
    signs = Signs(strike, alternates, ";" in text, tuple(hidden_ties))
    return Token(first or 0.0, tuple(notes), signs if any(signs) else None)


@lru_cache(maxsize=1 << 14)
def _read_note(text: str) -> tuple[float | None, int | None, int, int]:
    """Length, pitch, spelling and flags. A rest has no pitch."""
    text = _TREMOLO.sub("", text)
    flags = 0
    if turn := _TURN.search(text):
        text, flags = _TURN.sub("", text), _turn_flags(turn)
    for sign in text:
        flags |= _SIGNS.get(sign, 0)
    duration = 0.0 if flags & _GRACE else _duration(text)
    letters = _PITCH.search(text)
    if letters is None or "r" in text:
        if letters is None and duration is None and "r" not in text and text.strip("."):
            raise ValueError(text)
        return duration, None, 0, 0
    step, count = letters[1].upper(), len(letters[0])
    octave = 3 + count if letters[1].islower() else 4 - count
    alter = text.count("#") - text.count("-")
    return duration, *spelled(step, alter, octave), flags


def _turn_flags(turn: re.Match[str]) -> int:
    on_the_note, kind, upper, lower = turn.groups()
    flags = NoteFlag.ORNAMENT | NoteFlag.TURN | (NoteFlag.LOWER_FIRST if kind == "$" else 0)
    if upper:
        flags |= NoteFlag.UPPER_TONE if upper == "S" else NoteFlag.UPPER_SEMITONE
        flags |= NoteFlag.LOWER_TONE if lower == "S" else NoteFlag.LOWER_SEMITONE
        flags |= 0 if on_the_note else NoteFlag.DELAYED
    return int(flags)


def _duration(text: str) -> float | None:
    if not (match := _LENGTH.search(text)):
        return None
    divisor = int(match[1])
    plain = 4 * int(match[2] or 1) / divisor if divisor else 4.0 * 2 ** len(match[1])
    return plain * (2 - 0.5 ** text.count("."))
