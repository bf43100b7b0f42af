"""Bars from a MIDI file's time signatures."""

import math
from dataclasses import dataclass

import numpy as np

from core.model.metre import Metre
from core.model.score import Bars, Floats, Ints
from core.support import limits

_SLACK = 1 / 64  # quarters by which a writer's rounding may misplace a time signature
_RINGING = 1 / 8  # quarters by which a last note may sound past its bar


@dataclass(frozen=True)
class MetreChange:
    onset_quarter: float
    beats: int
    beat_type: int

    @property
    def quarters(self) -> float:
        return Metre(self.beats, self.beat_type).bar_quarter


COMMON_TIME = MetreChange(0.0, 4, 4)


def bars_from_metres(metres: list[MetreChange], last_onset: float, last_end: float) -> Bars:
    """Bars up to the end of the music, with no key. Each time signature opens a bar."""
    end = max(last_end - _RINGING, last_onset + 1e-6)
    kept = [COMMON_TIME]
    for metre in sorted(metres, key=lambda metre: metre.onset_quarter):
        if metre.onset_quarter - kept[-1].onset_quarter <= _SLACK:
            kept[-1] = MetreChange(kept[-1].onset_quarter, metre.beats, metre.beat_type)
        elif metre.onset_quarter < end:
            kept.append(metre)
    stops = [metre.onset_quarter - _SLACK for metre in kept[1:]] + [end]
    counts = [
        math.ceil((stop - metre.onset_quarter) / metre.quarters)
        for metre, stop in zip(kept, stops, strict=True)
    ]
    limits.check_limit(sum(counts), limits.MAX_BARS, "bars")
    start = np.concatenate(
        [m.onset_quarter + m.quarters * np.arange(n) for m, n in zip(kept, counts, strict=True)]
    )
    length = np.diff(start, append=start[-1] + kept[-1].quarters)
    beats = np.repeat([metre.beats for metre in kept], counts)
    beat_type = np.repeat([metre.beat_type for metre in kept], counts)
    model, counted = _short_bars(length, 4 * beats / beat_type)
    zeros = np.zeros(len(start), dtype=np.int64)
    return Bars(
        label=np.cumsum(counted).astype(str),
        start_quarter=start,
        length_quarter=length,
        beats=beats[model],
        beat_type=beat_type[model],
        key_fifths=zeros,
        repeat_start=zeros.astype(bool),
        repeat_plays=zeros,
        ending_passes=zeros,
        written_id=np.arange(len(start)),
    )


def _short_bars(length: Floats, metre: Floats) -> tuple[Ints, Ints]:
    """For each bar, the bar whose time signature is printed, and whether it has its own number.

    MIDI has no short bars, so editors write a pickup, and each half of a bar that a repeat sign
    splits, under a time signature of its own.
    """
    model = np.arange(len(length))
    counted = np.ones(len(length), dtype=np.int64)
    if (
        len(length) > 1
        and length[0] < metre[1]
        and (length[0] < metre[0] or 2 * length[0] <= metre[1])
    ):
        model[0], counted[0] = 1, 0
    is_split = np.isclose(length[1:-1] + length[2:], metre[:-2], atol=_SLACK)
    if len(length) > 3:
        is_split[:-1] &= metre[3:] == metre[:-3]
        for before in np.flatnonzero(is_split[:-1]):
            model[before + 1 : before + 3] = model[before]
            counted[before + 2] = 0
    return model, counted
