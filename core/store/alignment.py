"""Pairing the bars of a stored edition with those of a file, and judging whether it is an edit."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.model.bar_range import BarRange
from core.model.score import Ints
from core.store.fingerprint import BarBits, Edition, Fingerprint

_PAIRING = 0.05  # a rewritten bar between the same neighbours is still that bar
_CONTEXT = 0.1  # of two identical bars, the one with the same neighbours is meant
_MOST_PAIRS = 9_000_000  # of bars in one table, which bounds the memory taken
_CUT_BARS = 64
_TRANSPOSITIONS = sorted(range(-24, 25), key=abs)
_SAMPLED_BARS = 32  # of the tune, by which the transposition is found
_SHORTEST_TUNE = 6  # notes: fewer are found in some key by chance
_SAME_TUNE = 0.8
_Table = NDArray[np.float32]  # old bars x new bars


@dataclass(frozen=True, eq=False)
class Alignment:
    moved_to: Ints  # for each old bar its new position, or -1 where it is gone
    semitones: int = 0  # by which the tune now lies higher
    likeness: float = 1.0  # from 0 to 1: the share of the music that both editions have
    has_same_tune: bool = True

    def place(self, first: int, last: int) -> BarRange | None:
        """Where what is left of a range of old bars now stands."""
        left = self.moved_to[max(first, 0) : last + 1]
        left = left[left >= 0]
        return BarRange(int(left[0]), int(left[-1])) if len(left) else None


@lru_cache(maxsize=32)
def align(old: Fingerprint, new: Edition) -> Alignment:
    """Pair the bars of two editions, in order, so that they share the most notes."""
    if old == new.fingerprint:
        return Alignment(np.arange(len(old.bars)))
    semitones = _transposition(old, new)
    plain, tune = new.fingerprint.bars, new.bars(-semitones, only_tune=True)
    moved_to = _pair(old.bars, np.stack([plain, new.bars(-semitones), tune], axis=1))
    sounding = old.bars.any(axis=1)
    kept = np.flatnonzero((moved_to >= 0) & sounding)
    before, after = old.bars[kept], plain[moved_to[kept]]
    shared = (_count(before & after) / _count(before | after)).sum()
    likeness = 2 * shared / max(sounding.sum() + plain.any(axis=1).sum(), 1)
    # Bars that were added count for nothing either way, so long as most are not new.
    paired_tune = tune[moved_to[kept]]
    found = _count(before & paired_tune).sum() / max(_count(paired_tune).sum(), 1)
    is_most = 2 * len(kept) >= max(sounding.sum(), plain.any(axis=1).sum())
    return Alignment(moved_to, semitones, float(likeness), bool(is_most and found >= _SAME_TUNE))


def untouched_share(old: Fingerprint, new: Fingerprint) -> float:
    """Of the shorter edition's different bars, the share that the other has note for note."""
    if old.is_simplified != new.is_simplified:
        return 0.0
    fewer = min(len(old.distinct_bars), len(new.distinct_bars))
    return len(old.distinct_bars & new.distinct_bars) / max(fewer, 1)


def is_edit(old: Fingerprint, new: Edition) -> bool:
    """An edit keeps the tune, in any key, or leaves half of the bars alone.

    Sharing most notes is not enough: two pieces with one accompaniment do that.
    """
    if old.printed_file or new.fingerprint.printed_file:
        return old.printed_file == new.fingerprint.printed_file
    if old.is_simplified != new.fingerprint.is_simplified:
        return False
    alignment = align(old, new)
    is_half_untouched = untouched_share(old, new.fingerprint) >= 0.5
    return alignment.has_same_tune or (is_half_untouched and alignment.likeness >= 0.3)


def _transposition(old: Fingerprint, new: Edition) -> int:
    """The interval at which the new tune's bars are best found among the old bars."""
    bar, _ = new.bits(0, only_tune=True)
    if len(bar) < _SHORTEST_TUNE:
        return 0
    sampled = np.isin(bar, np.unique(bar)[:: len(np.unique(bar)) // _SAMPLED_BARS + 1])
    starts = np.flatnonzero(np.diff(bar[sampled], prepend=-1))
    table = np.unpackbits(old.bars, axis=1)

    def notes_found(semitones: int) -> int:
        _, bit = new.bits(-semitones, only_tune=True)
        by_bar = np.add.reduceat(table[:, bit[sampled]], starts, axis=1, dtype=np.int64)
        return int(by_bar.max(axis=0).sum())

    return max(_TRANSPOSITIONS, key=notes_found)


def _count(bits: BarBits) -> Ints:
    return np.asarray(np.bitwise_count(bits).sum(axis=1))


def _pair(old: BarBits, new: BarBits) -> Ints:
    """`new` has three rows a bar: as it is, in the old key, and its tune alone in the old key."""
    if len(old) * len(new) > _MOST_PAIRS:
        row, column = _cut(old, new)
        rest = _pair(old[row:], new[column:])
        return np.append(_pair(old[:row], new[:column]), np.where(rest < 0, -1, rest + column))
    alike = _alikeness(old, new)
    gain = alike + np.float32(_PAIRING)
    gain[1:, 1:] += _CONTEXT * alike[:-1, :-1]
    gain[:-1, :-1] += _CONTEXT * alike[1:, 1:]
    return best_pairing(gain)


def _cut(old: BarBits, new: BarBits) -> tuple[int, int]:
    """Where to part two very long editions: where the old one's middle bars are found again."""
    row, guess = len(old) // 2, len(new) // 2
    alike = _alikeness(old[row : row + _CUT_BARS], new)
    run = sum(np.roll(bar, -offset) for offset, bar in enumerate(alike))
    column = int(np.argmax(run - 1e-5 * abs(np.arange(len(new)) - guess)))
    surest = int(np.argmax(alike.diagonal(column)))  # the run's first bar may be one that was cut
    return row + surest, column + surest


def _alikeness(old: BarBits, new: BarBits) -> _Table:
    """Half for the notes that two bars share, and half for how much of the tune the old one has."""
    before = np.unpackbits(old, axis=1).astype(np.float32)
    plain, transposed, tune = np.unpackbits(new, axis=2).astype(np.float32).swapaxes(0, 1)
    notes = np.maximum(_jaccard(before, plain), _jaccard(before, transposed))
    length = tune.sum(axis=1)
    found = np.divide(before @ tune.T, length, out=notes.copy(), where=length > 0)
    return np.asarray((notes + found) / 2)


def _jaccard(before: _Table, after: _Table) -> _Table:
    """Two silent bars are alike."""
    shared = before @ after.T
    either = before.sum(axis=1)[:, None] + after.sum(axis=1) - shared
    return np.asarray(np.divide(shared, either, out=np.ones_like(shared), where=either > 0))


def best_pairing(gain: _Table) -> Ints:
    """Needleman and Wunsch's alignment, with free gaps: the column of each row, or -1."""
    rows, columns = gain.shape
    best = np.zeros((rows + 1, columns + 1), dtype=gain.dtype)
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
