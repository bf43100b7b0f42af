"""Spelled pitches and intervals. An interval is a pair: semitones, and places moved on the
line of fifths.
"""

import numpy as np

from core.model.score import Ints

QUALITIES = (
    "doubly_diminished", "diminished", "minor", "perfect", "major", "augmented", "doubly_augmented",
)  # fmt: skip
_LETTERS = ("dd", "d", "m", "P", "M", "A", "AA")
_QUALITY_EDGES = np.array([-12, -5, -1, 2, 6, 13])


def staff_steps(semitones: Ints, fifths: Ints) -> Ints:
    """Lines and spaces moved, with the sign: 0 for a unison, 2 for a third up."""
    return np.asarray(4 * fifths + 7 * ((semitones - 7 * fifths + 6) // 12))


def quality(upward_fifths: Ints) -> Ints:
    """An index into QUALITIES, for intervals measured from their lower note."""
    return np.searchsorted(_QUALITY_EDGES, upward_fifths, side="right")


def interval_name(steps: int, quality_index: int) -> str:
    """Such as "M2" or "m-3"."""
    return f"{_LETTERS[quality_index]}{'-' * (steps < 0)}{abs(steps) + 1}"
