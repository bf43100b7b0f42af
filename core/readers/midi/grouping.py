"""Bars for a MIDI file that declares one beat to a bar, as sequencers do for want of a metre."""

import numpy as np

from core.model.score import Floats, Notes
from core.readers.midi.bars import MetreChange

# A shorter stretch may be a pickup or a cadenza, whose bars of one beat are meant.
_FEWEST_BEATS = 6
_LEAST_SHARE = 0.5  # of the piece
_ON_THE_BEAT = 0.06  # of a beat
_CLEARLY_STRONGER = 1.25


def regrouped(metres: list[MetreChange], notes: Notes) -> list[MetreChange]:
    """The changes of metre, with one-beat bars put in three or four if they fill the piece."""
    metres = sorted(metres, key=lambda metre: metre.onset_quarter)
    ones = [metre.beats == 1 and metre.beat_type >= 4 for metre in metres]
    if not any(ones):
        return metres
    # A file may state the same signature again at every beat.
    stated, metres = (
        metres,
        [
            metre
            for at, metre in enumerate(metres)
            if not (at and ones[at] and ones[at - 1] and metre.quarters == metres[at - 1].quarters)
        ],
    )
    last_onset = float(notes.onset_quarter.max())
    stops = [*(metre.onset_quarter for metre in metres[1:]), np.inf]
    changes = []
    for metre, stop in zip(metres, stops, strict=True):
        start, beat = metre.onset_quarter, metre.quarters
        count = round((min(stop, last_onset + beat) - start) / beat)
        is_short = count < max(_FEWEST_BEATS, _LEAST_SHARE * last_onset / beat)
        if metre.beats > 1 or metre.beat_type < 4 or is_short:
            changes.append(metre)
            continue
        beats, pickup = _grouping(_accents(notes, start, beat, count))
        changes += [MetreChange(start + at * beat, beats, metre.beat_type) for at in {0, pickup}]
    return stated if changes == metres else changes


def _accents(notes: Notes, start: float, beat: float, count: int) -> Floats:
    """How strong each beat is: long, low and loud notes fall on downbeats."""
    place = (notes.onset_quarter - start) / beat
    nearest = np.rint(place).astype(np.int64)
    rows = (abs(place - nearest) < _ON_THE_BEAT) & (nearest >= 0) & (nearest < count)
    long = np.minimum(notes.duration_quarter / beat, 4.0)
    low = 2 ** ((np.median(notes.pitch_midi) - notes.pitch_midi) / 8)
    accents = np.zeros(count)
    np.maximum.at(accents, nearest[rows], (long * (1 + low) * notes.velocity_midi)[rows])
    return accents


def _grouping(accents: Floats) -> tuple[int, int]:
    """The beats in a bar, and in the pickup. Without clear evidence, four and none."""
    best, strongest = (4, 0), 0.0
    for beats, pickup in ((4, 0), (3, 0), (4, 1), (3, 1), (4, 2), (3, 2), (4, 3)):
        strength = float(accents[pickup::beats].mean())
        if strength > strongest * _CLEARLY_STRONGER:
            best, strongest = (beats, pickup), strength
    return best
