"""Which notes of one voice in one bar share a beam. Time is in quarter notes."""

from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

from core.model.metre import Metre

_SLACK = 1e-3


class Beamable(NamedTuple):
    """A chord or a rest."""

    start: float  # from where the bar would begin if it were full
    length: float
    has_flag: bool  # False for a rest
    tuplet: Hashable = None  # the same for the members of one tuplet


def beam_unit(metre: Metre) -> float:
    """The stretch that one beam covers: a dotted beat, or else a quarter."""
    is_dotted = metre.pulse_quarter * metre.beat_type == 12
    return metre.pulse_quarter if is_dotted else 1.0


def is_in_halves(metre: Metre) -> bool:
    """Whether the bar falls into half notes, as in 2/4, 4/4 and 3/2."""
    return beam_unit(metre) == 1 and (metre.beat_type <= 2 or metre.bar_quarter in (2, 4))


def beam_states(symbols: Sequence[Beamable], metre: Metre) -> list[str]:
    """For each symbol, MusicXML's "begin", "continue" or "end"; empty where it has no beam.

    Beams go by the beat, and plain eighths by the half bar. No beam crosses a tuplet's edge,
    because Verovio cannot nest the two when they overlap in part.
    """
    unit, in_halves = beam_unit(metre), is_in_halves(metre)
    uneven_halves = {(s.start + _SLACK) // 2 for s in symbols if abs(s.length - 0.5) > _SLACK}

    def group(symbol: Beamable) -> Hashable:
        if not symbol.has_flag:
            return None
        if symbol.tuplet is not None:
            return "tuplet", symbol.tuplet
        beat = (symbol.start + _SLACK) // unit
        return beat - beat % 2 if in_halves and beat // 2 not in uneven_halves else beat

    states: list[str] = []
    for key, members in groupby(symbols, key=group):
        count = len(list(members))
        is_beamed = key is not None and count > 1
        states += ["begin", *["continue"] * (count - 2), "end"] if is_beamed else [""] * count
    return states
