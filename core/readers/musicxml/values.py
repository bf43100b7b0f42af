"""The values inside a MusicXML note. A file repeats few of them, so each is worked out once.

Those that a note cannot do without raise ValueError, KeyError or OverflowError if damaged.
"""

import math
from functools import lru_cache

from core.model.pitch import spelled
from core.support.markup import number

MOST_STAVES_A_PART = 16


@lru_cache(maxsize=1024)
def read_pitch(*texts: str | None) -> tuple[int, int]:
    """MIDI number and spelling, from step, alteration if any, and octave."""
    step, *alters, octave = (text or "" for text in texts)
    step = step.strip().upper()
    alter = round(float(alters[0] or 0)) if alters else 0
    if abs(alter) > 12 or abs(int(octave)) > 12:
        raise ValueError(texts)
    return spelled(step, alter, int(octave))


@lru_cache(maxsize=1024)
def read_length(text: str | None) -> float:
    divisions = float(text or "")
    if not 0 <= divisions < 1e15:
        raise ValueError(text)
    return divisions


@lru_cache(maxsize=64)
def read_staff(text: str | None) -> int:
    return min(max(int(text or 1), 1), MOST_STAVES_A_PART) - 1


@lru_cache(maxsize=256)
def read_velocity(percent_of_forte: str) -> int:
    return min(max(round(number(percent_of_forte, 0) * 0.9), 0), 127)


@lru_cache(maxsize=1024)
def tuplet_rounding(duration: float, divisions: float, actual_notes: str) -> float:
    """What a tuplet's note lost when its length was rounded to whole divisions."""
    count = number(actual_notes, 0)
    if count < 1 or abs(math.remainder(duration * count * 16, 1)) < 1e-9:
        return 0.0
    # The whole tuplet lasts a round time: take the roundest that is within the error.
    for grid in (1, 2, 4, 8, 16):
        exact = round(duration * count * grid) / grid / count
        if exact and abs(exact - duration) * divisions < 0.999:
            return exact - duration
    return 0.0
