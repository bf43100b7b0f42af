"""The pitch of each line as a curve in time, sampled between one rest and the next."""

from dataclasses import dataclass
from functools import lru_cache
from math import nan

import numpy as np

from core.features.context import statistics as stats
from core.features.context.view import View
from core.features.families.declaration import PLAYERS, Family, Feature
from core.model.score import Floats, Ints

_STEPS = {"32nd": 0.125, "16th": 0.25, "8th": 0.5, "quarter": 1, "half": 2, "whole": 4, "breve": 8}
_REACHES = (2, 4, 8, 16, 32)
_MOST_QUARTERS = 100_000  # of all lines together; sampling more would take gigabytes


@dataclass(frozen=True, eq=False)
class _Motion:
    speed: list[float]
    acceleration: list[float]
    runs: Floats  # steps x reaches x (rising, falling)
    moving: Floats  # the same shape: the samples in those runs
    samples: Floats  # steps x 1 x 1


@lru_cache(maxsize=1)
def _motion(view: View) -> _Motion:
    lines, moves = view.lines, view.moves
    opens = np.ones(len(lines), dtype=bool)
    opens[moves.origin[moves.joined] + 1] = False
    phrase = np.cumsum(opens) - 1
    # A note that is held under the next one gives way to it.
    ends = np.where(np.roll(opens, -1), lines.end_quarter, np.roll(lines.onset_quarter, -1))
    elapsed = ends - lines.onset_quarter[opens][phrase]
    speed, acceleration, runs, moving, samples = [], [], [], [], []
    for step in _STEPS.values():
        reached = np.floor(elapsed / step + 0.5 + 1e-9).astype(np.int64)
        counts = reached - np.where(opens, 0, np.roll(reached, 1))
        pitch, owner = np.repeat(lines.pitch_midi, counts), np.repeat(phrase, counts)
        slope = np.diff(pitch)
        speed.append(stats.mean(np.abs(slope[owner[1:] == owner[:-1]])) / step)
        acceleration.append(stats.mean(np.abs(np.diff(slope)[owner[2:] == owner[:-2]])) / step**2)
        trend = _trends(pitch, owner)
        ways = np.stack([trend > 0, trend < 0], axis=1)
        moving.append(np.count_nonzero(ways, axis=2))
        runs.append(moving[-1] - np.count_nonzero(ways[..., 1:] & ways[..., :-1], axis=2))
        samples.append(np.count_nonzero(owner[1:] == owner[:-1]) or nan)
    return _Motion(
        speed, acceleration, np.array(runs), np.array(moving), np.array(samples)[:, None, None]
    )


def _trends(pitch: Ints, phrase: Ints) -> Floats:
    """Reaches x samples: how the centred mean changes to the next sample of the same phrase."""
    opens = stats.changes(phrase)
    lengths = stats.run_lengths(opens)
    first = np.repeat(np.flatnonzero(opens), lengths)
    here, reach = np.arange(len(pitch)), np.array(_REACHES)[:, None]
    low = np.maximum(here - reach, first)
    high = np.minimum(here + reach + 1, first + np.repeat(lengths, lengths))
    totals = np.append(0.0, np.cumsum(pitch))
    smooth = (totals.take(high) - totals.take(low)) / (high - low)
    return np.asarray((smooth[:, 1:] - smooth[:, :-1]) * ~opens[1:])


def _run_lengths(view: View) -> Floats:
    motion = _motion(view)
    return np.ravel(motion.moving / np.where(motion.runs, motion.runs, nan))


_RUN_BINS = stats.crossed(stats.crossed([*_STEPS], [str(r) for r in _REACHES]), ("up", "down"))

# fmt: off
MOTION = Family(
    "motion", "Each line's pitch, sampled at seven note values and never across a rest.", PLAYERS,
    (
        Feature("speed", "semitones a quarter", "The mean absolute first difference.",
                lambda v: _motion(v).speed, (*_STEPS,)),
        Feature("acceleration", "semitones a quarter²", "The mean absolute second difference.",
                lambda v: _motion(v).acceleration, (*_STEPS,)),
        Feature("run", "samples",
                "The mean length of rising and of falling runs, once the pitch is averaged over "
                "2 to 32 samples on each side.",
                _run_lengths, _RUN_BINS),
        Feature("moving", "share", "The samples in such runs.",
                lambda v: np.ravel(_motion(v).moving / _motion(v).samples), _RUN_BINS),
    ),
    lambda v: not v.score.is_live and 0 < v.lines.duration_quarter.sum() < _MOST_QUARTERS,
)
# fmt: on
