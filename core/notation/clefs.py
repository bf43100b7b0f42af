"""The clef of each bar: few ledger lines, and few changes."""

from typing import NamedTuple

import numpy as np

from core.model.score import Ints


class Clef(NamedTuple):
    sign: str
    line: int
    octaves: int  # 1 under an 8va bracket, -1 over an 8vb
    middle_step: int  # of the note on the staff's middle line


TREBLE = Clef("G", 2, 0, 34)
BASS = Clef("F", 4, 0, 22)
_CLEFS = (TREBLE, BASS, Clef("G", 2, 1, 41), Clef("F", 4, -1, 15))

# Costs, in ledger lines past those that read easily.
_EASY_LEDGER_LINES = (2, 3)  # towards the other staff, and away from it
_CHANGE = 1.6
_AWAY_FROM_HOME = 0.25  # a bar
_BRACKET = {1: 1.0, -1: 2.5}  # a bar: pianists read low octaves by their upper note


def choose_clefs(bar: Ints, step: Ints, bar_count: int, home: Clef) -> list[Clef]:
    """The cheapest run of clefs for one hand's notes, by Viterbi's method."""
    counts = np.bincount(bar, minlength=bar_count)
    costs = np.array([_costs(clef, bar, step, counts, home) for clef in _CLEFS]).T.tolist()
    change = [[_CHANGE * (a.sign != b.sign) + 0.3 * (a != b) for a in _CLEFS] for b in _CLEFS]
    totals = [0.0] * len(_CLEFS)
    trail = []
    for cost in costs:
        best = [
            min((t + c, i) for i, (t, c) in enumerate(zip(totals, row, strict=True)))
            for row in change
        ]
        totals = [total + here for (total, _), here in zip(best, cost, strict=True)]
        trail.append([before for _, before in best])
    state = totals.index(min(totals))
    clefs = []
    for came_from in reversed(trail):
        clefs.append(_CLEFS[state])
        state = came_from[state]
    return clefs[::-1]


def _costs(clef: Clef, bar: Ints, step: Ints, counts: Ints, home: Clef) -> list[float]:
    height = (step - clef.middle_step) * (1 if clef.sign == "G" else -1)
    inward, outward = _EASY_LEDGER_LINES
    excess = np.maximum(np.maximum(height / 2 - 2 - outward, -height / 2 - 2 - inward + 0.5), 0)
    worst = np.zeros(len(counts))
    np.maximum.at(worst, bar, excess)
    cost = worst + 2 * np.bincount(bar, excess, len(counts)) / np.maximum(counts, 1)
    cost += _AWAY_FROM_HOME * (clef.sign != home.sign)
    if clef.octaves:
        cost += np.where(counts > 0, _BRACKET[clef.octaves], np.inf)  # it hangs on notes
    return list(cost)
