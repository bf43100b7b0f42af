"""How a MIDI file keeps time: set down on the grid, played along with it, or played freely."""

from enum import Enum, auto

import numpy as np

from core.model.score import Floats, Ints

_TOO_FEW_TO_TELL = 12  # onsets
_CHORD_GAP_SECONDS = 0.035
_CHORD_SECONDS = 0.07


class Timing(Enum):
    WRITTEN = auto()
    PLAYED_TO_A_CLICK = auto()
    LIVE = auto()


def recognise_timing(on_tick: Ints, ticks_per_quarter: float) -> Timing:
    """From the ticks of all keys pressed, in order."""
    moments = on_tick[np.diff(on_tick, prepend=-1) > 0]
    if len(moments) < _TOO_FEW_TO_TELL:
        return Timing.WRITTEN
    # Gaps, not places: after a cadenza of odd length a written file can stay off the grid.
    chance = _are_note_values(np.arange(1, 4 * ticks_per_quarter), ticks_per_quarter).mean()
    written = _are_note_values(np.diff(moments), ticks_per_quarter).mean()
    if written >= chance + 0.2 * (1 - chance):
        return Timing.WRITTEN
    phase = 2 * np.pi * moments / ticks_per_quarter
    pull = max(np.cos(steps * phase).mean() for steps in (1, 2, 3, 4, 6))
    is_on_grid = pull > max(0.25, 2 / np.sqrt(len(moments)))
    return Timing.PLAYED_TO_A_CLICK if is_on_grid else Timing.LIVE


def _are_note_values(ticks: Ints | Floats, ticks_per_quarter: float) -> Floats:
    steps = ticks_per_quarter / np.array([[5], [7], [12], [16]])
    return np.asarray((np.abs(ticks - np.round(ticks / steps) * steps) < 0.75).any(axis=0))


def chord_leaders(seconds: Floats, pitch: Ints) -> Ints:
    """For notes in order of time, the row of the first note of the chord that each belongs to."""
    leaders = []
    leader, opened, previous = 0, -np.inf, -np.inf
    held: set[int] = set()
    for row, (time, key) in enumerate(zip(seconds.tolist(), pitch.tolist(), strict=True)):
        is_late = time - previous > _CHORD_GAP_SECONDS or time - opened > _CHORD_SECONDS
        if is_late or (key in held and time > previous):
            leader, opened, held = row, time, set()
        held.add(key)
        previous = time
        leaders.append(leader)
    return np.array(leaders)


def on_the_grid(onset: Floats) -> Floats:
    """Onsets that were played to a click, moved to the simplest division of each quarter."""
    from core.notation.grid import QUARTER, cell_at, divide

    ticks, moment = np.unique(np.round(onset * QUARTER).astype(np.int64), return_inverse=True)
    beat, within = np.divmod(ticks, QUARTER)
    snapped: list[int] = []
    for onsets in np.split(within, np.flatnonzero(np.diff(beat)) + 1):
        _, cells = divide(QUARTER, tuple(onsets.tolist()), False, tolerance=QUARTER // 24)
        snapped += [cell_at(cells, tick).snap(tick) for tick in onsets.tolist()]
    return np.asarray((beat + np.array(snapped) / QUARTER)[moment])
