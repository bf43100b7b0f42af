"""Putting each rewritten bar of the left hand in the octave that joins best to its neighbours."""

from collections.abc import Sequence
from itertools import pairwise

from core.model.pitch import MIDDLE_C
from core.model.reach import OCTAVE
from core.model.score import Hand
from core.remedies.easier.bars import Bar, Tones, strokes
from core.remedies.easier.voicing import LOWEST_THIRD

Ends = tuple[int, int]  # the lowest key of the left hand's first stroke in a bar, and of its last

_LOWEST = MIDDLE_C - 24
_EASY_LEAP = 9
_WORTH_MOVING = 4  # semitones saved, for each of the equal bars


def ends_of(tones: Tones) -> Ends | None:
    struck = strokes(tone for tone in tones if tone.hand == Hand.LEFT)
    return (struck[0][0].pitch, struck[-1][0].pitch) if struck else None


def free_shifts(bar: Bar, tones: Tones) -> list[int]:
    """The octaves by which the left hand could move, and neither turn to mud nor meet the right."""
    struck = strokes(tones)
    if not struck or any(tone.rank for tone in tones):
        return []
    is_muddy = any(
        high.pitch - low.pitch <= 4 and low.pitch - OCTAVE < LOWEST_THIRD
        for stroke in struck
        for low, high in pairwise(stroke)
    )
    may_fall = not is_muddy and min(tone.pitch for tone in tones) - OCTAVE >= _LOWEST
    may_rise = all(
        t.pitch + OCTAVE <= min(bar.ceiling(t.start, t.end), MIDDLE_C + 7) for t in tones
    )
    return [-OCTAVE] * may_fall + [OCTAVE] * may_rise


def smoothest_shifts(
    old: Sequence[Ends | None],
    new: Sequence[Ends | None],
    movable: Sequence[tuple[Sequence[int], Sequence[int]]],
) -> list[int]:
    """For each of `movable`, which is the positions of equal bars and their `free_shifts`, the
    shift that leaves the fewest leaps over a barline that are wider than the composer's."""
    ends = list(new)

    def excess(bar: int) -> int:
        """At the barline before this bar."""
        if not 0 < bar < len(ends):
            return 0
        before, after, was_before, was_after = ends[bar - 1], ends[bar], old[bar - 1], old[bar]
        if not (before and after and was_before and was_after):
            return 0
        return max(
            abs(before[1] - after[0]) - max(abs(was_before[1] - was_after[0]), _EASY_LEAP), 0
        )

    def cost(bars: Sequence[int], shift: int) -> int:
        """The cost of shifting these bars. It leaves them so shifted in `ends`."""
        for bar in bars:
            ends[bar] = (own := new[bar]) and (own[0] + shift, own[1] + shift)
        moving = _WORTH_MOVING * len(bars) if shift else 0
        return moving + sum(excess(bar) + excess(bar + 1) for bar in bars)

    shifts = []
    for bars, options in movable:
        best = 0
        if options and cost(bars, 0):
            best = min((cost(bars, shift), abs(shift), shift) for shift in (0, *options))[-1]
            cost(bars, best)
        shifts.append(best)
    return shifts
