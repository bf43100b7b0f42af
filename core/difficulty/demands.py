"""The demands that music makes on one hand, each declared once.

A demand gives every stroke a load, whatever the tempo. Its timing then says how the loads of a
bar add up. No timing falls as the tempo rises, so slower is never harder.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import words
from core.difficulty import skills
from core.difficulty.skills import Skill
from core.difficulty.strokes import Strokes
from core.score import Ints, NoteFlag

Loads = NDArray[Any]


class Timing(Enum):
    SHARE = auto()  # the mean load of a stroke
    RATE = auto()  # load a second
    HASTE = auto()  # load a second, each divided by the time that the hand has for it


@dataclass(frozen=True, eq=False)
class Evidence:
    """The strokes of one hand that bear a demand in some bars."""

    strokes: Strokes
    rows: Ints
    pace: float  # strokes a second, as they follow the stroke before
    per_second: float  # how many of them there are


@dataclass(frozen=True)
class Demand:
    key: str
    skill: Skill
    timing: Timing
    typical: float  # the amount beyond which more of it counts for less and less
    load: Callable[[Strokes], Loads]
    phrase: Callable[[Evidence], str]


def _beyond(values: Ints, limit: int) -> Ints:
    return np.maximum(values - limit, 0)


def _ornament_notes(s: Strokes) -> Loads:
    return s.graces + 2 * s.has(NoteFlag.ORNAMENT) + 4 * s.has(NoteFlag.TRILL)


def _fresh_keys(s: Strokes) -> Loads:
    return np.bitwise_count(s.classes & ~np.bitwise_or.reduce(s.classes[s.recent[1:9]], axis=0))


def _uneven(s: Strokes) -> Loads:
    gap = s.onset_quarter - s.onset_quarter[s.previous]
    return np.abs(gap - gap[s.previous]) > 0.1 * gap


def _notes_a_second(e: Evidence) -> str:
    return words.rate(e.pace, "notes")


def _leaps(e: Evidence) -> str:
    widest = words.interval(int(e.strokes.leap[e.rows].max()))
    return f"leaps of up to {widest}, {words.rate(e.per_second)}"


def _chords(e: Evidence) -> str:
    return f"chords of up to {words.number(int(e.strokes.size[e.rows].max()))} notes"


DEMANDS = (
    Demand("strokes", skills.SPEED, Timing.RATE, 4, lambda s: np.ones(len(s)), _notes_a_second),
    Demand("runs", skills.SPEED, Timing.HASTE, 40, lambda s: np.ones(len(s)), _notes_a_second),
    Demand("ornaments", skills.SPEED, Timing.RATE, 2, _ornament_notes, lambda e: "ornaments"),
    Demand(
        "shifts",
        skills.FINGERING,
        Timing.RATE,
        2,
        lambda s: (s.compass(5) > 8) & (s.compass(5) > s.compass(4)[s.previous]),
        lambda e: f"changes of hand position, {words.rate(e.per_second)}",
    ),
    Demand("leaps", skills.LEAPS, Timing.HASTE, 30, lambda s: _beyond(s.leap, 5), _leaps),
    Demand(
        "spans",
        skills.STRETCH,
        Timing.RATE,
        4,
        lambda s: _beyond(s.span, 7),
        lambda e: f"stretches of up to {words.interval(int(e.strokes.span[e.rows].max()))}",
    ),
    Demand("chords", skills.CHORDS, Timing.HASTE, 8, lambda s: s.size - 1, _chords),
    Demand(
        "apart",
        skills.COORDINATION,
        Timing.RATE,
        2,
        lambda s: (s.onset_quarter[s.other] == s.onset_quarter) & (s.step != s.step[s.other]),
        lambda e: "moves differently from the other hand",
    ),
    Demand("uneven", skills.RHYTHM, Timing.RATE, 1, _uneven, lambda e: "uneven note values"),
    Demand("fresh", skills.READING, Timing.RATE, 1, _fresh_keys, lambda e: "changing harmony"),
    Demand("black", skills.READING, Timing.RATE, 2, lambda s: s.black, lambda e: "black keys"),
)
