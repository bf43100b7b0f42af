"""The shape of a hand: which fingers can take a chord, and how far they spread.

Everything here is a right hand. The left hand's keys are mirrored about D, which keeps the colour
of every key, so that for both hands a higher key lies further from the thumb. Fingers count from
0 for the thumb, and distances are in semitones.
"""

from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from core.model.player import Reach
from core.model.reach import FINGERS, WIDEST_CHORD
from core.model.score import Bools, Floats, Hand, Ints

THUMB, LITTLE = 0, FINGERS - 1
CHOICES = 10  # the most ways in which fingers can take some keys in order
_MIRROR = 124  # twice the D above middle C

# A column a pair of fingers: 1-2, 1-3, 1-4, 1-5, 2-3, 2-4, 2-5, 3-4, 3-5, 4-5. From an octave to
# a tenth these follow Balliauw et al.; the smallest and the largest hand continue the trend.
_WIDEST = np.array(
    [
        [5, 6, 7, 7, 3, 4, 5, 2, 4, 3],
        [8, 10, 11, 12, 5, 7, 9, 4, 7, 5],
        [9, 12, 13, 14, 5, 7, 10, 4, 7, 5],
        [10, 13, 14, 16, 6, 8, 11, 4, 7, 5],
        [12, 15, 17, 19, 7, 9, 13, 5, 8, 6],
    ]
)
_RELAXED = np.array([5, 7, 9, 10, 2, 4, 6, 2, 4, 2])  # for a hand that reaches a ninth or more
_RELAXED_REACH = 14


def _choices() -> tuple[Ints, Bools]:
    fingers = np.zeros((FINGERS + 1, CHOICES, FINGERS), dtype=np.int64)
    exists = np.zeros((FINGERS + 1, CHOICES), dtype=bool)
    for size in range(1, FINGERS + 1):
        for choice, chosen in enumerate(combinations(range(FINGERS), size)):
            fingers[size, choice, :size], exists[size, choice] = chosen, True
    return fingers, exists


# By number of keys and choice: the finger on each key, and whether there is such a choice.
CHOICE_FINGERS, CHOICE_EXISTS = _choices()


def mirrored(pitch_midi: Ints, hand: Ints) -> Ints:
    return np.where(hand == Hand.LEFT, _MIRROR - pitch_midi, pitch_midi)


def reaches(reach: Reach) -> tuple[int, int]:
    """The right hand's and the left's. A hand that is not described may strike a tenth."""
    return reach.right or WIDEST_CHORD, reach.left or WIDEST_CHORD


@cache
def widest_spans(reach: int) -> Floats:
    """The furthest that each two fingers can be apart, as a symmetric table."""
    spans = np.array([np.interp(reach, _WIDEST[:, 3], column) for column in _WIDEST.T])
    spans[3] = reach
    return _symmetric(np.minimum(np.floor(spans + 0.5), reach))


@cache
def relaxed_spans(reach: int) -> Floats:
    """The furthest that each two fingers lie apart without effort."""
    scaled = _RELAXED * min(reach / _RELAXED_REACH, 1.0)
    five_finger = np.array([2, 4, 6, 7, 2, 4, 6, 2, 4, 2])
    return np.asarray(np.minimum(_symmetric(np.maximum(scaled, five_finger)), widest_spans(reach)))


@lru_cache(maxsize=8192)
def can_take(keys: tuple[int, ...], reach: int) -> bool:
    """Whether some fingers can hold all these keys, which are in order."""
    spans = widest_spans(reach).tolist()
    return any(
        all(
            high - low <= spans[inner][outer]
            for (inner, low), (outer, high) in combinations(zip(fingers, keys, strict=True), 2)
        )
        for fingers in combinations(range(FINGERS), len(keys))
    )


def _symmetric(by_pair: Floats) -> Floats:
    table = np.zeros((FINGERS, FINGERS))
    table[np.triu_indices(FINGERS, 1)] = by_pair
    return table + table.T
