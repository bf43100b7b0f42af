"""The layout of the keyboard. Keys are MIDI numbers, and intervals are in semitones."""

import numpy as np

from core.model.score import Ints

FIFTH = 7  # as far as five fingers cover, with one on each white key

_IS_BLACK = np.array([0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0])
_HALF_KEYS = np.array([0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12])


def is_black(key: Ints) -> Ints:
    """1 for a black key and 0 for a white one."""
    return np.asarray(_IS_BLACK[key % 12])


def half_keys(key: Ints) -> Ints:
    """The place along the keyboard in halves of a white key, which is 14 to the octave."""
    return np.asarray(14 * (key // 12) + _HALF_KEYS[key % 12])
