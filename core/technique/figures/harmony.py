"""Which chord or scale some notes make, and its name. A set of pitch classes is 12 bits."""

from collections.abc import Iterable

import numpy as np

from core.model.pitch import class_name
from core.model.score import Bools

# As places on the line of fifths above the root, so that a name agrees with the page's spelling.
_CHORDS = {
    "{} major": (0, 4, 1),
    "{} minor": (0, -3, 1),
    "diminished": (0, -3, -6),
    "dominant seventh": (0, 4, 1, -2),
    "diminished seventh": (0, -3, -6, -9),
}
_UNNAMED_CHORDS = ((0, -3, 1, -2), (0, -3, -6, -2), (0, 4, 8))
_SCALES = (
    ("{} major", (0, 2, 4, -1, 1, 3, 5)),
    ("{} harmonic minor", (0, 2, -3, -1, 1, -4, 5)),
    ("{} melodic minor", (0, 2, -3, -1, 1, 3, 5)),
)


def _in_a_chord() -> Bools:
    shapes = (*_CHORDS.values(), *_UNNAMED_CHORDS)
    chords = [
        sum(1 << (root + 7 * n) % 12 for n in shape) for shape in shapes for root in range(12)
    ]
    return np.asarray((np.arange(1 << 12) & ~np.array(chords)[:, None] == 0).any(axis=0))


IS_IN_A_CHORD = _in_a_chord()  # for every set of pitch classes: a triad or a seventh holds them


def chord_name(spellings: Iterable[int]) -> str:
    """Such as "A minor", if these are all the notes of that chord and no others; else empty."""
    notes = set(spellings)
    for name, shape in _CHORDS.items():
        root = min(notes) - min(shape)
        if notes == {root + place for place in shape}:
            return name.format(class_name(root))
    return ""


def scale_name(spellings: Iterable[int], tonics: Iterable[int]) -> str:
    """Such as "C major", if these are the seven notes of a scale on one of `tonics`."""
    notes = set(spellings)
    for tonic in tonics:
        for name, shape in _SCALES:
            if notes == {tonic + place for place in shape}:
                return name.format(class_name(tonic))
    return ""
