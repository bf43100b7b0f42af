"""What one hand can take at once."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from core.model.score import Ints

FINGERS = 5
OCTAVE = 12
EASY_REACH = 14  # semitones: a ninth
WIDEST_CHORD = 16  # semitones: a major tenth, which only large hands strike

_MOST_OUT_OF_REACH = 0.15  # the share of onsets

_Time = TypeVar("_Time", np.int64, np.float64)


def extremes(onset: NDArray[_Time], pitch: Ints) -> tuple[NDArray[_Time], Ints, Ints]:
    """Each distinct onset, with its lowest and highest pitch. Onsets must be sorted."""
    first = np.flatnonzero(np.diff(onset, prepend=-np.inf))
    return onset[first], np.minimum.reduceat(pitch, first), np.maximum.reduceat(pitch, first)


def is_beyond_one_hand(onset: NDArray[_Time], pitch: Ints) -> bool:
    """Whether so many chords are too wide that the notes cannot all be meant for one hand."""
    _, low, high = extremes(onset, pitch)
    return bool(np.count_nonzero(high - low > WIDEST_CHORD) > max(_MOST_OUT_OF_REACH * len(low), 2))
