"""Finding the home staff of each MusicXML voice, so that a cross-staff note stays with its hand."""

import numpy as np

from core.model.score import Ints
from core.readers.draft import DraftNotes

NO_VOICE = -1
_VOICES_A_STAFF = 4
_RENUMBERED = 1000


def send_voices_home(notes: DraftNotes) -> DraftNotes:
    """A note that names no voice stays on the staff where it is written."""
    named = notes.voice != NO_VOICE
    staff = notes.staff.copy()
    voice = np.where(named, notes.voice, _VOICES_A_STAFF * staff + 1)
    for part in np.flatnonzero(np.bincount(notes.part, weights=staff * named)):
        rows = np.flatnonzero((notes.part == part) & named)
        staff[rows], voice[rows] = _homes(
            notes.bar[rows], notes.layer[rows], voice[rows], staff[rows]
        )
    return notes._replace(staff=staff, voice=voice)


def _homes(bar: Ints, layer: Ints, number: Ints, staff: Ints) -> tuple[Ints, Ints]:
    """The staff and voice of each note of one part. A run is one voice's pass through one bar."""
    numbers, voice = np.unique(number, return_inverse=True)
    key = (bar * (layer.max() + 1) + layer) * len(numbers) + voice
    _, first, run = np.unique(key, return_index=True, return_inverse=True)
    run_bar, run_voice = bar[first], voice[first]
    by_run = _tally(run, staff)
    written = by_run.argmax(axis=1)

    by_voice = _tally(voice, staff)
    in_fours = _is_numbered_in_fours(numbers, by_voice)
    if in_fours:
        home = np.clip((numbers - 1) // _VOICES_A_STAFF, 0, staff.max())
    else:
        home = _most(numbers, by_voice)
    run_home = home[run_voice]

    # A run that never touches its home staff keeps its hand only if that hand has nothing else.
    is_away = by_run[np.arange(len(first)), run_home] == 0
    busy = np.zeros((bar.max() + 1, by_run.shape[1]), dtype=bool)
    busy[run_bar[~is_away], run_home[~is_away]] = True
    moves = is_away & (busy[run_bar, run_home] | ~(in_fours | busy[run_bar, written]))

    # Some editors count voices afresh on each staff, so that one number names two lines.
    order = np.lexsort((written, run_bar, run_voice))
    same_line = (np.diff(run_voice[order]) == 0) & (np.diff(run_bar[order]) == 0)
    on_two_staves = order[1:][same_line & (np.diff(written[order]) != 0)]
    twice = np.bincount(run_voice[on_two_staves], minlength=len(numbers))
    moves |= (twice > np.bincount(run_voice) / 10)[run_voice] & (written != run_home)

    renumbering = np.where(moves, _RENUMBERED * (written + 1), 0)
    return np.where(moves, written, run_home)[run], number + renumbering[run]


def _is_numbered_in_fours(numbers: Ints, by_voice: Ints) -> bool:
    """MuseScore gives voices 1 to 4 to the top staff and 5 to 8 to the next, wherever they go."""
    leader = numbers[by_voice[:, 1].argmax()]
    return bool(numbers[0] == 1 and 5 in numbers and (5 <= leader <= 8 or len(numbers) == 2))


def _most(numbers: Ints, by_voice: Ints) -> Ints:
    """The staff that has most of each voice, except that no outer staff is left without one."""
    home: Ints = by_voice.argmax(axis=1)
    lowest = by_voice.shape[1] - 1
    if len(home) > 1 and lowest not in home and by_voice[-1, lowest]:
        home[-1] = lowest
    if 0 not in home and numbers[0] == 1 and by_voice[0, 0]:
        home[0] = 0
    return home


def _tally(group: Ints, staff: Ints) -> Ints:
    """Notes by group and staff."""
    shape = group.max() + 1, staff.max() + 1
    return np.bincount(group * shape[1] + staff, minlength=shape[0] * shape[1]).reshape(shape)
