"""The order in which to ease the phrases: most relief for least music lost, hard bars first.

Each rung of each hand is rated once, in all bars together. The path of choices that follows is
only a forecast, so the caller rates the real music to find where along it to stop.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.difficulty.analysis import Analysis, analyse
from core.difficulty.henle import EASIEST
from core.model.bar_range import BarRange
from core.model.score import Bools, Floats, Ints
from core.remedies.easier.arrangement import Arrangement
from core.remedies.easier.ladder import RUNGS
from core.remedies.easier.phrases import accompaniment_patterns, first_occurrences
from core.remedies.easier.request import Request
from core.support.cancellation import check_cancelled
from core.technique.strokes import HANDS

_CONTEXT_BARS = 2
_POWER = 3.5  # of a bar's level: how much more it is worth to ease a hard bar
_PAPER = 0.15  # the published measure's say, so that a change is easier by more than one model
_LEAST_RELIEF = 0.04  # levels, in some bar of the phrase: less is not worth a changed note
_LEAST_COST = 0.15  # for each bar, so that no change is free
# Levels gained, at the rate of a move, if all the notes were lost: below this it is not made.
_GOOD_RATE, _LEAST_RATE = 0.6, 0.1


@dataclass(frozen=True)
class _Forecast:
    """Tables by kind of bar, hand and rung."""

    levels: Floats  # by kind alone: before any easing
    weights: Floats  # by kind alone: the notes of all its bars
    relief: Floats  # levels taken off
    cost: Floats  # in all its bars


def easing_path(
    arrangement: Arrangement,
    phrases: Sequence[BarRange],
    original: Analysis,
    request: Request,
    is_hard: Bools,
) -> list[Ints]:
    """Choices, each a little easier than the last, from no easing to all that is worth its cost.

    Bars that are not hard join in only when little more is to be gained in the hard ones.
    """
    forecast = _forecast(arrangement, original, request)
    positions, rows = arrangement.positions, arrangement.rows
    members = np.zeros((len(phrases), len(forecast.levels)))
    members[np.searchsorted([each.last for each in phrases], positions), rows] = 1
    hard = np.bincount(rows, is_hard[positions], len(forecast.levels)) > 0
    # A tune changes in one way with its repeats, and an accompaniment for as long as it goes on.
    repeats = first_occurrences(arrangement.texture, phrases)
    patterns = accompaniment_patterns(arrangement.texture, phrases)
    groups = np.array([repeats, np.array(patterns)[repeats]])
    path = [arrangement.unchanged()]
    for allowed, rate in ((members * hard, _GOOD_RATE), (members, _LEAST_RATE)):
        path += _moves(forecast, allowed, groups, path[-1], rate)
    return path


def _forecast(arrangement: Arrangement, original: Analysis, request: Request) -> _Forecast:
    positions, rows = np.array(arrangement.positions), np.array(arrangement.rows)
    kinds = len(arrangement.versions)
    counts = np.bincount(rows, minlength=kinds)
    shown = np.zeros(len(original.bar_levels), dtype=bool)
    for offset in range(-_CONTEXT_BARS, _CONTEXT_BARS + 1):
        shown[np.clip(positions + offset, 0, len(shown) - 1)] = True

    def mean(by_bar: Floats) -> Floats:
        return np.asarray(np.bincount(rows, by_bar[positions], kinds) / counts)

    def rate(choice: Ints) -> Floats:
        check_cancelled()
        rating = analyse(arrangement.rough_score(choice, shown), request.tempo)
        if request.skill:
            return mean(rating.added_by(request.skill))
        return mean((1 - _PAPER) * rating.bar_levels + _PAPER * rating.paper_bar_levels)

    before = rate(arrangement.unchanged())
    relief = np.zeros((kinds, len(HANDS), RUNGS))
    for hand in HANDS:
        for rung in range(1, RUNGS):
            ladders = [each[hand] for each in arrangement.versions]
            first = np.array([ladder.index(ladder[rung]) for ladder in ladders])
            relief[:, hand, rung] = relief[np.arange(kinds), hand, first]
            if (is_new := first == rung).any():
                choice = arrangement.unchanged()
                choice[:, hand] = rung
                relief[is_new, hand, rung] = (before - rate(choice))[is_new]
    cost = np.array([[[v.cost for v in hand] for hand in kind] for kind in arrangement.versions])
    return _Forecast(
        levels=mean(original.bar_levels),
        weights=mean(original.hand_notes.sum(axis=1).astype(float)) * counts,
        relief=relief,
        cost=(cost + _LEAST_COST * (cost > 0)) * counts[:, None, None],
    )


def _moves(
    forecast: _Forecast, members: Floats, groups: Ints, choice: Ints, least_rate: float
) -> Iterator[Ints]:
    """Again and again, take one hand of one group to the rung that gives most for its cost.

    `members` is phrases x kinds of bar, and `groups` gives each phrase's group, for each hand.
    """
    in_group = (groups[:, None, :] == np.arange(len(members))[:, None]) @ members > 0
    in_group = in_group.astype(float)
    while True:
        check_cancelled()
        reached = np.maximum(choice[:, :, None], np.arange(RUNGS))  # equal bars may be further on
        rates, gains, costs = _offers(forecast, in_group, reached)
        if rates.max() < least_rate:
            return
        hand, group, rung = map(int, np.unravel_index(rates.argmax(), rates.shape))
        gain, cost = gains[hand, group], costs[hand, group]
        phrases = _with_repeats(members[groups[hand] == group] > 0)
        phrases = phrases[np.argsort(-(phrases * forecast.levels).max(axis=1), kind="stable")]
        last = 0.0
        for step in range(1, rung + 1):
            # The rungs on the way are stops too, since one of them may be enough.
            if step == rung or (last < gain[step] < gain[rung] and cost[step] < cost[rung]):
                last = gain[step]
                for kinds in phrases:
                    if (choice[kinds, hand] < step).any():
                        choice = choice.copy()
                        choice[kinds, hand] = reached[kinds, hand, step]
                        yield choice


def _with_repeats(phrases: Bools) -> Bools:
    """Phrases x kinds of bar, with those phrases made one that have a bar in common."""
    joined: list[Bools] = []
    for kinds in phrases:
        linked = [each for each in joined if (each & kinds).any()]
        joined = [each for each in joined if not (each & kinds).any()]
        joined.append(np.any([kinds, *linked], axis=0))
    return np.array(joined)


def _offers(forecast: _Forecast, in_group: Floats, reached: Ints) -> tuple[Floats, Floats, Floats]:
    """By hand, group and rung: the rate, gain and cost of a move from the present choice."""
    relief, cost = (np.take_along_axis(t, reached, 2) for t in (forecast.relief, forecast.cost))
    level = np.maximum(forecast.levels - relief[:, :, 0].sum(axis=1) - EASIEST, 0.1)
    pooled = np.average(level**_POWER, weights=forecast.weights + 1e-9) ** (1 / _POWER)
    relief, cost, level = relief - relief[:, :, :1], cost - cost[:, :, :1], level[:, None, None]
    gain = (level**_POWER - np.maximum(level - relief, 0) ** _POWER) / (
        _POWER * pooled ** (_POWER - 1)
    )
    gain *= forecast.weights[:, None, None]
    gains, costs, helps = (
        in_group @ table.transpose(1, 0, 2) for table in (gain, cost, relief > _LEAST_RELIEF)
    )
    return np.where(helps > 0, gains / np.maximum(costs, _LEAST_COST), 0), gains, costs
