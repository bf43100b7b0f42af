"""Trills, mordents and turns played out."""

from typing import NamedTuple

import numpy as np

from core.model.score import Floats, Ints, NoteFlag, Notes, Score

_NOTE_SECONDS = 0.08
_LONGEST_TRILL = 400  # notes
_TURN = np.array([1, 0, -1, 0])


class Figuration(NamedTuple):
    """A row for each key that the ornaments strike."""

    row: Ints  # of the ornamented note
    start_seconds: Floats  # after that note's
    end_seconds: Floats
    semitones: Ints  # from that note


def play_ornaments(score: Score, notes: Notes, seconds: Floats) -> Figuration:
    """`notes` all have ornaments, and last so long.

    A trill fills its note. A mordent or turn opens it, but a turn written after a note closes it.
    """
    is_trill = notes.has(NoteFlag.TRILL)
    is_turn = notes.has(NoteFlag.TURN) & ~is_trill
    is_delayed = is_turn & notes.has(NoteFlag.DELAYED)
    pairs = np.clip(np.rint((seconds / _NOTE_SECONDS - 1) / 2), 1, _LONGEST_TRILL // 2)
    counts = np.select(
        [is_trill, is_turn, notes.has(NoteFlag.LONG)], [2 * pairs + 1, 4 + is_delayed, 5], 3
    ).astype(np.int64)
    step = np.where(is_trill, seconds / counts, np.minimum(seconds / (counts + 1), _NOTE_SECONDS))
    row = np.repeat(np.arange(len(notes)), counts)
    place = np.arange(len(row)) - (np.cumsum(counts) - counts)[row]

    wait = np.where(is_delayed, seconds - counts * step, 0.0)[row]
    start = np.where(place > 0, wait + place * step[row], 0.0)
    end = np.where(place == counts[row] - 1, seconds[row], np.roll(start, -1))
    side = np.where(is_turn[row], _TURN[(place - is_delayed[row]) % 4], place % 2)
    side *= np.where(notes.has(NoteFlag.LOWER_FIRST) & ~is_trill, -1, 1)[row]
    # A trill on three notes or more is a tremolo of the chord, which adds no other pitch.
    chord = np.unique(notes.onset_quarter * 4 + notes.hand * 1e-5, return_inverse=True)[1]
    side *= (np.bincount(chord)[chord] <= 2)[row]
    up, down = (_to_neighbour(score, notes, direction)[row] for direction in (1, -1))
    return Figuration(row, start, end, side * np.where(side > 0, up, down))


def _to_neighbour(score: Score, notes: Notes, direction: int) -> Ints:
    """Semitones to the next letter: by the ornament's accidental, the bar, or the key signature."""
    one = NoteFlag.UPPER_SEMITONE if direction > 0 else NoteFlag.LOWER_SEMITONE
    stated = notes.flags // int(one) % 4
    written = score.notes.bar * 100 + score.notes.spelling_fifths
    here = notes.bar * 100 + notes.spelling_fifths
    has_tone, has_semitone = (np.isin(here + fifths * direction, written) for fifths in (2, -5))
    middle_of_key = score.bars.key_fifths[notes.bar] + 2
    tone_is_in_key = (notes.spelling_fifths - middle_of_key) * direction <= 1
    is_tone = np.where(has_tone != has_semitone, has_tone, tone_is_in_key)
    return np.where(stated > 0, stated, 1 + is_tone)
