"""The runs of bars that stand out from their piece, ranked."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.difficulty.demands import SKILL_OF_DEMAND
from core.difficulty.rating import Rating
from core.difficulty.reasons import Side, distinctive, explain
from core.difficulty.skills import SKILLS, Skill
from core.model.bar_range import BarRange
from core.model.score import Floats
from core.technique.strokes import HANDS, mix

_STANDS_OUT = 0.5  # effort above the piece's ordinary bars
_STANDS_OUT_SHARE = 0.12  # or this share of theirs, if it is more
_LEAST_STEPS = 2
_LONGEST = 12  # bars: more is no longer one thing to practise
_MOST = 12
_ONE_HAND = 0.65  # of what makes it stand out, from which a passage is that hand's
_SAME = 0.75  # of the notes, which must be in identical bars for a passage to be a repeat


@dataclass(frozen=True)
class Passage:
    first: int  # positions of bars, inclusive
    last: int
    level: float
    hand: Side
    skill: Skill
    reason: str
    repeats: BarRange | None  # the earlier bars that it repeats

    @property
    def bars(self) -> BarRange:
        return BarRange(self.first, self.last)


def find_passages(rating: Rating) -> tuple[Passage, ...]:
    """Bars are compared by effort, which keeps them apart where their levels crowd below 9."""
    efforts = rating.bar_efforts
    sounding = efforts[rating.hand_notes.any(axis=1)]
    if not len(sounding):
        return ()
    ordered = np.sort(sounding)
    ordinary = min(ordered[(len(ordered) - 1) // 2], ordered.mean())
    peak = ordered[int(0.97 * (len(ordered) - 1))]
    step = max(_STANDS_OUT, _STANDS_OUT_SHARE * ordinary)
    runs = _runs(efforts, ordinary + max(step, (peak - ordinary) / 2))
    ranges = [part for run in runs for part in _split(efforts, run)]
    # A lone bar must stand out twice as far as a run of bars.
    weights = {bars: (efforts[bars.first : bars.last + 1] - ordinary).sum() for bars in ranges}
    chosen = [bars for bars in ranges if weights[bars] >= _LEAST_STEPS * step]
    chosen.sort(key=lambda bars: -weights[bars] / np.sqrt(bars.last - bars.first + 1))
    prints = _fingerprints(rating)
    passages = [_describe(rating, bars, prints) for bars in chosen[:_MOST]]
    return tuple(sorted(passages, key=lambda passage: (-round(passage.level, 6), passage.first)))


def _runs(efforts: Floats, threshold: float) -> Iterator[BarRange]:
    """Runs of hard bars. One easier bar does not end a run."""
    hard = np.flatnonzero(efforts >= threshold)
    for run in np.split(hard, np.flatnonzero(np.diff(hard) > 2) + 1):
        if len(run):
            yield BarRange(int(run[0]), int(run[-1]))


def _split(efforts: Floats, run: BarRange) -> Iterator[BarRange]:
    """Cut a long run at the easiest bar in its middle half."""
    length = run.last - run.first + 1
    if length <= _LONGEST:
        yield run
        return
    start = run.first + length // 4
    cut = start + int(np.argmin(efforts[start : start + length // 2]))
    yield from _split(efforts, BarRange(run.first, cut))
    yield from _split(efforts, BarRange(cut + 1, run.last))


def _describe(rating: Rating, bars: BarRange, prints: NDArray[np.uint64]) -> Passage:
    excess = distinctive(rating, rating.demands_between(*bars)) @ SKILL_OF_DEMAND
    shares = excess.sum(axis=1) / excess.sum()
    hands = sorted((h for h in HANDS if shares[h] > 1 - _ONE_HAND), key=lambda h: -excess[h].max())
    found = [explain(rating, *bars, hand, SKILLS[excess[hand].argmax()]) for hand in hands]
    chief = found[0]
    hand = chief.hand if len(found) == 1 else Side.BOTH
    if all(reason.facts == chief.facts for reason in found):
        text = f"{hand.words}: {chief.facts}"
    else:
        text = "; ".join(reason.text for reason in found)
    repeats = _earlier(prints, rating.bar_shares(*bars), bars)
    return Passage(*bars, rating.level_between(*bars), hand, chief.skill, text, repeats)


def _fingerprints(rating: Rating) -> NDArray[np.uint64]:
    """A number for each bar, the same where the same keys are struck at the same points."""
    notes, bars = rating.score.played, rating.score.bars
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
