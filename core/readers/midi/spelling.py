"""Key signatures and note names for MIDI, which has only numbers for its pitches."""

import numpy as np

from core.model.score import Bars, Floats, Ints
from core.model.tonality import estimate_key, outside_key

_NEIGHBOURS = 50  # notes on each side that set the local key
_MIDDLE_OF_KEY = 2.4  # fifths above the major tonic: mid-scale, leaning to the minor's sharps
_SIGNATURE_WEIGHT = 0.25
_LEADING_PULL = 2.0  # fifths by which a step of a semitone leans the note before it
_ENOUGH_TO_OVERRULE = 48  # notes


def bar_signatures(
    changes: list[tuple[float, int]], bars: Bars, pitch: Ints, duration: Floats
) -> Ints:
    """Each bar's signature from the file's changes (onset, fifths), or else from the notes."""
    if not any(fifths for _, fifths in changes):
        estimate = estimate_key(pitch, duration).fifths
        strays, strays_in_c = (outside_key(pitch, key).sum() for key in (estimate, 0))
        # Sequencers write C major whatever is played, so clear evidence overrules it.
        overruled = len(pitch) >= _ENOUGH_TO_OVERRULE and strays_in_c > 2.5 * strays
        estimated = overruled if changes else strays_in_c > strays
        return np.full(len(bars), estimate if estimated else 0)
    # Where tracks disagree, C major is one track's default, and gives way.
    in_order = sorted(changes, key=lambda change: (change[0], change[1] != 0))
    onsets, fifths = map(np.array, zip(*in_order, strict=True))
    latest = np.searchsorted(onsets, bars.start_quarter + bars.length_quarter / 2) - 1
    return np.asarray(fifths[np.maximum(latest, 0)])


def spell(onset: Floats, pitch: Ints, key_fifths: Ints) -> Ints:
    """Each note's place on the line of fifths. Notes are in order of time.

    A note takes the name nearest to those around it, starting from the signature. One that moves
    on by a semitone leans to a different letter: C sharp rises to D, and D flat falls to C.
    """
    home = key_fifths.astype(np.float64) + _MIDDLE_OF_KEY
    lean = _LEADING_PULL * _resolution(onset, pitch)
    window = np.hanning(2 * _NEIGHBOURS + 3)[1:-1]
    weight = _smooth(np.ones(len(pitch)), window)
    fifths = _nearest(pitch, home)
    for _ in range(3):
        local = _smooth(fifths - key_fifths, window) / weight + key_fifths
        centre = _SIGNATURE_WEIGHT * home + (1 - _SIGNATURE_WEIGHT) * local
        fifths = _nearest(pitch, centre + lean)
    return fifths


def _resolution(onset: Floats, pitch: Ints) -> Ints:
    """1 where the key above is struck within the next two onsets, -1 for the key below."""
    moment = np.cumsum(np.diff(onset, prepend=onset[0]) > 0)
    struck = np.zeros((moment[-1] + 3, 130), dtype=np.int8)
    struck[moment, pitch + 1] = 1
    soon, later = (struck[moment + n, pitch + 2] - struck[moment + n, pitch] for n in (1, 2))
    return np.asarray(np.where(soon != 0, soon, later), dtype=np.int64)


def _nearest(pitch: Ints, centre: Floats) -> Ints:
    fifths = pitch * 7 % 12
    return np.asarray(fifths + 12 * np.round((centre - fifths) / 12).astype(np.int64))


def _smooth(values: Floats | Ints, window: Floats) -> Floats:
    return np.convolve(values.astype(float), window)[_NEIGHBOURS:-_NEIGHBOURS]
