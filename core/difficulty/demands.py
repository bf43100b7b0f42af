"""The demands that music makes on one hand, each declared once.

A demand gives every stroke a load, and its timing says how the loads of a bar add up. No timing
falls as the tempo rises, so slower is never harder.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.difficulty import loads
from core.difficulty.playing import Playing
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


class Timing(Enum):
    RATE = auto()  # load a second
    HASTE = auto()  # load a second, each divided by the time that the hand has for it
    SPRINT = auto()  # the same, counting only the pace beyond an easy one
    SHARE = auto()  # the mean load of a stroke, scaled by how busy the hand is in the bar
    TEXTURE = auto()  # the same, with the mean taken over the surrounding music


@dataclass(frozen=True)
class Demand:
    key: str
    skill: Skill
    timing: Timing
    load: Callable[[Playing], loads.Loads]
    # The labelled pieces cannot tell apart demands that go together in them, and would let one
    # speak for all. So a fit must keep a demand's weight within these.
    least: float = 0.1
    most: float = np.inf


RATE, HASTE, SPRINT, SHARE, TEXTURE = Timing

# fmt: off
DEMANDS = (
    Demand("pace", SPEED, HASTE, loads.every_stroke, 1.0),
    Demand("changes", SPEED, HASTE, loads.unfamiliar, 0.3),
    Demand("velocity", SPEED, SPRINT, loads.other_keys, 0.3),
    Demand("stamina", SPEED, HASTE, loads.sustained),
    Demand("runs", SPEED, HASTE, loads.runs, 0.3),
    Demand("repetitions", SPEED, HASTE, loads.repetitions, 0.5),
    Demand("ornaments", SPEED, RATE, loads.ornaments, 0.5),

    Demand("shifts", FINGERING, RATE, loads.shifts, 0.3),
    Demand("roaming", FINGERING, TEXTURE, loads.roaming),
    Demand("awkward_moves", FINGERING, HASTE, loads.awkward_moves),
    Demand("thumb_on_black", FINGERING, TEXTURE, loads.thumb_on_black),
    Demand("turns", FINGERING, HASTE, loads.turns),
    Demand("loops", FINGERING, HASTE, loads.loops, 3.0),
    Demand("arpeggios", FINGERING, TEXTURE, loads.arpeggios),
    Demand("fast_arpeggios", FINGERING, HASTE, loads.arpeggios, 0.5),
    Demand("chromatic_lines", FINGERING, TEXTURE, loads.chromatic_lines),
    Demand("unpatterned", FINGERING, HASTE, loads.unpatterned),

    Demand("leaps", LEAPS, HASTE, loads.leaps, 1.0),
    Demand("far_leaps", LEAPS, RATE, loads.far_leaps, 0.7),

    Demand("spans", STRETCH, RATE, loads.spans, 0.5),
    Demand("wide_spans", STRETCH, SHARE, loads.wide_spans, 0.5),
    Demand("broken_spans", STRETCH, RATE, loads.broken_spans, 0.2),

    Demand("chords", CHORDS, HASTE, loads.chords, 0.5),
    Demand("chord_changes", CHORDS, RATE, loads.new_chords, 0.5),
    Demand("new_chords", CHORDS, SHARE, loads.new_chords, most=0.8),
    Demand("double_notes", CHORDS, HASTE, loads.double_notes, 0.6),
    Demand("octaves", CHORDS, HASTE, loads.octaves, 0.9),
    Demand("thickness", CHORDS, TEXTURE, loads.thickness_changes),

    Demand("both_busy", COORDINATION, HASTE, loads.both_busy),
    Demand("far_apart", COORDINATION, TEXTURE, loads.far_apart),
    Demand("crossings", COORDINATION, TEXTURE, loads.crossings),
    Demand("shared_keys", COORDINATION, TEXTURE, loads.shared_keys),
    Demand("across_the_body", COORDINATION, TEXTURE, loads.across_the_body),
    Demand("held_voices", COORDINATION, TEXTURE, loads.voices),

    Demand("uneven_values", RHYTHM, RATE, loads.uneven_values, 0.25),
    Demand("cross_rhythms", RHYTHM, SHARE, loads.cross_rhythms, 0.5),
    Demand("syncopations", RHYTHM, TEXTURE, loads.syncopations),
    Demand("odd_metres", RHYTHM, TEXTURE, loads.odd_metres),

    Demand("chromatic", READING, TEXTURE, loads.chromatic),
    Demand("clashes", READING, TEXTURE, loads.clashes),
    Demand("black_keys", READING, TEXTURE, loads.black_keys),
    Demand("new_music", READING, RATE, loads.new_music),
    Demand("outer_registers", READING, TEXTURE, loads.outer_registers, most=0.3),
)
# fmt: on

IS_TEXTURE = np.array([demand.timing is TEXTURE for demand in DEMANDS])
SKILL_OF_DEMAND = np.array([[d.skill is skill for skill in SKILLS] for d in DEMANDS], dtype=float)
