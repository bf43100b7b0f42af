"""A finger that the user changes puts the hand in a new place, and its neighbours follow.

The learnt costs judge each note mostly by its surroundings, so they alone would not move them.
"""

from collections.abc import Iterator

from core.model.reach import FINGERS
from core.model.score import Bools
from core.technique.fingering.grips import Grips
from core.technique.fingering.hand import CHOICE_FINGERS
from core.technique.fingering.network import Singles
from core.technique.fingering.rules import DISOBEYED

_DEPARTURE = 8.0  # enough to overrule the textbook, which she has just done herself
_FURTHEST = 8  # grips on each side
_LAST_BEFORE_CROSSING = 2  # the middle finger


def add_following_costs(
    grips: Grips, costs: Singles, changed: dict[int, int], is_fixed: Bools
) -> None:
    """`changed` gives her finger, from 0, for each grip where the model had chosen another."""
    for grip, finger in changed.items():
        for each in _repeats_of_chord(grips, grip, is_fixed):
            costs[each] += _DEPARTURE * (costs[grip] > costs[grip].min() + DISOBEYED / 2)
        for way in (1, -1):
            for each, wanted in _under_the_hand(grips, grip, finger, way, is_fixed):
                costs[each] += _DEPARTURE * (CHOICE_FINGERS[1, :, 0] != wanted)


def _repeats_of_chord(grips: Grips, start: int, is_fixed: Bools) -> Iterator[int]:
    for grip in range(start + 1, len(grips) if grips.size[start] > 1 else 0):
        if is_fixed[grip] or grips.keys_code[grip] != grips.keys_code[start]:
            return
        yield grip


def _under_the_hand(
    grips: Grips, start: int, finger: int, way: int, is_fixed: Bools
) -> list[tuple[int, int]]:
    """The single notes on one side that lie under a finger each, with that finger."""
    found: list[tuple[int, int]] = []
    for grip in _line_from(grips, start, way, is_fixed):
        semitones = int(grips.key[grip, 0] - grips.key[start, 0])
        wanted = finger + round(semitones * 7 / 12)
        while wanted >= FINGERS and found and found[-1][1] > _LAST_BEFORE_CROSSING:
            found.pop()  # the line goes on outwards, so the thumb must be able to pass
        if wanted not in range(FINGERS) or _shares_finger(
            grips, grip, wanted, [(start, finger), *found]
        ):
            break
        found.append((grip, wanted))
    return found


def _shares_finger(grips: Grips, grip: int, finger: int, placed: list[tuple[int, int]]) -> bool:
    return any(f == finger and grips.key[each, 0] != grips.key[grip, 0] for each, f in placed)


def _line_from(grips: Grips, start: int, way: int, is_fixed: Bools) -> Iterator[int]:
    for grip in range(start + way, start + way * (_FURTHEST + 1), way):
        link = max(grip, grip - way)
        if grip not in range(len(grips)) or is_fixed[grip] or grips.opens[link]:
            return
        if not grips.is_line[link] or grips.size[grip] > 1:
            return
        yield grip
