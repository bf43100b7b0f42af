"""A bar's beats, and the note values that show them. Time is in ticks from the bar's start."""

import math
from functools import lru_cache
from typing import NamedTuple

from core.model.metre import Metre
from core.model.score import Bars
from core.notation.beams import beam_unit, is_in_halves
from core.notation.grid import FINEST, QUARTER

PLAIN_VALUES = tuple(FINEST << doublings for doublings in range(8, -1, -1))  # breve to 128th
# Longest first. A dotted 128th would leave the grid.
VALUES = tuple(sorted((*PLAIN_VALUES, *(v * 3 // 2 for v in PLAIN_VALUES[:-1])), reverse=True))


class Shape(NamedTuple):
    length: int
    missing: int  # ticks that a pickup lacks, before its first note
    pulse: int  # the beat that is felt and beamed: dotted in compound time
    stretch: int  # the longest plain value over which a tuplet may lie
    metre: Metre

    @property
    def is_compound(self) -> bool:
        return self.pulse not in PLAIN_VALUES

    def pulse_at(self, tick: int) -> int:
        return (tick + self.missing) // self.pulse


def bar_shapes(bars: Bars) -> list[Shape]:
    shapes: list[Shape] = []
    for quarters, metre in zip(bars.length_quarter.tolist(), bars.metres, strict=True):
        length, full = _ticks(quarters or metre.bar_quarter), _ticks(metre.bar_quarter)
        is_pickup = length < full and (not shapes or shapes[-1].length + length == full)
        pulse = round(beam_unit(metre) * QUARTER)
        if pulse / 3 in PLAIN_VALUES[2:-1]:
            stretch = pulse // 3
        else:
            pulse, stretch = QUARTER, 2 * QUARTER if is_in_halves(metre) else QUARTER
        shapes.append(Shape(length, full - length if is_pickup else 0, pulse, stretch, metre))
    return shapes


def _ticks(quarters: float) -> int:
    return max(math.ceil(quarters * 32 - 0.25), 1) * FINEST


@lru_cache(maxsize=256)
def stretches(shape: Shape) -> tuple[tuple[int, int], ...]:
    """The bar in plain values (start, length), each of which is quantised by itself."""
    found = []
    start = 0
    while start < shape.length:
        longest = min(shape.stretch, shape.length - start)
        length = next(v for v in PLAIN_VALUES if v <= longest and (start + shape.missing) % v == 0)
        found.append((start, length))
        start += length
    return tuple(found)


@lru_cache(maxsize=8192)
def tied_values(shape: Shape, start: int, end: int, is_rest: bool) -> tuple[int, ...]:
    """The values, to be tied, of a note or rest outside any tuplet."""
    values = []
    while start < end:
        place = start + shape.missing
        fitting = (v for v in VALUES if v <= end - start and _shows_beat(shape, place, v, is_rest))
        values.append(next(fitting, FINEST))
        start += values[-1]
    return tuple(values)


def tuplet_values(written: int) -> list[int]:
    """The values, to be tied, that add up to a written length inside a tuplet."""
    values = []
    while written:
        values.append(next(value for value in VALUES if value <= written))
        written -= values[-1]
    return values


def _shows_beat(shape: Shape, place: int, value: int, is_rest: bool) -> bool:
    """Whether one symbol may stand here without hiding the metre."""
    if shape.is_compound:
        if value % shape.pulse == 0:
            return place % shape.pulse == 0
        place %= shape.pulse
        if place + value > shape.pulse:
            return False
        if value > shape.stretch:
            return place % (shape.stretch // 2) == 0 and not (is_rest and place)
    is_dotted = value not in PLAIN_VALUES
    plain = value * 2 // 3 if is_dotted else value
    if is_rest:
        return place % (2 * plain) == 0 and plain < QUARTER if is_dotted else place % plain == 0
    if place % (2 * plain if is_dotted else plain) == 0:
        return True
    if shape.stretch == QUARTER and plain >= QUARTER:  # three beats have no middle to show
        return place % (QUARTER // 2) == 0 and (place + value) % QUARTER * (place % QUARTER) == 0
    # Off its own beat, a value must stay within the next larger one.
    return 2 * place % plain == 0 and place % (2 * plain) + value <= 2 * plain
