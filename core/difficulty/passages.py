"""The runs of bars that stand out from their piece, ranked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.difficulty.reasons import Side, each_reason
from core.difficulty.skills import Skill
from core.difficulty.strokes import mix
from core.score import Floats, Hand

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis

_STANDS_OUT = 0.6  # levels above the piece's ordinary bars
_LONGEST = 12  # bars: more is no longer one thing to practise
_MOST = 12
_ONE_HAND = 0.62  # of the contributions, from which a passage is that hand's
_SAME = 0.75  # of the notes, which must be in identical bars for a passage to be a repeat


class BarRange(NamedTuple):
    first: int
    last: int


@dataclass(frozen=True)
class Passage:
    first: int  # positions of bars, inclusive
    last: int
    level: float
    hand: Side
    skill: Skill
    reason: str
    repeats: BarRange | None  # the earlier bars that it repeats


def find_passages(analysis: "Analysis") -> tuple[Passage, ...]:
    levels, notes = analysis.bar_levels, analysis.workload.bar_notes
    if not notes.any():
        return ()
    ordinary, peak = np.quantile(levels[notes > 0], [0.4, 0.97])
    threshold = ordinary + max(_STANDS_OUT, (peak - ordinary) / 2)
    ranges = sorted(
        (part for run in _runs(levels, threshold) for part in _split(levels, run, threshold)),
        key=lambda bars: -_rank(analysis, bars),
    )
    prints = _fingerprints(analysis)
    return tuple(_describe(analysis, bars, prints) for bars in ranges[:_MOST])


def _runs(levels: Floats, threshold: float) -> Iterator[BarRange]:
    """Runs of hard bars. One easier bar does not end a run."""
    hard = np.flatnonzero(levels >= threshold)
    for run in np.split(hard, np.flatnonzero(np.diff(hard) > 2) + 1):
        if len(run):
            yield BarRange(int(run[0]), int(run[-1]))


def _split(levels: Floats, run: BarRange, threshold: float) -> Iterator[BarRange]:
    """Cut a long run at the easiest bar in its middle half."""
    length = run.last - run.first + 1
    if length <= _LONGEST:
        yield run
        return
    start = run.first + length // 4
    cut = start + int(np.argmin(levels[start : start + length // 2]))
    yield from _split(levels, BarRange(run.first, cut), threshold)
    yield from _split(levels, BarRange(cut + 1, run.last), threshold)


def _rank(analysis: "Analysis", bars: BarRange) -> float:
    return round(analysis.level_between(*bars), 6)


def _describe(analysis: "Analysis", bars: BarRange, prints: NDArray[np.uint64]) -> Passage:
    effort = analysis.bar_shares(*bars) @ (analysis.hand_levels[bars.first : bars.last + 1] - 1)
    reasons = each_reason(analysis, *bars)
    chief = next(reasons)
    one_hand = effort[Hand[chief.hand.name]] >= _ONE_HAND * effort.sum()
    other = None if one_hand else next((r for r in reasons if r.hand != chief.hand), None)
    if other is None:
        hand, text = chief.hand, chief.text
    elif other.facts == chief.facts:
        hand, text = Side.BOTH, f"{Side.BOTH.words}: {chief.facts}"
    else:
        hand, text = Side.BOTH, f"{chief.text}; {other.text}"
    repeats = _earlier(prints, analysis.bar_shares(*bars), bars)
    return Passage(*bars, analysis.level_between(*bars), hand, chief.skill, text, repeats)


def _fingerprints(analysis: "Analysis") -> NDArray[np.uint64]:
    """A number for each bar, the same where the same keys are struck at the same points."""
    notes, bars = analysis.score.played, analysis.score.bars
    ticks = np.rint((notes.onset_quarter - bars.start_quarter[notes.bar]) * 48).astype(np.int64)
    prints = np.zeros(len(bars), dtype=np.uint64)
    np.add.at(prints, notes.bar, mix(ticks * 128 + notes.pitch_midi))
    return prints


def _earlier(prints: NDArray[np.uint64], shares: Floats, bars: BarRange) -> BarRange | None:
    length = len(shares)
    if bars.first < length:
        return None
    windows = np.lib.stride_tricks.sliding_window_view(prints[: bars.first], length)
    likeness = (windows == prints[bars.first : bars.last + 1]) @ shares
    first = int(np.argmax(likeness))
    return BarRange(first, first + length - 1) if likeness[first] >= _SAME else None
