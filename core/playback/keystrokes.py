"""Written notes as keys going down and up, with ornaments, grace notes and rolls played out.

Seconds are at the score's own tempo, so slow practice slows the ornaments too.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

from core.model.score import Bools, Floats, Hand, Ints, NoteFlag, Notes, Score, Table
from core.playback.ornaments import play_ornaments

_GRACE_SECONDS = 0.07
_ROLL_SECONDS = 0.04
_SHORTEST_SECONDS = 0.04
_STACCATO = 0.5
_LIGHTER = 0.85  # the velocity of notes that only decorate


@dataclass(frozen=True, eq=False)
class Keystrokes(Table):
    """Sorted by onset. No hand strikes a key that it still holds."""

    onset_seconds: Floats
    end_seconds: Floats
    pitch_midi: Ints
    velocity_midi: Ints
    hand: Ints

    def heard(self, alone: Hand | None) -> "Keystrokes":
        return self if alone is None else self.take(self.hand == alone)


def keystrokes(score: Score) -> Keystrokes:
    """Of the pianist and of any other parts. The score's notes must have their velocities."""
    others = score.notes.take(score.notes.hand == Hand.NONE)
    return _playable(_joined([*_play(score, score.played), *_play(score, others)]))


def _play(score: Score, notes: Notes) -> list[Keystrokes]:
    onset = score.tempo.seconds_at(notes.onset_quarter)
    end = score.tempo.seconds_at(notes.onset_quarter + notes.duration_quarter)
    end = np.where(notes.has(NoteFlag.STACCATO), onset + (end - onset) * _STACCATO, end)
    is_grace = notes.has(NoteFlag.GRACE)
    for hand in Hand:
        _place_graces(notes, np.flatnonzero(notes.hand == hand), onset, end)
    _roll(notes, np.flatnonzero(notes.has(NoteFlag.ROLLED) & ~is_grace), onset, end)
    velocity = np.where(is_grace, _lighter(notes.velocity_midi), notes.velocity_midi)
    end = np.maximum(end, onset + _SHORTEST_SECONDS)
    plain = Keystrokes(onset, end, notes.pitch_midi, velocity, notes.hand)
    is_ornamented = notes.has(NoteFlag.TRILL | NoteFlag.ORNAMENT) & ~is_grace
    return [plain.take(~is_ornamented), _ornaments(score, notes, plain, is_ornamented)]


def _place_graces(notes: Notes, rows: Ints, onset: Floats, end: Floats) -> None:
    """Put one hand's grace notes before their beat, in written order, as fast as they must be."""
    quarters, is_grace = notes.onset_quarter[rows], notes.has(NoteFlag.GRACE)[rows]
    beats = onset[rows]
    for run in _by_onset(np.flatnonzero(is_grace), quarters):
        start, stop = (quarters.searchsorted(quarters[run[0]], side) for side in ("left", "right"))
        graces = rows[run]
        turns = notes.grace_order[graces] - 1
        count, beat = turns.max() + 1, beats[start]
        room = beat - (beats[start - 1] if start else 0.0)
        main = rows[start:stop][~is_grace[start:stop]]
        if room > 0:
            step = min(_GRACE_SECONDS, room / (count + 1))
        else:  # nothing can sound before the start, so the main note waits
            step = min(_GRACE_SECONDS, (end[main] - beat).min(initial=np.inf) / (count + 1))
            onset[main] = beat = beat + count * step
        onset[graces] = beat - (count - turns) * step
        end[graces] = onset[graces] + step


def _roll(notes: Notes, rows: Ints, onset: Floats, end: Floats) -> None:
    """From the bottom up and through both hands, in at most half the length of the chord."""
    for chord in _by_onset(rows, notes.onset_quarter):
        step = min(_ROLL_SECONDS, (end[chord] - onset[chord]).min() / 2 / len(chord))
        onset[chord] += step * np.arange(len(chord))


def _by_onset(rows: Ints, quarters: Floats) -> list[Ints]:
    return np.split(rows, np.flatnonzero(np.diff(quarters[rows])) + 1) if len(rows) else []


def _ornaments(score: Score, notes: Notes, plain: Keystrokes, which: Bools) -> Keystrokes:
    whole = plain.take(which)
    played = play_ornaments(score, notes.take(which), whole.end_seconds - whole.onset_seconds)
    each = whole.take(played.row)
    is_first = played.start_seconds == 0
    return Keystrokes(
        onset_seconds=each.onset_seconds + played.start_seconds,
        end_seconds=each.onset_seconds + played.end_seconds,
        pitch_midi=each.pitch_midi + played.semitones,
        velocity_midi=np.where(is_first, each.velocity_midi, _lighter(each.velocity_midi)),
        hand=each.hand,
    )


def _lighter(velocity: Ints) -> Ints:
    return np.asarray(np.ceil(velocity * _LIGHTER), np.int64)


def _joined(tables: list[Keystrokes]) -> Keystrokes:
    columns = ([getattr(table, field.name) for table in tables] for field in fields(Keystrokes))
    return Keystrokes(*map(np.concatenate, columns))


def _playable(keys: Keystrokes) -> Keystrokes:
    keys = keys.take(np.lexsort((keys.end_seconds, keys.onset_seconds, keys.pitch_midi, keys.hand)))
    is_same_key = (np.diff(keys.pitch_midi) == 0) & (np.diff(keys.hand) == 0)
    end = keys.end_seconds.copy()
    end[:-1] = np.minimum(end[:-1], np.where(is_same_key, keys.onset_seconds[1:], np.inf))
    sounds = (end > keys.onset_seconds) & (keys.pitch_midi >= 0) & (keys.pitch_midi < 128)
    keys = replace(keys, end_seconds=end).take(sounds)
    return keys.take(np.argsort(keys.onset_seconds, kind="stable"))
