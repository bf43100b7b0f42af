"""From the pedal's marks or movements to the stretches for which it is down."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from core.model.score import Bars, Pedal

_MOST_BARS_UNRELEASED = 2
_SLACK_QUARTER = 1e-6


def marked_pedal(marks: Iterable[tuple[float, bool]], bars: Bars) -> Pedal:
    """From each mark's onset, and whether it puts the pedal down.

    A "Ped." with no release lasts to the next if that comes soon, and else to the end of its bar.
    """
    ordered = sorted({(round(onset, 6), is_down) for onset, is_down in marks})
    if not ordered:
        return Pedal()
    onset, is_down = (np.array(column) for column in zip(*ordered, strict=True))
    down, following = onset[is_down], np.append(onset[1:], np.inf)[is_down]
    is_released = ~np.append(is_down[1:], True)[is_down]
    bar = np.maximum(bars.start_quarter.searchsorted(down + _SLACK_QUARTER) - 1, 0)
    soon = bars.end_quarter[np.minimum(bar + _MOST_BARS_UNRELEASED - 1, len(bars) - 1)]
    up = np.where(
        is_released | (following <= soon + _SLACK_QUARTER), following, bars.end_quarter[bar]
    )
    return Pedal(down, up).take(up > down)


def recorded_pedal(moves: Iterable[tuple[float, int, bool]], end_quarter: float) -> Pedal:
    """From each move's onset and channel, and whether it is down. Any channel can hold it."""
    holding: set[int] = set()
    edges: list[float] = []
    # Two hands' tracks each make the same change, and neither may hide the other's lift.
    turns: Counter[tuple[float, int]] = Counter()
    ordered = []
    for onset, channel, is_down in moves:
        turns[onset, channel] += 1
        ordered.append((onset, turns[onset, channel], is_down, channel))
    for onset, _, is_down, channel in sorted(ordered):
        was_down = bool(holding)
        holding = holding | {channel} if is_down else holding - {channel}
        if bool(holding) != was_down:
            edges.append(min(onset, end_quarter))
    down, up = np.array(edges + [end_quarter] * (len(edges) % 2)).reshape(-1, 2).T
    return Pedal(down, up).take(up > down)
