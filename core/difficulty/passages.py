"""The runs of bars that stand out from their piece, ranked, with their repeats folded in."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.difficulty.rating import Rating
from core.difficulty.reasons import Explanation, Side, explain
from core.difficulty.recurrence import Recurrence
from core.difficulty.skills import Skill
from core.model import words
from core.model.bar_range import BarRange
from core.model.score import Bars, Bools, Floats
from core.technique.figures.runs import after, before

_STANDS_OUT = 0.5  # effort above the piece's ordinary bars
_STANDS_OUT_SHARE = 0.12  # or this share of theirs, if it is more
_LEAST_STEPS = 2
_LEAST_HARD_LEVEL = 2.5  # below it, nothing is called hard however far it stands out
_LONGEST = 12  # bars: more is no longer one thing to practise
_LONGEST_SPOT = 4
_MOST_SPOTTED = 0.25  # of a piece's bars: a short piece must not be all trickiest spots
_MOST, _MOST_SPOTS = 12, 2
_MORE_AFTER_FOLDING = 3  # further passages, where repeats were folded into one


class Kind(StrEnum):
    HARD = "hard"
    TRICKIEST = "trickiest"  # the most that can be said of any bars in an easy or even piece
    MARKED = "marked"  # the user finds it hard
    COMMENTED = "commented"
    OPENING = "opening"  # somewhere to start, where every bar is like every other


@dataclass(frozen=True)
class Passage:
    first: int  # positions of bars, inclusive
    last: int
    level: float
    kind: Kind
    explanation: Explanation
    again: tuple[BarRange, ...] = ()  # where the same music is played besides
    repeats: BarRange | None = None  # earlier bars that are the same but for its hardest

    @property
    def bars(self) -> BarRange:
        return BarRange(self.first, self.last)

    @property
    def places(self) -> tuple[BarRange, ...]:
        """Everywhere that it is played."""
        return (self.bars, *self.again)

    @property
    def hand(self) -> Side:
        return self.explanation.hand

    @property
    def skill(self) -> Skill:
        return self.explanation.reasons[0].skill

    @property
    def reason(self) -> str:
        return self.explanation.text

    @property
    def short(self) -> str:
        """A few words for the bracket over its bars."""
        return self.explanation.short

    def name(self, bars: Bars) -> str:
        """Such as "bars 5–6, and six more times"."""
        name, count = words.bar_range(bars, self.first, self.last), len(self.again)
        if count == 1:
            return f"{name}, and again in {words.bar_range(bars, *self.again[0])}"
        return f"{name}, and {words.number(count)} more times" if count else name


def heading(passages: tuple[Passage, ...]) -> str:
    """The heading for a list of passages."""
    if not passages or any(passage.kind in (Kind.HARD, Kind.MARKED) for passage in passages):
        return "Hard passages"
    return "Trickiest spot" + "s" * (len(passages) > 1)


def find_passages(rating: Rating) -> tuple[Passage, ...]:
    """The passages that stand out, hardest first; none only if every bar is like every other.

    Bars are compared by effort, which keeps them apart where their levels crowd below 9.
    """
    efforts, is_sounding = rating.bar_efforts, rating.hand_notes.sum(axis=1) > 0
    is_sounding[list(rating.score.doubts)] = False  # a misreading is no evidence
    if not is_sounding.any() or not (recurrence := Recurrence(rating)).has_variety:
        return ()
    ordered = np.sort(efforts[is_sounding])
    ordinary = min(ordered[(len(ordered) - 1) // 2], ordered.mean())
    peak = ordered[int(0.97 * (len(ordered) - 1))]
    step = max(_STANDS_OUT, _STANDS_OUT_SHARE * ordinary)
    excess = efforts - ordinary
    excess[list(rating.score.doubts)] = 0
    listing = _Listing(rating, recurrence, is_sounding, excess)
    # A lone bar must stand out twice as far as a run of bars.
    listing.add(max(step, (peak - ordinary) / 2), _LEAST_STEPS * step, _MOST)
    # Music that keeps coming back raises what is ordinary, and would hide the next hardest.
    if any(passage.again for passage in listing.passages):
        listing.add(
            0, 1.5 * _LEAST_STEPS * step, min(len(listing.passages) + _MORE_AFTER_FOLDING, _MOST)
        )
    if not any(passage.kind is Kind.HARD for passage in listing.passages):
        del listing.passages[_MOST_SPOTS:]
        listing.add_spots()
    return tuple(sorted(listing.passages, key=lambda each: (-round(each.level, 6), each.first)))


def describe(rating: Rating, bars: BarRange, kind: Kind) -> Passage | None:
    """Any bars as a passage. None if they are silent."""
    if (explanation := explain(rating, bars)) is None:
        return None
    return Passage(*bars, rating.level_between(*bars), kind, explanation)


class _Listing:
    """Takes passages one at a time, so that music which is already listed takes no second place."""

    def __init__(
        self, rating: Rating, recurrence: Recurrence, is_sounding: Bools, excess: Floats
    ) -> None:
        self._rating, self._recurrence, self._excess = rating, recurrence, excess
        self._is_free = is_sounding.copy()  # neither listed nor the same as a listed bar
        self._is_listed = np.zeros(len(excess), dtype=bool)
        self.passages: list[Passage] = []

    def add(self, threshold: float, least_total: float, most: int) -> None:
        """Runs of bars at `threshold` or more above the ordinary, until `most` are listed."""
        stands_out = (self._excess >= threshold) & self._is_free
        # What is left at the edge of a listed passage is more of the same.
        stands_out &= ~(before(self._is_listed) | after(self._is_listed))
        runs = _runs(stands_out, self._excess > 0, self._is_listed)
        ranges = [part for run in runs for part in _split(self._excess, run)]
        ranges.sort(key=lambda bars: -self._total(bars) / np.sqrt(len(bars.positions)))
        for bars in ranges:
            if len(self.passages) >= most:
                return
            if (new := self._what_is_new(bars)) and self._total(new) >= least_total:
                is_hard = self._rating.level_between(*new) >= _LEAST_HARD_LEVEL
                self._take(new, Kind.HARD if is_hard else Kind.TRICKIEST)

    def add_spots(self) -> None:
        """The hardest bars, however little they stand out, with neighbours nearly as hard."""
        excess = self._excess
        least = 0.5 * excess.max()
        while len(self.passages) < _MOST_SPOTS and self._is_free.any():
            peak = int(np.where(self._is_free, excess, -np.inf).argmax())
            if self.passages and (excess[peak] <= least or self._is_listed.mean() > _MOST_SPOTTED):
                return
            is_near = self._is_free & (excess >= 0.6 * excess[peak])
            first = last = peak
            while last - first + 1 < min(_LONGEST_SPOT, _MOST_SPOTTED * len(excess)):
                beside = [b for b in (first - 1, last + 1) if 0 <= b < len(excess) and is_near[b]]
                if not beside:
                    break
                bar = max(beside, key=lambda bar: excess[bar])
                first, last = min(first, bar), max(last, bar)
            self._take(BarRange(first, last), Kind.TRICKIEST)

    def _total(self, bars: BarRange) -> float:
        return float(self._excess[bars.first : bars.last + 1].sum())

    def _what_is_new(self, bars: BarRange) -> BarRange | None:
        """The bars without listed music at their ends; None if most of the rest is listed too."""
        free = self._is_free[bars.first : bars.last + 1].nonzero()[0]
        if not len(free) or 2 * len(free) <= free[-1] - free[0] + 1:
            return None
        new = BarRange(bars.first + int(free[0]), bars.first + int(free[-1]))
        return None if self._is_listed[new.first : new.last + 1].any() else new

    def _take(self, bars: BarRange, kind: Kind) -> None:
        rating, recurrence = self._rating, self._recurrence
        first, *again = recurrence.places(bars, self._is_listed)
        for place in (first, *again):
            self._is_listed[place.first : place.last + 1] = True
        self._is_free &= ~self._is_listed & ~recurrence.same_as_any(bars)
        if explanation := explain(rating, first):
            level, earlier = rating.level_between(*first), recurrence.earlier(first)
            self.passages.append(Passage(*first, level, kind, explanation, tuple(again), earlier))


def _runs(is_hard: Bools, is_above: Bools, is_listed: Bools) -> Iterator[BarRange]:
    """Runs of hard bars. One easier bar does not end a run, nor two above the ordinary."""
    hard = np.flatnonzero(is_hard)
    gap, inner = np.diff(hard) - 1, (hard[:-1] + 1, hard[1:] - 1)
    is_cut = gap > np.where(is_above[inner[0]] & is_above[inner[1]], 2, 1)
    is_cut |= is_listed[inner[0]] | is_listed[inner[1]]
    for run in np.split(hard, np.flatnonzero(is_cut) + 1):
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
