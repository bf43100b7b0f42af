"""A short signature of how a piece lies under the hands, and which signatures are alike.

A signature is made of histograms that do not depend on the key, the length or the way in which
the file was encoded. It holds their square roots, so that plain distance is Hellinger's.
"""

import numpy as np
from numpy.typing import NDArray

from core.features.context.statistics import changes, run_lengths, shares
from core.model.score import Floats, Hand, Ints, NoteFlag, Notes, Score, Tempo

Signatures = NDArray[np.float32]

_MOVE_EDGES = np.array([1, 2, 3, 5, 8, 12, 13])  # semitones
_SPAN_EDGES = np.array([1, 5, 8, 12, 13])
_PACE_OCTAVES = 7  # gaps between strokes, doubling from a sixteenth of a second
_REGISTER_EDGES = np.array([36, 48, 60, 72, 84])

SIGNATURE_LENGTH = 2 * (8 + 6 + 4 + _PACE_OCTAVES + 3 + 2) + 3 + 6 + 12


def signature(score: Score) -> Signatures:
    """SIGNATURE_LENGTH numbers from 0 to 1."""
    notes = score.played.take(~score.played.has(NoteFlag.GRACE))
    stroke = np.cumsum(changes(notes.onset_quarter)) - 1
    hands_striking = np.zeros(len(notes) and stroke[-1] + 1, dtype=np.int64)
    histograms = []
    for hand in (Hand.RIGHT, Hand.LEFT):
        histograms += _hand(notes.take(notes.hand == hand), hand, score.tempo)
        hands_striking[stroke[notes.hand == hand]] += 1 + hand
    histograms += [
        shares(hands_striking - 1, 3),
        shares(np.searchsorted(_REGISTER_EDGES, notes.pitch_midi, side="right"), 6),
        np.sort(shares(notes.pitch_midi % 12, 12)),  # flat for chromatic music, in any key
    ]
    return np.sqrt(np.nan_to_num(np.concatenate(histograms))).astype(np.float32)


def nearest(signatures: Signatures, row: int) -> Ints:
    """All the other rows, closest first."""
    order = np.argsort(((signatures - signatures[row]) ** 2).sum(axis=1), kind="stable")
    return np.asarray(order[order != row])


def _hand(notes: Notes, hand: Hand, tempo: Tempo) -> list[Floats]:
    is_first = changes(notes.onset_quarter)
    first, size = np.flatnonzero(is_first), run_lengths(is_first)
    low, high = notes.pitch_midi[first], notes.pitch_midi[first + size - 1]
    moves = np.diff(high if hand is Hand.RIGHT else low)
    gaps = np.log2(np.maximum(np.diff(tempo.seconds_at(notes.onset_quarter[first])), 1e-3))
    # A gap is shared between two bins, so that a slightly faster tempo makes a slight change.
    pace = np.clip(gaps + 4, 0, _PACE_OCTAVES - 1)
    slower, below = np.modf(pace)
    bins = np.concatenate([below, below + 1]).astype(np.int64)
    turns = np.sign(moves[moves != 0])
    return [
        shares(np.searchsorted(_MOVE_EDGES, np.abs(moves), side="right"), 8),
        shares(np.searchsorted(_SPAN_EDGES, high - low, side="right"), 6),
        shares(size - 1, 4),
        shares(bins, _PACE_OCTAVES, np.concatenate([1 - slower, slower])),
        shares(np.digitize(np.diff(gaps), [-0.3, 0.3]), 3),
        shares((turns[1:] != turns[:-1]).astype(np.int64), 2),
    ]
