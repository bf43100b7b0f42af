"""Rhythm as it is heard, in seconds."""

from math import nan

import numpy as np

from core.features.context import statistics as stats
from core.features.context.view import View
from core.features.families.declaration import WHOLE, WHOLE_AND_PLAYERS, Family, Feature
from core.model.score import Floats

_SLOWEST, _FASTEST = 40, 200  # pulses a minute
_MOST_PARTNERS = 48  # attacks within the slowest pulse; only a glissando has more
_STACCATO_SECONDS = 0.1

PULSE_BINS = tuple(f"from_{rate}" for rate in range(_SLOWEST, _FASTEST, 20))
PULSE = (
    "strong_peaks", "moderate_peaks", "relatively_strong_peaks", "first_rate", "second_rate",
    "first_strength", "second_strength", "strength_ratio", "combined_strength", "rate_ratio",
    "sd", "peak_width", "polyrhythms",
)  # fmt: skip


def pulse(view: View, attacks_seconds: Floats) -> Floats:
    """The autocorrelation of the attacks by pulses a minute, as shares.

    An attack weighs as many as its notes, and by their velocities where the file has them.
    """
    velocity = view.notes.velocity_midi
    weights = np.bincount(np.cumsum(view.is_attack) - 1, velocity if velocity.all() else None)
    totals = np.zeros(_FASTEST + 2)
    for lag in range(1, min(len(weights), _MOST_PARTNERS)):
        rates = 60 / np.maximum(attacks_seconds[lag:] - attacks_seconds[:-lag], 60 / (_FASTEST + 1))
        if rates.max() < _SLOWEST - 1:
            break
        totals += np.bincount(
            (rates + 0.5).astype(np.int64), weights[lag:] * weights[:-lag], len(totals)
        )
    heard = totals[_SLOWEST:_FASTEST]
    return stats.shares(np.arange(len(heard)), len(heard), heard)


def pulse_shares(histogram: Floats) -> Floats:
    return np.asarray(histogram.reshape(len(PULSE_BINS), -1).sum(axis=1))


def pulse_summary(histogram: Floats) -> Floats:
    padded = np.concatenate([[0], histogram, [0]])
    places = np.flatnonzero((histogram > padded[:-2]) & (histogram >= padded[2:]))
    if not len(places):
        return np.full(len(PULSE), nan)
    places = places[np.argsort(-histogram[places], kind="stable")]
    heights, rates = histogram[places], places + _SLOWEST
    first, second = heights[0], heights[1] if len(places) > 1 else 0
    second_rate = rates[1] if len(places) > 1 else nan
    strong = heights > 0.3 * first
    multiple = np.maximum(rates[strong], rates[0]) / np.minimum(rates[strong], rates[0])
    return np.array(
        [
            *(np.count_nonzero(heights > floor) for floor in (0.1, 0.01, 0.3 * first)),
            *(rates[0], second_rate, first, second, second / first, first + second),
            max(second_rate / rates[0], rates[0] / second_rate),
            stats.spread(histogram)[1],
            np.count_nonzero(histogram > 0.3 * first) / np.count_nonzero(strong),
            stats.mean(np.abs(multiple - np.round(multiple)) > 0.05),
        ]
    )


def _pulse(view: View) -> Floats:
    histogram = pulse(view, view.onset_seconds[view.is_attack])
    return np.concatenate([pulse_summary(histogram), pulse_shares(histogram)])


def _line_gaps(view: View) -> tuple[float, float]:
    onsets, origin = view.onset_seconds[view.lines.row], view.moves.origin
    return stats.spread(onsets[origin + 1] - onsets[origin])


# fmt: off
TIMING = Family(
    "timing", "Rhythm in seconds, at the tempo that `tempo.source` tells of.", WHOLE_AND_PLAYERS,
    (
        Feature("duration", "seconds", "The lengths of the notes.",
                lambda v: stats.extent(v.duration_seconds), stats.EXTENT),
        Feature("brief", "share", "The notes shorter than a tenth of a second.",
                lambda v: stats.mean(v.duration_seconds < _STACCATO_SECONDS - 1e-9)),
        Feature("gap", "seconds", "The time from one attack to the next.",
                lambda v: stats.extent(np.diff(v.onset_seconds[v.is_attack])), stats.EXTENT),
        Feature("line_gap", "seconds", "The same, within a line.", _line_gaps, stats.SPREAD),
        Feature("pulse", "pulse", "The beat histogram.", _pulse, (*PULSE, *PULSE_BINS), WHOLE),
    ),
)
# fmt: on
