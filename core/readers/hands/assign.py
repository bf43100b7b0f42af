"""Give every note of the played parts to a hand.

Two staves are the two hands, but for voices that stray beyond one hand's reach. One staff is one
hand if one hand can play it. Everything else goes to the separator, which is told the staves.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from core.model.pitch import MIDDLE_C
from core.model.reach import WIDEST_CHORD, extremes
from core.model.score import Bools, Hand, NoteFlag, Notes, Score, Tempo

_OCTAVE = 12
_EASY_REACH = 14  # a ninth
_BASS_MELODY = 53  # a lone line that lies mostly below this F is the left hand's
_WIDEST_MELODY = 48  # semitones from its lowest note to its highest
_WIDEST_MELODIC_LEAP = 19
_RARE = 0.03  # the share of onsets that may be out of reach in music for one hand
_OUTER_STAFF_ODDS = 3.0  # log odds that the top staff is the right hand's, the bottom the left's
_GRACE_SECONDS = 0.05
_LOOK_BACK = 64  # notes among which to look for keys that are still down
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


def with_hands(score: Score) -> Score:
    """The score with `notes.hand` filled in for its played parts."""
    played = np.isin(score.notes.part, score.played_parts)
    hand = np.full(len(played), Hand.NONE.value)
    if played.any():
        staves = [staff for part in score.played_parts for staff in score.parts[part].staves]
        left = _left_hand(score.notes.take(played), sorted(staves), score.tempo)
        hand[played] = np.where(left, Hand.LEFT.value, Hand.RIGHT.value)
    return replace(score, notes=replace(score.notes, hand=hand))


def _left_hand(notes: Notes, staves: list[int], tempo: Tempo) -> Bools:
    if len(staves) != 2:
        staves = np.flatnonzero(np.bincount(notes.staff)).tolist()
    if len(staves) == 2:
        lower = notes.staff == staves[1]
        return _relieved(notes, ~lower if _is_upside_down(notes, lower) else lower)
    if len(staves) == 1 and not _needs_two_hands(notes):
        return np.full(len(notes), np.mean(notes.pitch_midi < _BASS_MELODY) > 0.5)
    return _separated(notes, staves, tempo)


def _is_upside_down(notes: Notes, lower: Bools) -> bool:
    """Hands written as two parts can be listed in either order, unlike a grand staff's."""
    if np.ptp(notes.part) == 0:
        return False
    return bool(notes.pitch_midi[lower].mean() > notes.pitch_midi[~lower].mean() + _OCTAVE)


def _needs_two_hands(notes: Notes) -> bool:
    """Whether a lone staff is too often out of reach, or is no single line."""
    notes = notes.take(~notes.has(NoteFlag.GRACE | NoteFlag.ROLLED))
    if not len(notes):
        return False
    time, low, high = extremes(notes.onset_quarter, notes.pitch_midi)
    leaps = np.minimum(abs(np.diff(low)), abs(np.diff(high))) > _WIDEST_MELODIC_LEAP
    if high.max() - low.min() > _WIDEST_MELODY or leaps.sum() > max(3 * _RARE * len(time), 2):
        return True
    # A tenth written as one chord is meant for one hand. Keys that merely sound together are not.
    is_written = not notes.velocity_midi.any() and np.ptp(notes.voice) == 0
    if not is_written and np.mean((high - low >= _OCTAVE) & (low < MIDDLE_C)) > 0.5:
        return True  # a beginner's two hands in octaves
    reach = WIDEST_CHORD if is_written else _EASY_REACH
    too_wide = high - low > reach
    moment = np.searchsorted(time, notes.onset_quarter)
    following = np.minimum(moment + 1, len(time) - 1)
    is_held = notes.onset_quarter + 0.75 * notes.duration_quarter > time[following]
    stretch = np.maximum(high[following] - notes.pitch_midi, notes.pitch_midi - low[following])
    too_wide[following[is_held & (stretch > reach)]] = True
    return bool(too_wide.mean() > _RARE)


def _separated(notes: Notes, staves: list[int], tempo: Tempo) -> Bools:
    from core.readers.hands.separator import separate

    onset = tempo.seconds_at(notes.onset_quarter)
    end = tempo.seconds_at(notes.onset_quarter + notes.duration_quarter)
    onset = onset - _GRACE_SECONDS * notes.has(NoteFlag.GRACE)
    leaning = np.zeros(len(notes))
    if len(staves) > 1:
        # By register, since kern and choral scores do not always list their voices in order.
        by_height = sorted(staves, key=lambda s: notes.pitch_midi[notes.staff == s].mean())
        leaning[notes.staff == by_height[0]] = -_OUTER_STAFF_ODDS
        leaning[notes.staff == by_height[-1]] = _OUTER_STAFF_ODDS
    order = np.lexsort((notes.pitch_midi, onset))
    left = np.zeros(len(notes), dtype=bool)
    left[order] = separate(onset[order], end[order], notes.pitch_midi[order], leaning[order])
    return left


def _relieved(notes: Notes, left: Bools) -> Bools:
    """Where a staff's voices are struck too far apart, pass the inner one to the other hand.

    A chord in one voice, or a rolled one, is written for one hand however wide it is.
    """
    left = left.copy()
    firm = ~notes.has(NoteFlag.GRACE | NoteFlag.ROLLED)
    for is_left in (False, True):
        rows = np.flatnonzero(firm & (left == is_left))
        if not len(rows):
            continue
        time, low, high = extremes(notes.onset_quarter[rows], notes.pitch_midi[rows])
        for onset in time[high - low > WIDEST_CHORD]:
            left[_passed_over(notes, left, firm, is_left, onset)] = not is_left
    return left


def _passed_over(notes: Notes, left: Bools, firm: Bools, is_left: bool, onset: float) -> list[int]:
    """The rows of the voice nearest the other hand, if that hand can take them at this onset."""
    start, stop = (int(np.searchsorted(notes.onset_quarter, onset, side)) for side in _SIDES)
    struck = [row for row in range(start, stop) if firm[row] and left[row] == is_left]
    if len(struck) < 2:
        return []
    inner, outer = (struck[-1], struck[0]) if is_left else (struck[0], struck[-1])
    if notes.voice[inner] == notes.voice[outer]:
        return []
    voice = [row for row in struck if notes.voice[row] == notes.voice[inner]]
    recent = slice(max(start - _LOOK_BACK, 0), stop)
    sounding = notes.onset_quarter[recent] + notes.duration_quarter[recent] > onset + 1e-6
    busy = notes.pitch_midi[recent][sounding & (left[recent] != is_left)]
    together = np.append(busy, notes.pitch_midi[voice])
    return voice if np.ptp(together) <= _EASY_REACH else []
