"""Finding the home staff of each voice, so that a cross-staff note stays with its hand."""

import numpy as np

from core.readers.draft import DraftNotes
from core.score import Ints

_SETTLED_SHARE = 0.75
_VOICES_A_STAFF = 4


def send_voices_home(notes: DraftNotes) -> DraftNotes:
    """Put each note, given in the order written, on the staff where its voice belongs."""
    staff, voice = notes.staff.copy(), notes.voice.copy()
    for part in np.flatnonzero(np.bincount(notes.part, weights=notes.staff)):
        rows = np.flatnonzero(notes.part == part)
        staff[rows], voice[rows] = _homes(DraftNotes(*(column[rows] for column in notes)))
    return notes._replace(staff=staff, voice=voice)


def _homes(notes: DraftNotes) -> tuple[Ints, Ints]:
    # A run is one voice's pass through one bar.
    opens = np.ones(len(notes.bar), dtype=bool)
    opens[1:] = (np.diff(notes.bar) != 0) | (np.diff(notes.voice) != 0)
    goes_back = np.diff(notes.offset_quarter) < 0
    reused = np.flatnonzero(~opens[1:] & goes_back & (np.diff(notes.staff) != 0))
    opens[1:] |= goes_back
    run = np.cumsum(opens) - 1
    names, voice = np.unique(notes.voice, return_inverse=True)
    by_voice = _tally(voice, notes.staff)
    home = by_voice.argmax(axis=1)
    settled = by_voice.max(axis=1) >= _SETTLED_SHARE * by_voice.sum(axis=1)
    # Some editors count voices afresh on each staff, so one number names two lines.
    runs = np.bincount(voice[opens])
    settled &= np.bincount(voice[reused], minlength=len(names)) <= runs / 20
    staff = np.where(settled[voice], home[voice], _tally(run, notes.staff).argmax(axis=1)[run])
    return staff, np.where(staff == home[voice], notes.voice, notes.voice + 1000 * (staff + 1))


def _tally(group: Ints, staff: Ints) -> Ints:
    """Notes by group and staff."""
    shape = group.max() + 1, staff.max() + 1
    return np.bincount(group * shape[1] + staff, minlength=shape[0] * shape[1]).reshape(shape)
