"""What a hand cannot do, and what strains it, as costs beside the learnt ones.

The costs of the impossible are so far above all others that it is chosen only where nothing else
exists. Among them, a held key is let go before a move is botched, and that before a chord.
"""

from functools import cache
from itertools import combinations

import numpy as np

from core.model.reach import FINGERS
from core.model.score import Bools, Floats, Ints, NoteFlag
from core.technique.fingering.grips import Grips, previous
from core.technique.fingering.hand import (
    CHOICE_EXISTS,
    CHOICE_FINGERS,
    LITTLE,
    THUMB,
    relaxed_spans,
    widest_spans,
)
from core.technique.fingering.network import Singles

NO_SUCH_CHOICE = 1e6
DISOBEYED = 2e4
_BAD_CHORD = 2000.0
_BEYOND_REACH = 100.0  # a semitone: where nothing fits, the nearest miss is taken
_BAD_MOVE = 400.0
_BAD_INNER_MOVE = 6.0  # beside a held key, the free fingers may have to slide
_LET_GO = 80.0
_LET_GO_PEDALLED = 2.0
_CROSSING = 0.3  # editors print crossings far more often than steps, which inflates their odds
_QUICK_OVERSTRETCH = 4.0  # for each semitone by which the thumb must spring
_STRETCH = 0.25  # for each semitone beyond a relaxed span in a chord
_CHORD_BIAS = 0.15  # more for the same, since editors print the unusual chords
_OVERSTRETCH = 0.8  # for each semitone beyond the widest span
QUICK_SECONDS = 0.2  # from key to key: no time to lift the hand and put it down again
_LEISURE_SECONDS = 0.8  # time enough for any move
_FURTHEST = 24  # semitones: all wider moves are alike
_INNER, _OUTER = np.array(list(combinations(range(FINGERS), 2))).T
# By size and slot of one grip and of the next: the pairs of choices that give them other fingers.
_BY_SLOT = CHOICE_FINGERS.transpose(0, 2, 1)
_DIFFERS = _BY_SLOT[:, :, None, None, :, None] != _BY_SLOT[:, :, None, :]


def chord_spans(grips: Grips) -> tuple[Floats, Floats]:
    """By grip and choice: semitones beyond relaxed spans, and beyond the widest ones."""
    stretch, excess = np.zeros((2, len(grips), CHOICE_EXISTS.shape[1]))
    chords = np.flatnonzero(grips.size > 1)
    size, reach, key = grips.size[chords], grips.reach[chords], grips.key[chords]
    name = (np.diff(key, axis=1) @ 128 ** np.arange(FINGERS - 1) * 8 + size) * 128 + reach
    _, first, same = np.unique(name, return_index=True, return_inverse=True)
    size, key = size[first], key[first]
    hands, hand = np.unique(reach[first], return_inverse=True)
    apart = ((key[:, _OUTER] - key[:, _INNER]) * (size[:, None] > _OUTER))[:, None]
    fingers = CHOICE_FINGERS[size]
    pair = (hand[:, None, None] * FINGERS + fingers[..., _INNER]) * FINGERS + fingers[..., _OUTER]
    for total, spans in ((stretch, relaxed_spans), (excess, widest_spans)):
        limits = np.array([spans(each) for each in hands.tolist()]).take(pair)
        total[chords] = np.maximum(apart - limits, 0).sum(axis=2)[same]
    return stretch, excess


def chord_costs(grips: Grips, stretch: Floats, excess: Floats, is_strict: bool) -> Singles:
    """By grip and choice. Only strain counts unless `is_strict`."""
    costs = _STRETCH * stretch + _OVERSTRETCH * excess
    if is_strict:
        costs += _CHORD_BIAS * stretch
        is_blocked = ~grips.has(NoteFlag.ROLLED)
        costs += (_BAD_CHORD * (excess > 0) + _BEYOND_REACH * excess) * is_blocked[:, None]
    costs[~CHOICE_EXISTS[grips.size]] = np.inf
    costs -= costs.min(axis=1, keepdims=True)
    return np.minimum(costs, NO_SUCH_CHOICE).astype(np.float32)


