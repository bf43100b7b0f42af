"""What a fingering asks of the hand: where it moves, crosses and stretches."""

from dataclasses import dataclass

import numpy as np

from core.model.reach import FINGERS
from core.model.score import Bools, Floats, Ints
from core.technique.fingering.grips import EMPTY, Grips, previous
from core.technique.fingering.hand import LITTLE, THUMB, relaxed_spans
from core.technique.keyboard import half_keys, is_black

# For each finger, how far out from it the middle finger may lie while the hand stays where it
# is, in halves of a white key. The thumb and the little finger extend the most.
_NEAREST = np.array([2.0, 1.0, -0.5, -3.0, -7.0])
_FURTHEST = np.array([10.0, 4.0, 0.5, -1.0, -2.5])
_AT_REST = np.array([4.0, 2.0, 0.0, -2.0, -4.0])
_REMEMBERED = 8  # grips
_LOOK_BACK = 6  # grips
_WIDEST_CROSSING = 9  # semitones: beyond this the hand leaps
_CROSSING = 1.0
_SEMITONE = 0.25
_MOST_STRETCH = 2.0
_BLACK_THUMB = 0.5
_TANGLE = 2.0


@dataclass(frozen=True, eq=False)
class HandMoves:
    """A row a grip."""

    changes_position: Bools
    is_needed: Bools
    awkwardness: Floats  # of the move to it


def find_hand_moves(grips: Grips, fingers: Ints) -> HandMoves:
    """`fingers` has a column a slot."""
    edge = np.take_along_axis(fingers, grips.edge_slots, axis=1)
    finger, last, step = edge[:, 0], previous(edge[:, 0]), grips.steps[:, 0]
    is_first = np.isinf(grips.gap_seconds)
    is_line = grips.is_line & ~grips.opens
    is_crossed = is_line & (step * (finger - last) < 0)
    has_thumb = (finger == THUMB) | (last == THUMB)
    is_crossing = is_crossed & has_thumb & (abs(step) <= _WIDEST_CROSSING) & (finger + last < 4)

    place = half_keys(grips.edges)
    moved, is_same_finger = place - previous(place), edge == previous(edge)
    is_carried = is_same_finger.all(axis=1) & (moved[:, 0] * moved[:, 1] > 1)
    is_repeat: Bools = abs(moved).max(axis=1) == 0
    # The second finger can reach over the thumb and come back while the hand stays.
    returns = np.roll(is_crossing & (finger == THUMB) & (step == -previous(step)), -1)
    is_aside = is_crossing & (finger == THUMB + 1) & returns & (abs(step) <= 2)
    is_forced = is_first | is_carried | (is_crossed & ~is_aside & ~previous(is_aside))
    # Nor does it travel when fingers take turns on one key.
    takes_turns = is_repeat & (previous(is_repeat) | (abs(finger - last) <= 1))
    changes = _leaves_position(grips, fingers, is_forced, is_aside) & ~is_first & ~takes_turns

    # Within a position, a reader expects the next finger on the next key, or the key it last had.
    is_expected = (abs(moved - 2 * (edge - previous(edge))) <= 1) | _is_as_before(grips, edge)
    is_refingered = is_repeat & ~is_same_finger.all(axis=1)
    is_news = changes | is_refingered | ~is_expected.all(axis=1)
    is_needed = is_crossing | grips.opens | (is_news & ~_is_obvious(grips, fingers))

    relaxed = np.array([relaxed_spans(int(grips.reach[at])) for at in (0, -1)])
    span = np.where(is_crossed, 2, relaxed[grips.hand, last, finger])
    stretch = np.minimum(_SEMITONE * np.maximum(abs(step) - span, 0), _MOST_STRETCH)
    is_slid = (finger == last) & (step != 0)
    awkwardness = grips.is_joined * (stretch + _TANGLE * (is_slid | (is_crossed & ~is_crossing)))
    awkwardness += is_crossing * (
        _CROSSING + _BLACK_THUMB * ((finger == THUMB) & (is_black(grips.edges[:, 0]) > 0))
    )
    is_within_reach = abs(step) <= grips.reach
    return HandMoves(changes, is_needed, awkwardness * (is_line & is_within_reach))


def chord_awkwardness(stretch: Floats) -> Floats:
    """From the semitones by which all pairs of fingers exceed their relaxed spans."""
    return np.minimum(_SEMITONE * stretch, _MOST_STRETCH)


def _leaves_position(grips: Grips, fingers: Ints, is_forced: Bools, is_aside: Bools) -> Bools:
    """The hand stays for as long as one place suits all the keys since it last moved.

    By the time that none does, it has often moved already, with a stretch a few notes earlier.
    The change is put there, at the widest shift after which one place suits all the keys.
    """
    place, is_filled = half_keys(grips.key).T, grips.row.T != EMPTY
    low = np.where(is_filled, place + _NEAREST[fingers.T], -np.inf).max(axis=0)
    high = np.where(is_filled, place + _FURTHEST[fingers.T], np.inf).min(axis=0)
    lows = np.where(is_aside, -np.inf, np.minimum(low, high)).tolist()
    highs = np.where(is_aside, np.inf, np.maximum(low, high)).tolist()
    centre = ((place + _AT_REST[fingers.T]) * is_filled).sum(axis=0) / grips.size
    shifts = (abs(centre - previous(centre)) * ~(is_aside | previous(is_aside))).tolist()
    leaves = is_forced.tolist()
    least = most = 0.0
    for grip, (inner, outer) in enumerate(zip(lows, highs, strict=True)):
        if leaves[grip]:
            least, most = inner, outer
        elif inner > most or outer < least:
            best, least, most = grip, inner, outer
            for earlier in range(grip - 1, grip - _LOOK_BACK, -1):
                inner, outer = max(inner, lows[earlier]), min(outer, highs[earlier])
                if leaves[earlier] or inner > outer:
                    break
                if shifts[earlier] > shifts[best]:
                    best, least, most = earlier, inner, outer
            leaves[best] = True
        else:
            least, most = inner if inner > least else least, outer if outer < most else most
    return np.array(leaves)


def _is_obvious(grips: Grips, fingers: Ints) -> Bools:
    """What no editor marks, though the hand moves.

    That is a chord with the fingers of the one before, a chord or a figure that was played just
    now, and the little finger on a lone bass note among chords.
    """
    used = (fingers * (grips.row != EMPTY)) @ FINGERS ** np.arange(FINGERS) * 8 + grips.size
    played, is_chord = (grips.keys_code << 16) + used, grips.struck > 1
    is_obvious = is_chord & (used == previous(used))
    is_obvious |= (fingers[:, 0] == LITTLE) & previous(is_chord) & np.roll(is_chord, -1)
    for back in range(1, min(_REMEMBERED + 1, len(grips))):
        is_same = np.append(np.zeros(back, dtype=bool), played[back:] == played[:-back])
        is_obvious |= is_same & (is_chord | (previous(is_same) & np.roll(is_same, -1)))
    return np.asarray(is_obvious)


def _is_as_before(grips: Grips, edge: Ints) -> Bools:
    """By grip and edge: whether the finger's last key was this one too."""
    finger, key = edge.ravel(), grips.edges.ravel()
    order = np.argsort(finger.astype(np.int8), kind="stable")
    is_same = np.empty(len(key), dtype=bool)
    is_same[order] = key[order] == previous(key[order])
    return is_same.reshape(-1, 2)
