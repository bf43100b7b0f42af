"""The demands that music makes on one hand, each declared once.

A demand gives every stroke a load, and its timing says how the loads of a bar add up. No timing
falls as the tempo rises, so slower is never harder.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.difficulty import loads
from core.difficulty.skills import (
    CHORDS,
    COORDINATION,
    FINGERING,
    LEAPS,
    READING,
    RHYTHM,
    SKILLS,
    SPEED,
    STRETCH,
    Skill,
)
from core.technique.strokes import Strokes


class Timing(Enum):
    RATE = auto()  # load a second
    HASTE = auto()  # load a second, each divided by the time that the hand has for it
    SHARE = auto()  # the mean load of a stroke, scaled by how busy the hand is in the bar
    TEXTURE = auto()  # the same, with the mean taken over the surrounding music


@dataclass(frozen=True)
class Demand:
    key: str
    skill: Skill
    timing: Timing
    load: Callable[[Strokes], loads.Loads]
    # The labelled pieces cannot tell apart demands that go together in them, and would let one
    # speak for all. So a fit must keep a demand's weight within these.
    least: float = 0.15
    most: float = np.inf


RATE, HASTE, SHARE, TEXTURE = Timing

# fmt: off
DEMANDS = (
    Demand("pace", SPEED, HASTE, loads.every, 1.2),
    Demand("changes", SPEED, HASTE, loads.changes, 0.4),
    Demand("stamina", SPEED, HASTE, loads.sustained),
    Demand("runs", SPEED, HASTE, loads.runs, 0.3),
    Demand("repetitions", SPEED, HASTE, loads.repetitions, 0.6),
    Demand("ornaments", SPEED, RATE, loads.ornaments, 0.7),

    Demand("shifts", FINGERING, RATE, loads.shifts),
    Demand("roaming", FINGERING, TEXTURE, loads.shifts),
    Demand("turns", FINGERING, HASTE, loads.turns),
    Demand("arpeggios", FINGERING, TEXTURE, loads.arpeggios),
    Demand("fast_arpeggios", FINGERING, HASTE, loads.arpeggios, 0.6),
    Demand("chromatic_lines", FINGERING, TEXTURE, loads.chromatic_lines),
    Demand("unpatterned", FINGERING, HASTE, loads.unpatterned),

    Demand("leaps", LEAPS, HASTE, loads.leaps, 1.2),
    Demand("far_leaps", LEAPS, RATE, loads.far_leaps, 1.0),

    Demand("spans", STRETCH, RATE, loads.spans, 0.6),
    Demand("wide_spans", STRETCH, SHARE, loads.wide_spans, 0.6),
    Demand("broken_spans", STRETCH, RATE, loads.broken_spans, 0.3),

    Demand("chords", CHORDS, HASTE, loads.chords, 0.7),
    Demand("chord_changes", CHORDS, RATE, loads.chord_changes, 0.6),
    Demand("double_notes", CHORDS, HASTE, loads.double_notes, 0.7),
    Demand("octaves", CHORDS, HASTE, loads.octaves, 1.2),
    Demand("thickness", CHORDS, TEXTURE, loads.thickness_changes),

    Demand("both_busy", COORDINATION, HASTE, loads.both_busy),
    Demand("far_apart", COORDINATION, TEXTURE, loads.far_apart),
    Demand("crossings", COORDINATION, TEXTURE, loads.crossings),
    Demand("away_from_home", COORDINATION, TEXTURE, loads.away_from_home),
    Demand("held_voices", COORDINATION, TEXTURE, loads.held_voices),

    Demand("uneven_values", RHYTHM, RATE, loads.uneven_values),
    Demand("cross_rhythms", RHYTHM, SHARE, loads.cross_rhythms, 0.6),
    Demand("syncopations", RHYTHM, TEXTURE, loads.syncopations),
    Demand("odd_metres", RHYTHM, TEXTURE, loads.odd_metres),

    Demand("chromatic", READING, TEXTURE, loads.chromatic),
    Demand("clashes", READING, TEXTURE, loads.clashes),
    Demand("black_keys", READING, TEXTURE, loads.black_keys),
    Demand("new_music", READING, RATE, loads.new_music),
    Demand("ledger_lines", READING, TEXTURE, loads.ledger_lines, most=0.25),
)
# fmt: on

IS_TEXTURE = np.array([demand.timing is TEXTURE for demand in DEMANDS])
SKILL_OF_DEMAND = np.array([[d.skill is skill for skill in SKILLS] for d in DEMANDS], dtype=float)