def move_costs(grips: Grips, is_strict: bool) -> Singles:
    """By grip, earlier finger and later finger, for a line of single notes."""
    urgency = np.clip(1 - grips.gap_seconds / _LEISURE_SECONDS, 0, 1) * grips.is_line
    urgency *= np.where(grips.is_joined & ~previous(grips.is_pedalled[:, 0]), 1.0, 0.4)
    overstretch, is_impossible = _moves_of(grips)
    costs = (_OVERSTRETCH * urgency).astype(np.float32)[:, None, None] * overstretch
    if is_strict:
        quick = np.flatnonzero(_is_quick(grips))
        bad = np.where(_is_bare(grips)[quick], _BAD_MOVE, _BAD_INNER_MOVE)[:, None, None]
        costs[quick] += bad * is_impossible[quick] + _QUICK_OVERSTRETCH * overstretch[quick]
        is_joined = grips.is_line & ~grips.opens
        costs[is_joined & (grips.steps[:, 0] > 0), 1:, THUMB] += _CROSSING
        costs[is_joined & (grips.steps[:, 0] < 0), THUMB, 1:] += _CROSSING
    return np.asarray(costs)


def is_bad_move(grips: Grips, finger: Ints) -> Bools:
    """Whether the move to each grip is impossible. `finger` is on its innermost struck key."""
    _, is_impossible = _moves_of(grips)
    chosen = is_impossible[np.arange(len(grips)), previous(finger), finger]
    return np.asarray(chosen & _is_quick(grips) & _is_bare(grips))


def add_holding_costs(grips: Grips, moves: Singles) -> None:
    """Charge each pair of choices for the held keys whose fingers it would change."""
    for slot in np.flatnonzero(grips.is_held.any(axis=0)).tolist():
        at = np.flatnonzero(grips.is_held[:, slot])
        before = (grips.row[at - 1] == grips.row[at, slot, None]).argmax(axis=1)
        cost = np.where(grips.is_pedalled[at, slot], _LET_GO_PEDALLED, _LET_GO)
        moves[at] += (
            cost[:, None, None] * _DIFFERS[grips.size[at - 1], before, grips.size[at], slot]
        )


def disobeyed(grips: Grips, fixed: Ints) -> Ints:
    """By grip and choice, how many fixed fingers it departs from. These count from 1."""
    wanted = np.where(grips.is_struck, fixed[grips.row], 0)
    at = np.flatnonzero(wanted.any(axis=1))
    counts = np.zeros((len(grips), CHOICE_EXISTS.shape[1]), dtype=np.int64)
    given = wanted[at, None]
    counts[at] = ((given > 0) & (CHOICE_FINGERS[grips.size[at]] + 1 != given)).sum(axis=2)
    return counts


def _is_quick(grips: Grips) -> Bools:
    return grips.is_line & grips.is_joined & (grips.gap_seconds < QUICK_SECONDS)


def _is_bare(grips: Grips) -> Bools:
    return np.asarray((grips.size == 1) & previous(grips.size == 1))


def _moves_of(grips: Grips) -> tuple[Singles, Bools]:
    overstretch, is_impossible = _move_tables(int(grips.reach[0]), int(grips.reach[-1]))
    step = np.clip(grips.steps[:, 0], -_FURTHEST, _FURTHEST) + _FURTHEST
    return overstretch[grips.hand, step], is_impossible[grips.hand, step]


@cache
def _move_tables(*reaches: int) -> tuple[Singles, Bools]:
    """By hand, step, earlier finger and later finger: the strain, and what cannot be done quickly.

    A step beyond the hand's reach is a leap, for which the hand leaves the keys in any case.
    """
    step = np.arange(-_FURTHEST, _FURTHEST + 1)[:, None, None]
    earlier, later = np.indices((FINGERS, FINGERS))
    reach = np.array(reaches)[:, None, None, None]
    widest = np.array([widest_spans(each) for each in reaches])[:, None]
    is_crossed = step * (later - earlier) < 0
    has_thumb = (earlier == THUMB) != (later == THUMB)
    has_little = (earlier == LITTLE) | (later == LITTLE)
    span = np.where(is_crossed, np.where(has_thumb & ~has_little, reach * 0.4, 0), widest)
    excess = np.maximum(abs(step) - span, 0)
    is_leap = abs(step) > reach
    is_impossible = np.where(has_thumb, is_crossed & has_little & (abs(step) <= 4), excess > 0)
    strain = np.minimum(excess, 4)
    return strain.astype(np.float32), is_impossible & ~is_leap
