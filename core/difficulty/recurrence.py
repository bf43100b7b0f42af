"""Where in a piece the same bars are played again."""

import numpy as np

from core.difficulty.rating import Rating
from core.model.bar_range import BarRange
from core.model.score import Bools, Floats
from core.technique.strokes import mix

_SAME = 0.75  # of the notes, which must be in identical bars for a passage to be a repeat


class Recurrence:
    """Two bars are identical where each hand strikes the same keys at the same points."""

    def __init__(self, rating: Rating) -> None:
        self._rating, notes, bars = rating, rating.score.played, rating.score.bars
        ticks = np.rint((notes.onset_quarter - bars.start_quarter[notes.bar]) * 48).astype(np.int64)
        self._fingerprints = np.zeros(len(bars), dtype=np.uint64)
        np.add.at(
            self._fingerprints, notes.bar, mix((ticks * 128 + notes.pitch_midi) * 2 + notes.hand)
        )

    @property
    def has_variety(self) -> bool:
        """Whether any two bars with notes differ."""
        sounding = self._fingerprints[self._rating.hand_notes.any(axis=1)]
        return bool((sounding != sounding[:1]).any())

    def same_as_any(self, bars: BarRange) -> Bools:
        """For each bar of the piece, whether it is identical to one of these."""
        own = self._fingerprints[bars.first : bars.last + 1]
        return np.asarray((self._fingerprints[:, None] == own).any(axis=1))

    def places(self, bars: BarRange, is_taken: Bools) -> list[BarRange]:
        """The bars and their repeats, in order and apart. A repeat has their hardest bar."""
        length, likeness = len(bars.positions), self._likeness(bars)
        peak = int(self._rating.bar_efforts[bars.first : bars.last + 1].argmax())
        has_peak = (
            self._fingerprints[peak : peak + len(likeness)] == self._fingerprints[bars.first + peak]
        )
        is_taken, starts = is_taken.copy(), []
        found = np.flatnonzero(has_peak & (likeness >= _SAME))
        for start in (bars.first, *found[np.argsort(-likeness[found].round(6), kind="stable")]):
            if start == bars.first or not is_taken[start : start + length].any():
                starts.append(int(start))
                is_taken[start : start + length] = True
        return [BarRange(start, start + length - 1) for start in sorted(set(starts))]

    def earlier(self, bars: BarRange) -> BarRange | None:
        """The earlier bars that these mostly repeat."""
        length = len(bars.positions)
        likeness = self._likeness(bars)[: max(bars.first - length + 1, 0)]
        if not len(likeness) or likeness.max() < _SAME:
            return None
        return BarRange(first := int(likeness.argmax()), first + length - 1)

    def _likeness(self, bars: BarRange) -> Floats:
        """For each bar where they could start, the share of their notes in identical bars."""
        own = self._fingerprints[bars.first : bars.last + 1]
        windows = np.arange(len(self._fingerprints) - len(own) + 1)[:, None] + np.arange(len(own))
        return np.asarray((self._fingerprints[windows] == own) @ self._rating.bar_shares(*bars))
