"""Finds what no hand could play in any fingering, whoever made it.

It shares no code and no table with the model, so that it can catch the model's faults. It walks
through the notes one by one, as a teacher would.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import combinations, groupby
from math import ceil
from typing import NamedTuple

import numpy as np

from core.model.score import Hand, NoteFlag, Score

# The widest span of two fingers, in fourteenths of the hand's reach: Balliauw et al.'s small hand.
_SPANS = {
    (1, 2): 10, (1, 3): 12, (1, 4): 13, (1, 5): 14, (2, 3): 6,
    (2, 4): 8, (2, 5): 10, (3, 4): 4, (3, 5): 8, (4, 5): 6,
}  # fmt: skip
_QUICK_SECONDS = 0.19
_OVERLAP_SECONDS = 0.07
_SILENCE_SECONDS = 0.04


class FaultKind(Enum):
    CHORD = auto()  # its fingers cannot take it, though others could
    TOO_WIDE = auto()  # no fingers could take it
    HELD = auto()  # a key that should stay down must be left, and no pedal is down
    MOVE = auto()  # a quick legato step that slides a finger, tangles two or overstretches them


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    row: int  # of Score.played


class _Note(NamedTuple):
    onset: float
    turn: int  # grace notes come first
    place: int  # rises away from the thumb
    row: int
    end: float
    flags: int
    is_pedalled: bool


class Checker:
    def __init__(self, score: Score) -> None:
        notes, pedal = score.played, score.pedal
        now = notes.onset_quarter + 1e-6
        is_pedalled = pedal.down_quarter.searchsorted(now) > pedal.up_quarter.searchsorted(now)
        columns = (
            score.tempo.seconds_at(notes.onset_quarter),
            notes.grace_order - 1000 * notes.has(NoteFlag.GRACE),
            notes.pitch_midi * (1 - 2 * notes.hand),
            np.arange(len(notes)),
            score.tempo.seconds_at(notes.onset_quarter + notes.duration_quarter),
            notes.flags,
            is_pedalled,
        )
        self._hands = []
        for hand in (Hand.RIGHT, Hand.LEFT):
            own = sorted(map(_Note, *(column[notes.hand == hand].tolist() for column in columns)))
            self._hands.append([list(chord) for _, chord in groupby(own, lambda note: note[:2])])

    def faults(self, fingers: Sequence[int], reach: int) -> list[Fault]:
        """`fingers` has one from 1 to 5 for each row of `Score.played`. `reach` is in semitones."""
        return [fault for chords in self._hands for fault in _faults(chords, fingers, reach)]


def _faults(chords: list[list[_Note]], fingers: Sequence[int], reach: int) -> Iterator[Fault]:
    def fit(inner: _Note, outer: _Note) -> bool:
        return _can_span(fingers[inner.row], fingers[outer.row], outer.place - inner.place, reach)

    down: list[_Note] = []
    last: list[_Note] = []
    sounds_until = 0.0
    for chord in chords:
        note = chord[0]
        is_rolled = any(each.flags & NoteFlag.ROLLED.value for each in chord)
        if not is_rolled and not all(fit(*pair) for pair in combinations(chord, 2)):
            has_fit = _has_fit(tuple(each.place - note.place for each in chord), reach)
            yield Fault(FaultKind.CHORD if has_fit else FaultKind.TOO_WIDE, note.row)
        is_bare = sounds_until <= note.onset + _SILENCE_SECONDS
        if is_bare and len(chord) == 1 == len(last) and _is_quick_legato(last[0], note):
            step = note.place - last[0].place
            if not _can_move(fingers[last[0].row], fingers[note.row], step, reach):
                yield Fault(FaultKind.MOVE, note.row)
        places = [each.place for each in chord]
        down = [each for each in down if each.end > note.onset + _OVERLAP_SECONDS]
        last = chord if is_bare else []
        down = [each for each in down if each.place not in places]
        for held in [] if note.is_pedalled else list(down):
            pairs = ((held, each) if held.place < each.place else (each, held) for each in chord)
            if not held.flags & NoteFlag.STACCATO.value and not all(fit(*pair) for pair in pairs):
                down.remove(held)
                yield Fault(FaultKind.HELD, held.row)
        down += chord
        sounds_until = max(sounds_until, *(each.end for each in chord))


def _is_quick_legato(earlier: _Note, later: _Note) -> bool:
    is_joined = later.onset - earlier.end < _SILENCE_SECONDS
    is_staccato = earlier.flags & NoteFlag.STACCATO.value
    return is_joined and not is_staccato and later.onset - earlier.onset < _QUICK_SECONDS


@cache
def _can_span(inner: int, outer: int, semitones: int, reach: int) -> bool:
    return inner < outer and semitones <= ceil(_SPANS[inner, outer] * reach / 14)


@cache
def _can_move(earlier: int, later: int, step: int, reach: int) -> bool:
    if step == 0 or abs(step) > reach:  # the same key again, or a leap of the whole hand
        return True
    inner, outer = (earlier, later) if step > 0 else (later, earlier)
    if inner != outer and 1 in (inner, outer):  # the thumb passes under, or springs off its key
        return inner != 5 or abs(step) > 4
    return _can_span(inner, outer, abs(step), reach)


@cache
def _has_fit(places: tuple[int, ...], reach: int) -> bool:
    return any(
        all(
            _can_span(inner, outer, high - low, reach)
            for (inner, low), (outer, high) in combinations(zip(fingers, places, strict=True), 2)
        )
        for fingers in combinations(range(1, 6), len(places))
    )
