"""Recognising music by its notes, whatever the file is called.

Libraries and files of marks hold fingerprints, so how one is computed is part of those formats.
"""

import hashlib
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.model.note_address import ticks_into_bar
from core.model.score import Bools, Ints, NoteFlag, Notes, Score
from core.readers.pdf.transcription import Transcription

BarBits = NDArray[np.uint8]  # a row a bar

_BITS = 512  # a bar's: each note sets one, so two bars are as alike as their bits
_BAR_BYTES = _BITS // 8
_MOST_BYTES = 100_000 * _BAR_BYTES
_SIMPLIFIED = "s"  # opens a digest, which is otherwise hexadecimal
_PRINTED = "p"  # opens the digest of pages, and is followed by the start of their file's
_FILE_DIGITS = 12
_CELL_POINTS = 24
_FAR_MORE_VARIED = 2  # times as many different bars


@dataclass(frozen=True)
class Fingerprint:
    """What is stored of an edition. Its notes cannot be read back from it."""

    digest: str  # equal exactly when the same pitches are struck at the same places
    packed: bytes = field(compare=False, repr=False)  # the bars' bits, compressed

    @property
    def is_simplified(self) -> bool:
        """An easier version that Hardbars wrote is never taken for its original."""
        return self.digest.startswith(_SIMPLIFIED)

    @property
    def printed_file(self) -> str:
        """Equal for all readings of one PDF or picture. Empty for other music."""
        return self.digest[1 : 1 + _FILE_DIGITS] if self.digest.startswith(_PRINTED) else ""

    @cached_property
    def bars(self) -> BarBits:
        """Raises ValueError or zlib.error where `packed` is not a fingerprint's."""
        data = zlib.decompressobj().decompress(self.packed, _MOST_BYTES)
        return np.frombuffer(data, dtype=np.uint8).reshape(-1, _BAR_BYTES)

    @cached_property
    def distinct_bars(self) -> frozenset[bytes]:
        return frozenset(map(bytes, self.bars[self.bars.any(axis=1)]))


@dataclass(frozen=True)
class Edition:
    """The notes that a file holds now, which can be compared with a fingerprint in any key."""

    packed: bytes = field(repr=False)

    @classmethod
    def of(cls, score: Score, is_simplified: bool = False) -> Self:
        """From the notes of all parts, so that the choice of part does not matter."""
        notes = score.notes.take(~score.notes.has(NoteFlag.GRACE))
        struck = (notes.bar << 32) + ticks_into_bar(score, notes) * 128 + notes.pitch_midi
        distinct = np.unique(struck)
        flagged = 2 * distinct + np.isin(distinct, struck[_tune(notes, struck)])
        return cls._packing(len(score.bars), is_simplified, flagged)

    @classmethod
    def of_pages(cls, file_digest: str, read: Transcription) -> Self:
        """A bar is known by the squares of its page that it covers, in place of its notes.

        So marks stay put when a correction, or a later release, reads the notes differently.
        """
        squares = [
            (bar.position << 32)
            + (zlib.crc32(f"{file_digest} {system.page} {x} {y}".encode()) >> 1)
            for system in read.systems
            for bar in system.bars
            for x in _cells(bar.box.left, bar.box.right)
            for y in _cells(bar.box.top, bar.box.bottom)[:2]
        ]
        flagged = 2 * np.unique(np.array(squares, dtype=np.int64)) + 1
        return cls._packing(
            max(len(read.bars), 1), -1 - int(file_digest[:_FILE_DIGITS], 16), flagged
        )

    @classmethod
    def _packing(cls, bar_count: int, kind: int, flagged: Ints) -> Self:
        """`kind` is 0, or 1 for a simplified score, or less than 0 to name a file of pages."""
        numbers = np.append([bar_count, kind], np.diff(flagged, prepend=0))
        return cls(zlib.compress(numbers.astype("<i8").tobytes(), 1))

    @cached_property
    def fingerprint(self) -> Fingerprint:
        struck = self._struck.astype("<i8").tobytes()
        digest = hashlib.sha256(struck + str(self.bar_count).encode()).hexdigest()
        kind = int(self._numbers[1])
        opening = f"{_PRINTED}{-1 - kind:0{_FILE_DIGITS}x}" if kind < 0 else _SIMPLIFIED * kind
        return Fingerprint(
            (opening + digest)[:32],
            zlib.compress(self.bars().tobytes()),
        )

    @property
    def bar_count(self) -> int:
        return int(self._numbers[0])

    def strikes(self, bar: int, tick: int, pitch_midi: int) -> bool:
        """Grace notes do not count. Pages are not known by their notes, so may strike any."""
        if self.fingerprint.printed_file:
            return True
        wanted = (bar << 32) + tick * 128 + pitch_midi
        place = int(self._struck.searchsorted(wanted))
        return place < len(self._struck) and self._struck[place] == wanted

    def bars(self, semitones: int = 0, only_tune: bool = False) -> BarBits:
        """As `Fingerprint.bars`, for the music transposed."""
        bar, bit = self.bits(semitones, only_tune)
        table = np.zeros((self.bar_count, _BITS), dtype=bool)
        table[bar, bit] = True
        return np.packbits(table, axis=1)

    def bits(self, semitones: int, only_tune: bool) -> tuple[Ints, Ints]:
        """For each note, its bar and the bit that it sets there."""
        struck = self._tune_notes if only_tune else self._struck
        return struck >> 32, _bit((struck & 0xFFFFFFFF) + semitones)

    @cached_property
    def _numbers(self) -> Ints:
        return np.frombuffer(zlib.decompress(self.packed), dtype="<i8")

    @cached_property
    def _struck(self) -> Ints:
        return np.cumsum(self._numbers[2:]) >> 1

    @cached_property
    def _tune_notes(self) -> Ints:
        return np.asarray(self._struck[np.cumsum(self._numbers[2:]) & 1 == 1])


def _cells(start: float, end: float) -> range:
    return range(int(start // _CELL_POINTS), int(end // _CELL_POINTS) + 1)


def _bit(place_and_pitch: Ints) -> Ints:
    mixed = place_and_pitch.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(((mixed >> np.uint64(32)) % np.uint64(_BITS)).astype(np.int64))


def _tune(notes: Notes, struck: Ints) -> Bools:
    """The top line of the top staff, unless that of the bottom staff is far more varied."""
    if not len(notes):
        return np.zeros(0, dtype=bool)
    upper, lower = (_top_line(notes, staff) for staff in (notes.staff.min(), notes.staff.max()))
    above, below = (
        len(np.unique(np.bincount(notes.bar[line], _bit(struck[line] & 0xFFFFFFFF) ** 3)))
        for line in (upper, lower)
    )
    return lower if below >= _FAR_MORE_VARIED * above else upper


def _top_line(notes: Notes, staff: int) -> Bools:
    """The highest note at each onset, unless a higher one is still held."""
    rows = np.flatnonzero(notes.staff == staff)
    rows = rows[np.diff(notes.onset_quarter[rows], append=np.inf) > 0]
    columns = (
        rows,
        notes.onset_quarter[rows],
        notes.duration_quarter[rows],
        notes.pitch_midi[rows],
    )
    line = np.zeros(len(notes), dtype=bool)
    held_until, held = 0.0, 0
    for row, onset, duration, pitch in zip(*(column.tolist() for column in columns), strict=True):
        if pitch >= held or onset > held_until - duration / 2:
            line[row], held_until, held = True, onset + duration, pitch
    return line
