"""How much of each demand a stroke bears, whatever the tempo. Sizes are in semitones."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.difficulty.playing import Playing
from core.model.reach import OCTAVE
from core.model.score import Bools, Floats, Hand, Ints, NoteFlag
from core.technique.keyboard import FIFTH

Loads = NDArray[Any]

_TIRING_STROKES = 32
_BELOW_BASS_STAFF, _ABOVE_TREBLE_STAFF = 40, 81
_RIGHT_LOWEST, _LEFT_HIGHEST = 57, 67  # the A below middle C and the G above it
_FAMILIAR = ("five-finger", "alberti", "broken-chord", "tremolo")
_MAJOR, _HARMONIC_MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 11)
_SCALES = (1 << np.add.outer(np.arange(12), [_MAJOR, _HARMONIC_MINOR]) % 12).sum(axis=2).ravel()
# For every set of pitch classes, how many lie outside the scale that fits it best.
_FOREIGN = np.bitwise_count(np.arange(1 << 12) & ~_SCALES[:, None]).min(axis=0)


def every_stroke(s: Playing) -> Loads:
    return np.ones(len(s))


def unfamiliar(s: Playing) -> Loads:
    """New keys, outside the figures that every pupil's hand knows."""
    return s.moves & ~s.is_in(*_FAMILIAR)


def other_keys(s: Playing) -> Loads:
    return s.moves


def runs(s: Playing) -> Loads:
    return (s.leap <= 2) & (_bend(s) > 0)


def repetitions(s: Playing) -> Loads:
    return ~s.moves & ~s.moves[s.previous] & (s.gap_quarter > 0)


def sustained(s: Playing) -> Loads:
    """1 where the hand has long been going at least this fast, and less after easier going."""
    earlier = np.maximum(np.arange(len(s)) - _TIRING_STROKES, np.searchsorted(s.hand, s.hand))
    taken = s.onset_quarter - s.onset_quarter[earlier]
    count = np.arange(len(s)) - earlier
    return np.minimum(count * s.gap_quarter / np.maximum(taken, 1e-3), 1) * count / _TIRING_STROKES


def ornaments(s: Playing) -> Loads:
    """Roughly how many notes the grace notes, ornament signs and trills add."""
    return np.asarray(
        _beyond(s.graces, 0, 24) + 2 * s.has(NoteFlag.ORNAMENT) + 4 * s.has(NoteFlag.TRILL)
    )


def shifts(s: Playing) -> Loads:
    """Changes of position that the hand has not already made on the same keys."""
    return s.changes_position & s.is_new


def roaming(s: Playing) -> Loads:
    """Changes of position within a line of single notes."""
    return s.changes_position & _is_line(s)


def awkward_moves(s: Playing) -> Loads:
    return np.where(s.size == 1, s.awkwardness, 0)


def thumb_on_black(s: Playing) -> Loads:
    return np.asarray((s.finger == 1) & (s.black > 0))


def loops(s: Playing) -> Loads:
    """Three or four keys go round and round, as in a cadenza. Semitones cramp the fingers."""
    again = s.shape[s.recent[3:5]] == s.shape
    comes_round = again[:, s.recent[:6]].all(axis=1).any(axis=0) & (s.compass(4) <= FIFTH)
    is_shake = (s.shape == s.shape[s.recent[2]])[s.recent[:2]].all(axis=0)
    is_loop = comes_round & ~is_shake & (s.size == 1) & s.moves & ~s.is_in("alberti")
    return np.asarray(is_loop * (1 + chromatic_lines(s)))


def turns(s: Playing) -> Loads:
    return _is_line(s) & (_bend(s) < 0)


def arpeggios(s: Playing) -> Loads:
    return _is_line(s) & (s.compass(4) > OCTAVE) & (_bend(s) > 0) & (s.leap > 2)


def chromatic_lines(s: Playing) -> Loads:
    """How many of the hand's recent pitch classes lie outside the scale that fits them best."""
    return np.asarray(_FOREIGN[s.recent_classes])


def unpatterned(s: Playing) -> Loads:
    """Single notes on keys that were not just played, outside scales and familiar figures."""
    is_fresh = (s.shape[s.recent[1:]] != s.shape).all(axis=0)
    return np.asarray(_is_line(s) & is_fresh & ~s.is_in("scale", *_FAMILIAR))


def leaps(s: Playing) -> Loads:
    """A move counts once the two strokes no longer lie under one hand. Broken octaves do."""
    size = _beyond(np.minimum(s.leap + FIFTH, s.compass(2)), OCTAVE - 1, 36)
    return np.where(s.is_in("broken-octaves") | (s.compass(2) == OCTAVE), 0, size)


def far_leaps(s: Playing) -> Loads:
    return _beyond(s.leap, OCTAVE, 36)


def spans(s: Playing) -> Loads:
    return _beyond(s.span, FIFTH, 12)


def wide_spans(s: Playing) -> Loads:
    return _beyond(s.span, OCTAVE, 8)


def broken_spans(s: Playing) -> Loads:
    """Figures wider than an octave, and broken octaves, which keep the hand open."""
    return _beyond(s.compass(3), 9, 6) * ((s.compass(3) > OCTAVE) | s.is_in("broken-octaves"))


def new_chords(s: Playing) -> Loads:
    return (s.size - 1) * s.is_new


