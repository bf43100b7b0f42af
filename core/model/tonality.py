"""The key of a piece, from how long each pitch class sounds.

The method is Krumhansl and Schmuckler's: correlate the pitch classes with a profile of each of
the 24 keys. The profiles are Temperley's, counted in the Kostka-Payne corpus.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.model.pitch import class_name
from core.model.score import Bars, Bools, Floats, Ints, Notes, Score

_MAJOR = (0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400)
_MINOR = (0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330)

# In units of correlation. The notes can outvote a signature, since baroque scores often carry
# one flat too few and some files carry none.
_SIGNATURE_BONUS = 0.25
_FINAL_BASS_BONUS = 0.2
_OPENING_NOTES = 64
_OPENING_WEIGHT = 0.5
_CLEAR_KEY = 0.65  # tonal pieces fit their key better than this, and atonal ones seldom do


class Mode(StrEnum):
    MAJOR = "major"
    MINOR = "minor"


@dataclass(frozen=True)
class Key:
    fifths: int  # the key's own signature: sharps, or minus flats
    mode: Mode
    certainty: float  # correlation of the notes with the key's profile, from 0 to 1

    @property
    def is_clear(self) -> bool:
        return self.certainty >= _CLEAR_KEY

    @property
    def tonic_fifths(self) -> int:
        """The tonic's place on the line of fifths, where C is 0."""
        return self.fifths + (3 if self.mode is Mode.MINOR else 0)

    @property
    def tonic(self) -> int:
        """The tonic's pitch class, where C is 0."""
        return self.tonic_fifths * 7 % 12

    @property
    def name(self) -> str:
        return f"{class_name(self.tonic_fifths)} {self.mode}"


def outside_key(pitch_midi: Ints, key_fifths: Ints | int) -> Bools:
    """Whether each pitch class is missing from the major scale with so many sharps."""
    # Seven semitones are a fifth, so this is the pitch's place on the circle of fifths, counted
    # from the subdominant: the scale takes up the first seven places.
    return np.asarray((pitch_midi * 7 - key_fifths + 1) % 12 > 6)


def outside_signature(notes: Notes, bars: Bars) -> Bools:
    """Whether each note's pitch class is missing from the scale of its bar's signature."""
    is_exception = bars.key_exceptions[notes.bar] >> notes.pitch_midi % 12 & 1 == 1
    return np.asarray(outside_key(notes.pitch_midi, bars.key_fifths[notes.bar]) ^ is_exception)


def estimate_key(pitch_midi: Ints, duration: Floats) -> Key:
    """The key that fits the notes best. Without notes it is C major, with no certainty."""
    fit = _correlations(pitch_midi, duration)
    return _key(int(fit.argmax()), fit, near_fifths=0)


def score_key(score: Score) -> Key:
    """The home key, from all parts: the first signature, the notes under it, and the last bass."""
    notes, signatures = score.notes, score.bars.key_fifths
    if not len(notes):
        return Key(int(signatures[0]), Mode.MAJOR, 0.0)
    signature = int(signatures[notes.bar[0]])
    home = notes.take(signatures[notes.bar] == signature)
    fit = _correlations(home.pitch_midi, home.duration_quarter)
    last = home.onset_quarter + home.duration_quarter >= home.onset_quarter[-1] + 1e-6
    last[-1] = True
    bonus = np.zeros((2, 12))
    bonus[0, signature * 7 % 12] = bonus[1, (signature + 3) * 7 % 12] = _SIGNATURE_BONUS
    bonus[:, home.pitch_midi[last].min() % 12] += _FINAL_BASS_BONUS
    opening = home.take(slice(_OPENING_NOTES))
    evidence = fit + _OPENING_WEIGHT * _correlations(opening.pitch_midi, opening.duration_quarter)
    return _key(int((evidence + bonus.ravel()).argmax()), fit, near_fifths=signature)


def _correlations(pitch_midi: Ints, duration: Floats) -> Floats:
    """With the twelve major keys from C, then the twelve minor keys."""
    heard = np.bincount(pitch_midi % 12, weights=duration, minlength=12).astype(float)
    heard -= heard.mean()
    if not heard.any():
        return np.zeros(24)
    degree = (np.arange(12) - np.arange(12)[:, None]) % 12
    profiles = np.concatenate([np.array(_MAJOR)[degree], np.array(_MINOR)[degree]])
    profiles -= profiles.mean(axis=1, keepdims=True)
    return np.asarray(profiles @ heard / np.linalg.norm(profiles, axis=1) / np.linalg.norm(heard))


def _key(index: int, fit: Floats, near_fifths: int) -> Key:
    """Of a key's enharmonic names, the one whose signature is nearest to `near_fifths`."""
    minor, tonic = divmod(index, 12)
    fifths = (tonic * 7 - 3 * minor + 6) % 12 - 6
    if abs(fifths) >= 5 and abs(fifths - near_fifths) > 6:
        fifths -= 12 * int(np.sign(fifths))
    return Key(fifths, Mode.MINOR if minor else Mode.MAJOR, max(float(fit[index]), 0.0))
