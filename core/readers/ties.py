"""Joining tied notes into the one note that is struck, however carelessly they were tied."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.model.score import Bars, Floats, Ints, NoteFlag, Notes, TiedNotes

# Bits that readers add to a note's flags, and that `join_ties` takes away again.
TIE_START = 1 << 16
TIE_STOP = 1 << 17

_TOUCHING_QUARTER = 0.03
# The notes of a spread chord are tied across a gap to the chord that gathers them.
_LONGEST_GAP_QUARTER = 4.0


class HiddenTie(NamedTuple):
    """An invisible note that is tied to the next."""

    bar: int
    offset_quarter: float
    duration_quarter: float
    pitch_midi: int
    part: int


def join_ties(
    notes: Notes, bars: Bars, hidden: Sequence[HiddenTie] = ()
) -> tuple[Notes, TiedNotes]:
    """Add each continuation to the note before it. A tie with nothing to continue is ignored."""
    if not (notes.flags & (TIE_START | TIE_STOP)).any():
        return notes, TiedNotes()
    notes = _with_missing_starts(_bridged(notes, bars, hidden) if hidden else notes)
    tied = np.flatnonzero(notes.flags & (TIE_START | TIE_STOP))
    is_grace = notes.has(NoteFlag.GRACE)
    tied = tied[np.lexsort((~is_grace[tied], notes.onset_quarter[tied]))]
    durations = notes.duration_quarter.copy()
    keep = np.ones(len(notes), dtype=bool)
    joined: dict[int, int] = {}  # from a row that is not kept to the one that is struck
    ending_starts = set(bars.start_quarter[bars.ending_passes > 1].tolist())
    columns = (notes.onset_quarter, durations, notes.pitch_midi, notes.voice, notes.flags)
    # By pitch: where each open tie's note ends, its voice, and the row and onset of its first note.
    waiting: dict[int, list[tuple[float, int, int, float]]] = {}
    rows = zip(tied.tolist(), *(column[tied].tolist() for column in columns), strict=True)
    parts = notes.part.tolist()
    for row, onset, duration, pitch, voice, flags in rows:
        first, struck = row, onset
        ties = waiting.setdefault(pitch, [])
        if flags & TIE_STOP:
            fits = [
                (abs(onset - tie[0]) > _TOUCHING_QUARTER, tie[1] != voice, -tie[0], tie)
                for tie in ties
                if onset - tie[0] <= _LONGEST_GAP_QUARTER
                and (tie[3] < onset or is_grace[tie[2]])
                and parts[tie[2]] == parts[row]
            ]
            if fits:
                ties.remove(tie := min(fits)[-1])
                if is_grace[tie[2]]:
                    keep[tie[2]] = False  # the key is struck once, and it is held for this length
                    joined[tie[2]] = row
                else:
                    first, struck = tie[2:]
                    keep[row], joined[row] = False, first
                    durations[first] = max(durations[first], onset + duration - struck)
            elif onset in ending_starts:
                keep[row] = False  # tied from the bar before the first ending
        if flags & TIE_START:
            ties[:] = [*ties[-7:], (onset + duration, voice, first, struck)]
    flags = notes.flags & ~(TIE_START | TIE_STOP)
    tied_notes = TiedNotes(notes.written_id[[*joined]], notes.written_id[[*joined.values()]])
    return replace(notes, duration_quarter=durations, flags=flags).take(keep), tied_notes


def _bridged(notes: Notes, bars: Bars, hidden: Sequence[HiddenTie]) -> Notes:
    """Hand each hidden note's tie to the printed note that it doubles or prolongs.

    Engravers draw a tie between two voices by hanging it on a hidden copy of the first note.
    """
    durations, flags = notes.duration_quarter.copy(), notes.flags.copy()
    chains: dict[tuple[int, int], tuple[float, float]] = {}  # the latest, by part and pitch
    for bar, offset, duration, pitch, part in sorted(hidden):
        start = bars.start_quarter[bar] + offset
        end = start + duration
        opened, reached = chains.get((part, pitch), (start, start))
        start = opened if abs(reached - start) < _TOUCHING_QUARTER else start
        chains[part, pitch] = start, end
        edges = [start - _LONGEST_GAP_QUARTER, end + _TOUCHING_QUARTER]
        rows = np.arange(*notes.onset_quarter.searchsorted(edges))
        rows = rows[(notes.pitch_midi[rows] == pitch) & (notes.part[rows] == part)]
        is_before = notes.onset_quarter[rows] < end - _TOUCHING_QUARTER
        before = rows[is_before & (durations[rows] > 0)]
        if len(before) and (flags[rows[~is_before]] & TIE_STOP).any():
            onset = notes.onset_quarter[row := before[-1]]
            reach = _TOUCHING_QUARTER if flags[row] & TIE_START else -_TOUCHING_QUARTER
            if onset + durations[row] + reach > start:
                durations[row] = max(durations[row], end - onset)
                flags[row] |= TIE_START
    return replace(notes, duration_quarter=durations, flags=flags)


def _with_missing_starts(notes: Notes) -> Notes:
    """Start a tie on each note that ends where a continuation of its pitch has none to continue."""

    def keys(quarter: Floats) -> Ints:
        return np.rint(quarter * 96).astype(np.int64) * 128 + notes.pitch_midi

    ends = keys(notes.onset_quarter + notes.duration_quarter)
    starts, stops = notes.flags & TIE_START != 0, notes.flags & TIE_STOP != 0
    onsets = keys(notes.onset_quarter)
    orphans = set(onsets[stops].tolist()).difference(ends[starts].tolist())
    if orphans:
        # A tie that starts and stops on one note, and reaches no other, only says to let it ring.
        rings = starts & stops & ~np.isin(ends, onsets)
        orphans.intersection_update(onsets[stops & ~rings].tolist())
    if not orphans:
        return notes
    is_start = np.isin(ends, list(orphans)) & (notes.duration_quarter > 0)
    return replace(notes, flags=notes.flags | is_start * TIE_START)
