"""The sustaining pedal in seconds, and how long it lets each note sound."""

from dataclasses import dataclass, replace

import numpy as np

from core.model.score import Floats, Hand, Score, Table
from core.playback.keystrokes import Keystrokes

# A pianist lifts on the beat and presses just after it, so that the last harmony is not caught.
_CHANGE_SECONDS = 0.03


@dataclass(frozen=True, eq=False)
class Presses(Table):
    down_seconds: Floats
    up_seconds: Floats


def presses(score: Score) -> Presses:
    """A recording's pedal is left as it was played."""
    down, up = map(score.tempo.seconds_at, (score.pedal.down_quarter, score.pedal.up_quarter))
    down = down + (0.0 if score.is_live else _CHANGE_SECONDS)
    return Presses(down, up).take(up > down)


def sustained(keys: Keystrokes, pedal: Presses) -> Keystrokes:
    """The pianist's notes, each ending when its damper falls or its string is struck again."""
    if not len(pedal) or not len(keys):
        return keys
    press = pedal.down_seconds.searchsorted(keys.end_seconds) - 1
    is_caught = (press >= 0) & (keys.hand != Hand.NONE)
    damped = np.where(is_caught, pedal.up_seconds[press], 0.0)
    order = np.lexsort((keys.onset_seconds, keys.pitch_midi, keys.hand))
    is_same = (np.diff(keys.pitch_midi[order]) == 0) & (np.diff(keys.hand[order]) == 0)
    again = np.full(len(keys), np.inf)
    again[order[:-1][is_same]] = keys.onset_seconds[order[1:][is_same]]
    return replace(keys, end_seconds=np.maximum(keys.end_seconds, np.minimum(damped, again)))
