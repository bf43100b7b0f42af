"""What one hand can take at once."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from core.model.score import Ints

FINGERS = 5
WIDEST_CHORD = 16  # semitones: a major tenth, which only large hands strike

_Time = TypeVar("_Time", np.int64, np.float64)


def extremes(onset: NDArray[_Time], pitch: Ints) -> tuple[NDArray[_Time], Ints, Ints]:
    """Each distinct onset, with its lowest and highest pitch. Onsets must be sorted."""
    first = np.flatnonzero(np.diff(onset, prepend=-np.inf))
    return onset[first], np.minimum.reduceat(pitch, first), np.maximum.reduceat(pitch, first)
