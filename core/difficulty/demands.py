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
    name: str
    facts: str  # follows the name in a reason; `e` is the ReasonFacts
    # The labelled pieces cannot tell apart demands that go together in them, and would let one
    # speak for all. So a fit must keep a demand's weight within these.
    least: float = 0.15
    most: float = np.inf


RATE, HASTE, SHARE, TEXTURE = Timing

# fmt: off
DEMANDS = (
    Demand("pace", SPEED, HASTE, loads.every, "", "{e.speed}{e.figuration}", 1.2),
    Demand("changes", SPEED, HASTE, loads.changes, "", "{e.speed}{e.figuration}", 0.4),
    Demand("stamina", SPEED, HASTE, loads.sustained, "", "{e.speed}, without a break"),
    Demand("runs", SPEED, HASTE, loads.runs, "", "{e.speed} in runs", 0.3),
    Demand("repetitions", SPEED, HASTE, loads.repetitions, "repeated ", "{e.kind}, {e.at_pace}",
           0.6),
    Demand("ornaments", SPEED, RATE, loads.ornaments, "", "{e.ornaments}", 0.7),

    Demand("shifts", FINGERING, RATE, loads.shifts, "changes of hand position", ", {e.often}"),
    Demand("roaming", FINGERING, TEXTURE, loads.shifts, "changes of hand position",
           " across {e.compass}"),
    Demand("turns", FINGERING, HASTE, loads.turns, "changes of direction", ", {e.often}"),
    Demand("arpeggios", FINGERING, TEXTURE, loads.arpeggios, "arpeggios", " across {e.compass}"),
    Demand("fast_arpeggios", FINGERING, HASTE, loads.arpeggios, "arpeggios",
           " across {e.compass}, {e.speed}", 0.6),
    Demand("chromatic_lines", FINGERING, TEXTURE, loads.chromatic_lines, "chromatic figures",
           " across {e.compass}"),
    Demand("unpatterned", FINGERING, HASTE, loads.unpatterned, "passagework",
           " across {e.compass}, {e.speed}"),

    Demand("leaps", LEAPS, HASTE, loads.leaps, "leaps", " of up to {e.leap}, {e.often}", 1.2),
    Demand("far_leaps", LEAPS, RATE, loads.far_leaps, "leaps", " of up to {e.leap}, {e.often}",
           1.0),

    Demand("spans", STRETCH, RATE, loads.spans, "stretches", " of up to {e.span}, {e.often}", 0.6),
    Demand("wide_spans", STRETCH, SHARE, loads.wide_spans, "stretches", " of up to {e.span}", 0.6),
    Demand("broken_spans", STRETCH, RATE, loads.broken_spans, "figures",
           " that span up to {e.figure}{e.figuration}", 0.3),

    Demand("chords", CHORDS, HASTE, loads.chords, "", "{e.thickness}, {e.at_pace}", 0.7),
    Demand("chord_changes", CHORDS, RATE, loads.chord_changes, "changing ",
           "{e.thickness}, {e.often}", 0.6),
    Demand("double_notes", CHORDS, HASTE, loads.double_notes, "moving ", "{e.chords}, {e.at_pace}",
           0.7),
    Demand("octaves", CHORDS, HASTE, loads.octaves, "moving octaves", ", {e.at_pace}", 1.2),
    Demand("thickness", CHORDS, TEXTURE, loads.thickness_changes,
           "chords and single notes in turn", ", {e.often}"),

    Demand("both_busy", COORDINATION, HASTE, loads.both_busy, "",
           "{e.speed} against a moving line in the other hand"),
    Demand("far_apart", COORDINATION, TEXTURE, loads.far_apart, "playing far from the other hand",
           ", by up to {e.distance}"),
    Demand("crossings", COORDINATION, TEXTURE, loads.crossings,
           "crossing or overlapping the other hand", ", on {e.share}"),
    Demand("away_from_home", COORDINATION, TEXTURE, loads.away_from_home,
           "playing in the other hand's register", ", for {e.share}"),
    Demand("held_voices", COORDINATION, TEXTURE, loads.held_voices,
           "one voice held while another moves", ", on {e.share}"),

    Demand("uneven_values", RHYTHM, RATE, loads.uneven_values, "dotted or uneven rhythms",
           ", on {e.share}"),
    Demand("cross_rhythms", RHYTHM, SHARE, loads.cross_rhythms,
           "cross-rhythms against the other hand", ", {e.speed}", 0.6),
    Demand("syncopations", RHYTHM, TEXTURE, loads.syncopations, "syncopation", ", on {e.share}"),
    Demand("odd_metres", RHYTHM, TEXTURE, loads.odd_metres, "an irregular or changing metre", ""),

    Demand("chromatic", READING, TEXTURE, loads.chromatic, "chromatic harmony",
           ", with {e.pitches} notes close together"),
    Demand("clashes", READING, TEXTURE, loads.clashes, "clashing notes", ", {e.often}"),
    Demand("black_keys", READING, TEXTURE, loads.black_keys, "black keys", ", on {e.share}"),
    Demand("new_music", READING, RATE, loads.new_music, "music not met before", ", {e.speed}"),
    Demand("ledger_lines", READING, TEXTURE, loads.ledger_lines, "ledger lines",
           ", for {e.share}", most=0.25),
)
# fmt: on

IS_TEXTURE = np.array([demand.timing is TEXTURE for demand in DEMANDS])
SKILL_OF_DEMAND = np.array([[d.skill is skill for skill in SKILLS] for d in DEMANDS], dtype=float)
