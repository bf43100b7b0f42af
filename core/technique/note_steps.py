"""Moving from note to note, as the arrow keys do. Notes are rows of `Score.played`."""

import numpy as np

from core.model.score import Ints, Notes


def first_in_bar(notes: Notes, bar: int) -> int | None:
    """The right hand's first note, or else the left's."""
    rows = _in_playing_order(notes, np.flatnonzero(notes.bar == bar))
    return int(rows[notes.hand[rows].argmin()]) if len(rows) else None


def along(notes: Notes, row: int, step: int) -> int:
    """The next note of the same hand, or the one before. A chord is gone through from its top."""
    rows = _of_hand(notes, row)
    return int(rows[np.clip(np.argmax(rows == row) + step, 0, len(rows) - 1)])


def across(notes: Notes, row: int, upward: bool) -> int:
    """The next note up or down in the chord, or else the other hand's nearest in time."""
    pitch, onset = notes.pitch_midi, notes.onset_quarter
    is_beyond = pitch > pitch[row] if upward else pitch < pitch[row]
    in_chord = (onset == onset[row]) & (notes.grace_order == notes.grace_order[row]) & is_beyond
    other_hand = notes.hand < notes.hand[row] if upward else notes.hand > notes.hand[row]
    rows = np.flatnonzero(in_chord | other_hand)
    distances = (abs(pitch[rows] - pitch[row]), abs(onset[rows] - onset[row]))
    return int(rows[np.lexsort(distances)[0]]) if len(rows) else row


def between(notes: Notes, first: int, last: int) -> list[int]:
    """Both notes and, if one hand plays them, all that it plays between them."""
    rows = _of_hand(notes, first)
    places = np.flatnonzero((rows == first) | (rows == last))
    return list({last: None} | dict.fromkeys(rows[places[0] : places[-1] + 1].tolist()))


def _of_hand(notes: Notes, row: int) -> Ints:
    return _in_playing_order(notes, np.flatnonzero(notes.hand == notes.hand[row]))


def _in_playing_order(notes: Notes, rows: Ints) -> Ints:
    grace = notes.grace_order[rows]
    return rows[np.lexsort((-notes.pitch_midi[rows], grace, grace == 0, notes.onset_quarter[rows]))]
