"""The spelling and the names of pitches.

A spelling is a place on the line of fifths: F is -1, C is 0, G is 1 and F sharp is 6. A pitch is a
MIDI number, where middle C is 60. Functions typed with `Whole` take numbers or NumPy columns.
"""

from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Whole = TypeVar("Whole", int, "NDArray[np.int64]")

MIDDLE_C = 60
PIANO_KEYS = range(21, 109)
LETTER_SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
LETTER_FIFTHS = dict(zip("FCGDAEB", range(-1, 6), strict=True))


def spelled(letter: str, sharps: int, octave: int) -> tuple[int, int]:
    """The pitch and the spelling of a written note. Flats are negative sharps."""
    return 12 * (octave + 1) + LETTER_SEMITONES[letter] + sharps, LETTER_FIFTHS[letter] + 7 * sharps


def letter_and_alteration(spelling_fifths: int) -> tuple[str, int]:
    """A spelling as a letter and its sharps, or minus its flats."""
    alteration, letter = divmod(spelling_fifths + 1, 7)
    return "FCGDAEB"[letter], alteration


def staff_step(pitch_midi: Whole, spelling_fifths: Whole) -> Whole:
    """Lines and spaces above the C of octave 0, so that middle C is 28."""
    octave = (pitch_midi - (spelling_fifths + 1) // 7) // 12 - 1
    step: Whole = 7 * octave + spelling_fifths * 4 % 7
    return step


def spelling_in_key(pitch_midi: Whole, key_fifths: int = 0) -> Whole:
    """The usual spelling under a signature: in C major, from E flat to G sharp."""
    return (pitch_midi * 7 - key_fifths + 3) % 12 + key_fifths - 3


def class_name(spelling_fifths: int, sharp: str = "♯", flat: str = "♭") -> str:
    """Such as "F♯"."""
    letter, alteration = letter_and_alteration(spelling_fifths)
    return letter + sharp * alteration + flat * -alteration


def note_name(pitch_midi: int, spelling_fifths: int, sharp: str = "♯", flat: str = "♭") -> str:
    """Such as "F♯4", where middle C is C4."""
    octave = staff_step(pitch_midi, spelling_fifths) // 7
    return f"{class_name(spelling_fifths, sharp, flat)}{octave}"
