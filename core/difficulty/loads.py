"""How much of each demand a stroke bears, whatever the tempo. Sizes are in semitones."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.model.pitch import MIDDLE_C
from core.model.score import Bools, Floats, Hand, Ints, NoteFlag
from core.technique.strokes import Strokes

Loads = NDArray[Any]

_FIFTH, _OCTAVE = 7, 12
_TIRING_STROKES = 32
_BELOW_BASS_STAFF, _ABOVE_TREBLE_STAFF = 40, 81
_MAJOR, _HARMONIC_MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 11)
_SCALES = (1 << np.add.outer(np.arange(12), [_MAJOR, _HARMONIC_MINOR]) % 12).sum(axis=2).ravel()
# For every set of pitch classes, how many lie outside the scale that fits it best.
_FOREIGN = np.bitwise_count(np.arange(1 << 12) & ~_SCALES[:, None]).min(axis=0)


def every(s: Strokes) -> Loads:
    return np.ones(len(s))


def changes(s: Strokes) -> Loads:
    return s.moves


def runs(s: Strokes) -> Loads:
    return (s.leap <= 2) & (_bend(s) > 0)


def repetitions(s: Strokes) -> Loads:
    return ~s.moves & ~s.moves[s.previous] & (s.gap_quarter > 0)


def sustained(s: Strokes) -> Loads:
    """1 where the hand has long been going at least this fast, and less after easier going."""
    earlier = np.maximum(np.arange(len(s)) - _TIRING_STROKES, np.searchsorted(s.hand, s.hand))
    taken = s.onset_quarter - s.onset_quarter[earlier]
    count = np.arange(len(s)) - earlier
    return np.minimum(count * s.gap_quarter / np.maximum(taken, 1e-3), 1) * count / _TIRING_STROKES


def ornaments(s: Strokes) -> Loads:
    """Roughly the notes that they add."""
    return np.asarray(
        _beyond(s.graces, 0, 24) + 2 * s.has(NoteFlag.ORNAMENT) + 4 * s.has(NoteFlag.TRILL)
    )


def shifts(s: Strokes) -> Loads:
    """The stroke lies outside a five-finger position that held the four before it."""
    return _is_line(s) & (s.compass(5) > np.maximum(s.compass(4)[s.previous], _FIFTH))


def turns(s: Strokes) -> Loads:
    return _is_line(s) & (_bend(s) < 0)


def arpeggios(s: Strokes) -> Loads:
    return _is_line(s) & (s.compass(4) > _OCTAVE) & (_bend(s) > 0) & (s.leap > 2)


def chromatic_lines(s: Strokes) -> Loads:
    return np.asarray(_FOREIGN[s.recent_classes])


def unpatterned(s: Strokes) -> Loads:
    return np.asarray(_is_line(s) & (s.shape[s.recent[1:]] != s.shape).all(axis=0))


def leaps(s: Strokes) -> Loads:
    """A move counts once the two strokes no longer lie under one hand."""
    return _beyond(np.minimum(s.leap + _FIFTH, s.compass(2)), _OCTAVE - 1, 36)


def far_leaps(s: Strokes) -> Loads:
    return _beyond(s.leap, _OCTAVE, 36)


def spans(s: Strokes) -> Loads:
    return _beyond(s.span, _FIFTH, 12)


def wide_spans(s: Strokes) -> Loads:
    return _beyond(s.span, _OCTAVE, 8)


def broken_spans(s: Strokes) -> Loads:
    return _beyond(s.compass(3), 9, 6)


def chord_changes(s: Strokes) -> Loads:
    return (s.size - 1) * s.moves


def chords(s: Strokes) -> Loads:
    return s.size - 1


def double_notes(s: Strokes) -> Loads:
    return np.asarray((s.size == 2) & (s.size[s.previous] == 2) & (s.span < _OCTAVE) & s.moves)


def octaves(s: Strokes) -> Loads:
    return (s.span >= _OCTAVE) & (s.span[s.previous] >= _OCTAVE) & s.moves


def thickness_changes(s: Strokes) -> Loads:
    return np.asarray((s.size > 1) != (s.size[s.previous] > 1))


def both_busy(s: Strokes) -> Loads:
    other_gap = s.gap_quarter[s.other]
    return s.is_accompanied & (other_gap < 1.4 * s.gap_quarter) & s.moves & s.moves[s.other]


def distance(s: Strokes) -> Ints:
    """Between the middles of the hands."""
    middle = (s.low + s.high) // 2
    return np.asarray(np.abs(middle - middle[s.other]))


def far_apart(s: Strokes) -> Loads:
    return s.is_accompanied * _beyond(distance(s), 2 * _OCTAVE, 48)


def crossings(s: Strokes) -> Loads:
    is_right = s.hand == Hand.RIGHT
    return s.is_accompanied & np.where(is_right, s.low < s.high[s.other], s.high > s.low[s.other])


def held_voices(s: Strokes) -> Loads:
    # Legato in a recording overlaps the next note a little, which is no second voice.
    well_after = s.onset_quarter + 0.3 * s.gap_quarter
    return (s.end_quarter[s.recent[1:5]] > well_after).any(axis=0) & (s.gap_quarter > 0)


def uneven_values(s: Strokes) -> Loads:
    """Dotted figures and changes to or from triplets: no doubling or halving of the last value."""
    return ~_is_whole(_doublings(s.gap_quarter, s.gap_quarter[s.previous]))


def cross_rhythms(s: Strokes) -> Loads:
    """Both hands go steadily, and neither's notes divide the other's."""
    own, other = s.gap_quarter, s.gap_quarter[s.other]
    is_steady = np.abs(_doublings(own, own[s.previous])) < 0.1
    ratio = 2 ** np.abs(_doublings(own, other))
    return s.is_accompanied & is_steady & is_steady[s.other] & (ratio < 3) & ~_is_whole(ratio)


def syncopations(s: Strokes) -> Loads:
    """In simple time, a plain note value that starts off its own grid."""
    length = np.roll(s.gap_quarter, -1)
    is_plain = (length > 0) & _is_whole(_doublings(length, np.ones(len(s))))
    return np.asarray(
        is_plain & (s.beats % 3 != 0) & ~_is_whole(s.in_bar_quarter / np.maximum(length, 1e-3))
    )


def odd_metres(s: Strokes) -> Loads:
    return np.asarray(s.metre_changes | ((s.beats > 4) & (s.beats % 3 != 0) & (s.beats % 4 != 0)))


def chromatic(s: Strokes) -> Loads:
    return np.asarray(_FOREIGN[s.recent_classes | s.recent_classes[s.other]])


def clashes(s: Strokes) -> Loads:
    """Semitones and their like, within the stroke or against the other hand."""
    classes = s.classes | s.classes[s.other] * s.is_accompanied
    return np.asarray(classes & (classes << 1 | classes >> 11) != 0)


def black_keys(s: Strokes) -> Loads:
    return s.black > 0


def new_music(s: Strokes) -> Loads:
    return s.is_new


def ledger_lines(s: Strokes) -> Loads:
    return _beyond(np.maximum(s.high - _ABOVE_TREBLE_STAFF, _BELOW_BASS_STAFF - s.low), 0, 4)


def away_from_home(s: Strokes) -> Loads:
    """The right hand below middle C, or the left above it."""
    return _beyond(np.where(s.hand == Hand.RIGHT, MIDDLE_C - s.low, s.high - MIDDLE_C - 2), 0, 8)


def _beyond(values: Ints, limit: int, ceiling: int) -> Floats:
    """The excess over `limit`. It always grows, but never past `ceiling`."""
    excess = np.maximum(values - limit, 0)
    return np.asarray(excess / (1 + excess / ceiling))


def _is_line(s: Strokes) -> Bools:
    """The fingers get there, and not the arm, which does so for chords and leaps."""
    return np.asarray((s.size == 1) & (s.leap <= _OCTAVE))


def _bend(s: Strokes) -> Ints:
    """Positive where the line goes on in its direction, and negative where it turns."""
    return s.step * s.step[s.previous]


def _doublings(length: Floats, other: Floats) -> Floats:
    known = (length > 0) & (other > 0)
    return np.asarray(np.log2(np.divide(length, other, out=np.ones(len(length)), where=known)))


def _is_whole(values: Floats) -> Bools:
    return np.asarray(np.abs(values - np.rint(values)) < 0.1)
