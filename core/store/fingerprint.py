"""Recognising a piece and its bars by their notes, whatever the file is called.

Stores hold fingerprints, so how one is computed is part of the stored format.
"""

import hashlib
import zlib
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.model.bar_range import BarRange
from core.model.score import Ints, NoteFlag, Score

_TICKS = 96  # a quarter note's
_BITS = 512  # a bar's: each note sets one, so two bars are as alike as their bits
_BAR_BYTES = _BITS // 8
_MOST_BYTES = 100_000 * _BAR_BYTES
_PAIRING = 0.05  # a rewritten bar between the same neighbours is still that bar
_CONTEXT = 0.1  # of two identical bars, the one with the same neighbours is meant
_MOST_PAIRS = 9_000_000  # of bars in one table, which bounds the memory taken
_CUT_BARS = 64

_Bits = NDArray[np.uint8]  # a row a bar


@dataclass(frozen=True)
class Fingerprint:
    digest: str  # equal exactly when the same pitches are struck at the same places
    packed: bytes = field(compare=False, repr=False)  # the bars' bits, compressed

    @classmethod
    def of(cls, score: Score) -> Self:
        """From the notes of all parts, so that the choice of part does not matter."""
        notes = score.notes.take(~score.notes.has(NoteFlag.GRACE))
        into_bar = notes.onset_quarter - score.bars.start_quarter[notes.bar]
        token = np.round(into_bar * _TICKS).astype(np.int64) * 128 + notes.pitch_midi
        struck = np.unique((notes.bar << 32) + token).astype("<i8")
        digest = hashlib.sha256(struck.tobytes() + str(len(score.bars)).encode()).hexdigest()
        mixed = token.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = np.zeros((len(score.bars), _BITS), dtype=bool)
        bits[notes.bar, (mixed >> np.uint64(32)) % np.uint64(_BITS)] = True
        return cls(digest[:32], zlib.compress(np.packbits(bits).tobytes()))

    @cached_property
    def bars(self) -> _Bits:
        """Raises ValueError or zlib.error where `packed` is not a fingerprint's."""
        data = zlib.decompressobj().decompress(self.packed, _MOST_BYTES)
        return np.frombuffer(data, dtype=np.uint8).reshape(-1, _BAR_BYTES)

    @cached_property
    def distinct_bars(self) -> frozenset[bytes]:
        return frozenset(map(bytes, self.bars[self.bars.any(axis=1)]))


@dataclass(frozen=True, eq=False)
class Alignment:
    moved_to: Ints  # for each old bar its new position, or -1 where it is gone
    likeness: float  # from 0 to 1: the share of the music that both editions have

    def place(self, first: int, last: int) -> BarRange | None:
        """Where what is left of a range of old bars now stands."""
        left = self.moved_to[max(first, 0) : last + 1]
        left = left[left >= 0]
        return BarRange(int(left[0]), int(left[-1])) if len(left) else None


@lru_cache(maxsize=32)
def align(old: Fingerprint, new: Fingerprint) -> Alignment:
    """Pair the bars of two editions, in order, so that they share the most notes."""
    if old == new:
        return Alignment(np.arange(len(old.bars)), 1.0)
    moved_to = _pair(old.bars, new.bars)
    sounding = old.bars.any(axis=1)
    kept = np.flatnonzero((moved_to >= 0) & sounding)
    before, after = old.bars[kept], new.bars[moved_to[kept]]
    shared, either = (np.bitwise_count(b).sum(axis=1) for b in (before & after, before | after))
    bars = sounding.sum() + new.bars.any(axis=1).sum()
    return Alignment(moved_to, float(2 * (shared / either).sum() / max(bars, 1)))


def untouched_share(old: Fingerprint, new: Fingerprint) -> float:
    """Of the shorter edition's different bars, the share that the other has note for note."""
    fewer = min(len(old.distinct_bars), len(new.distinct_bars))
    return len(old.distinct_bars & new.distinct_bars) / max(fewer, 1)


def is_edit(old: Fingerprint, new: Fingerprint) -> bool:
    """An edit changes few notes, or leaves most bars alone.

    Two exercises on one pattern share over half their notes, but hardly a whole bar.
    """
    return align(old, new).likeness >= (0.3 if untouched_share(old, new) >= 0.5 else 0.75)


def _pair(old: _Bits, new: _Bits) -> Ints:
    if len(old) * len(new) > _MOST_PAIRS:
        row, column = _cut(old, new)
        rest = _pair(old[row:], new[column:])
        return np.append(_pair(old[:row], new[:column]), np.where(rest < 0, -1, rest + column))
    alike = _alikeness(old, new)
    gain = alike + np.float32(_PAIRING)
    gain[1:, 1:] += _CONTEXT * alike[:-1, :-1]
    gain[:-1, :-1] += _CONTEXT * alike[1:, 1:]
    return _best_pairing(gain)


def _cut(old: _Bits, new: _Bits) -> tuple[int, int]:
    """Where to part two very long editions: where the old one's middle bars are found again."""
    row, guess = len(old) // 2, len(new) // 2
    alike = _alikeness(old[row : row + _CUT_BARS], new)
    run = sum(np.roll(bar, -offset) for offset, bar in enumerate(alike))
    return row, int(np.argmax(run - 1e-5 * abs(np.arange(len(new)) - guess)))


def _alikeness(old: _Bits, new: _Bits) -> NDArray[np.float32]:
    """Old bars x new bars: the Jaccard index of their notes. Two silent bars are alike."""
    before, after = (np.unpackbits(each, axis=1).astype(np.float32) for each in (old, new))
    shared = before @ after.T
    either = before.sum(axis=1)[:, None] + after.sum(axis=1) - shared
    return np.asarray(np.divide(shared, either, out=np.ones_like(shared), where=either > 0))


def _best_pairing(gain: NDArray[np.float32]) -> Ints:
    """Needleman and Wunsch's alignment, with free gaps."""
    rows, columns = gain.shape
    best = np.zeros((rows + 1, columns + 1), dtype=np.float32)
    for row in range(rows):
        paired_or_not = np.maximum(best[row, :-1] + gain[row], best[row, 1:])
        np.maximum.accumulate(paired_or_not, out=best[row + 1, 1:])
    moved_to = np.full(rows, -1)
    while rows and columns:
        if best[rows, columns] == best[rows - 1, columns]:
            rows -= 1
        elif best[rows, columns] == best[rows, columns - 1]:
            columns -= 1
        else:
            rows, columns = rows - 1, columns - 1
            moved_to[rows] = columns
    return moved_to
