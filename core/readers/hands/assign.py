"""Give every note of the played parts to a hand. docs/hands.md gives the rules.

Two staves are the two hands. One staff is one hand if one hand can play it. Everything else goes
to the separator, which is told the staves. Last, a hand passes on what it cannot play.
"""

from dataclasses import replace

import numpy as np

from core.model.pitch import MIDDLE_C
from core.model.reach import EASY_REACH, OCTAVE, WIDEST_CHORD, extremes, is_beyond_one_hand
from core.model.score import Bools, Hand, NoteFlag, Notes, Score, Tempo
from core.readers.hands.handover import hand_over

_BASS_MELODY = 53  # a lone line that lies mostly below this F is the left hand's
_WIDEST_MELODY = 48  # semitones from its lowest note to its highest
_WIDEST_MELODIC_LEAP = 19
_RARE = 0.03  # the share of onsets that may be out of reach in music for one hand
_OUTER_STAFF_ODDS = 3.0  # log odds that the top staff is the right hand's, the bottom the left's
_GRACE_SECONDS = 0.05


def with_hands(score: Score) -> Score:
    """The score with `notes.hand` filled in for its played parts."""
    played = np.isin(score.notes.part, score.played_parts)
    hand = np.full(len(played), Hand.NONE.value)
    if played.any():
        notes = score.notes if played.all() else score.notes.take(played)
        left = hand_over(notes, left_by_staff(score, notes), score.tempo, score.pedal)
        hand[played] = np.where(left, Hand.LEFT.value, Hand.RIGHT.value)
    return replace(score, notes=replace(score.notes, hand=hand))


def left_by_staff(score: Score, notes: Notes) -> Bools:
    """Whether each of the played notes is the left hand's, before any is passed on."""
    staves = sorted(staff for part in score.played_parts for staff in score.parts[part].staves)
    if len(staves) != 2:
        staves = np.flatnonzero(np.bincount(notes.staff)).tolist()
    if len(staves) == 2:
        lower = notes.staff == staves[1]
        if np.ptp(notes.part) == 0:
            return np.asarray(lower)
        if not (_has_both_hands(notes.take(lower)) or _has_both_hands(notes.take(~lower))):
            return np.asarray(~lower if _is_upside_down(notes, lower) else lower)
    if len(staves) == 1 and not _needs_two_hands(notes):
        return np.full(len(notes), np.mean(notes.pitch_midi < _BASS_MELODY) > 0.5)
    left = _separated(notes, staves, score.tempo)
    for part in score.played_parts:
        if len(own := score.parts[part].staves) == 2:
            # Where a grand staff plays alone, it says which hand is meant.
            is_alone = ~np.isin(notes.bar, notes.bar[notes.part != part])
            left[is_alone] = notes.staff[is_alone] == own[1]
    return left


def _has_both_hands(notes: Notes) -> bool:
    firm = ~notes.has(NoteFlag.GRACE | NoteFlag.ROLLED)
    return is_beyond_one_hand(notes.onset_quarter[firm], notes.pitch_midi[firm])


def _is_upside_down(notes: Notes, lower: Bools) -> bool:
    """Hands written as two parts can be listed in either order, unlike a grand staff's."""
    return bool(notes.pitch_midi[lower].mean() > notes.pitch_midi[~lower].mean() + OCTAVE)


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
    if not is_written and np.mean((high - low >= OCTAVE) & (low < MIDDLE_C)) > 0.5:
        return True  # a beginner's two hands in octaves
    reach = WIDEST_CHORD if is_written else EASY_REACH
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