def chords(s: Playing) -> Loads:
    return s.size - 1


def double_notes(s: Playing) -> Loads:
    return np.asarray((s.size == 2) & (s.size[s.previous] == 2) & (s.span < OCTAVE) & s.moves)


def octaves(s: Playing) -> Loads:
    return (s.span >= OCTAVE) & (s.span[s.previous] >= OCTAVE) & s.moves


def thickness_changes(s: Playing) -> Loads:
    return np.asarray((s.size > 1) != (s.size[s.previous] > 1))


def both_busy(s: Playing) -> Loads:
    """The other hand keeps pace, and does not simply double this one."""
    is_doubled = s.classes == s.classes[s.other]
    keeps_pace = s.is_accompanied & (s.gap_quarter[s.other] < 1.4 * s.gap_quarter)
    both_move = s.moves & s.moves[s.other]
    return np.asarray(keeps_pace & both_move & ~(is_doubled & is_doubled[s.previous]))


def far_apart(s: Playing) -> Loads:
    """The middles of the hands are more than two octaves apart."""
    middle = (s.low + s.high) // 2
    return s.is_accompanied * _beyond(np.abs(middle - middle[s.other]), 2 * OCTAVE, 48)


def crossings(s: Playing) -> Loads:
    is_right = s.hand == Hand.RIGHT
    return s.is_accompanied & np.where(is_right, s.low < s.high[s.other], s.high > s.low[s.other])


def shared_keys(s: Playing) -> Loads:
    """The hand comes among the keys that the other hand has just been playing."""
    lately = s.recent[:8]
    top, bottom = s.high[lately].max(axis=0)[s.other], s.low[lately].min(axis=0)[s.other]
    is_among = np.where(s.hand == Hand.RIGHT, s.low <= top, s.high >= bottom)
    return np.asarray(is_among & (s.hand[s.other] != s.hand))


def across_the_body(s: Playing) -> Loads:
    """The right hand down in the bass, or the left up in the treble."""
    is_right = s.hand == Hand.RIGHT
    return _beyond(np.where(is_right, _RIGHT_LOWEST - s.low, s.high - _LEFT_HIGHEST), 0, 8)


def voices(s: Playing) -> Loads:
    return s.is_in("voices")


def uneven_values(s: Playing) -> Loads:
    """Dotted figures and changes to or from triplets: no doubling or halving of the last value."""
    return ~_is_whole(_doublings(s.gap_quarter, s.gap_quarter[s.previous]))


def cross_rhythms(s: Playing) -> Loads:
    """Both hands go steadily, and neither's notes divide the other's."""
    own, other = s.gap_quarter, s.gap_quarter[s.other]
    is_steady = np.abs(_doublings(own, own[s.previous])) < 0.1
    ratio = 2 ** np.abs(_doublings(own, other))
    return s.is_accompanied & is_steady & is_steady[s.other] & (ratio < 3) & ~_is_whole(ratio)


def syncopations(s: Playing) -> Loads:
    """In simple time, a plain note value that starts off its own grid."""
    length = np.roll(s.gap_quarter, -1)
    is_plain = (length > 0) & _is_whole(_doublings(length, np.ones(len(s))))
    return np.asarray(
        is_plain & (s.beats % 3 != 0) & ~_is_whole(s.in_bar_quarter / np.maximum(length, 1e-3))
    )


def odd_metres(s: Playing) -> Loads:
    return s.metre_changes | s.is_in_odd_metre


def chromatic(s: Playing) -> Loads:
    """As `chromatic_lines`, for both hands together."""
    return np.asarray(_FOREIGN[s.recent_classes | s.recent_classes[s.other]])


def clashes(s: Playing) -> Loads:
    """Semitones and their like, within the stroke or against the other hand."""
    classes = s.classes | s.classes[s.other] * s.is_accompanied
    return np.asarray(classes & (classes << 1 | classes >> 11) != 0)


def black_keys(s: Playing) -> Loads:
    return s.black / s.size


def new_music(s: Playing) -> Loads:
    return s.is_new


def outer_registers(s: Playing) -> Loads:
    """Keys beyond the staves, which are read from ledger lines or under an octave sign."""
    return _beyond(np.maximum(s.high - _ABOVE_TREBLE_STAFF, _BELOW_BASS_STAFF - s.low), 0, 4)


def _beyond(values: Ints, limit: int, ceiling: int) -> Floats:
    """The excess over `limit`. It always grows, but never past `ceiling`."""
    excess = np.maximum(values - limit, 0)
    return np.asarray(excess / (1 + excess / ceiling))


def _is_line(s: Playing) -> Bools:
    """A single note within an octave of the last stroke: work for the fingers, not the arm."""
    return np.asarray((s.size == 1) & (s.leap <= OCTAVE))


def _bend(s: Playing) -> Ints:
    """Positive where the line goes on in its direction, and negative where it turns."""
    return s.step * s.step[s.previous]


def _doublings(length: Floats, other: Floats) -> Floats:
    known = (length > 0) & (other > 0)
    return np.asarray(np.log2(np.divide(length, other, out=np.ones(len(length)), where=known)))


def _is_whole(values: Floats) -> Bools:
    return np.asarray(np.abs(values - np.rint(values)) < 0.1)
