"""Where the metronome and the count-in click, and what they sound like."""

from dataclasses import dataclass

import numpy as np

from core.model.score import Bars, Bools, Floats, Score, Table

_SLACK_QUARTER = 1e-6
_MOST_BEATS = 64  # in one bar, however long a cadenza fills it
_FEWEST_COUNTED = 2


@dataclass(frozen=True, eq=False)
class Clicks(Table):
    onset_seconds: Floats
    is_downbeat: Bools


def lead_quarters(bars: Bars) -> Floats:
    """How much of each bar lies before it: in a pickup, or in the second half of a split bar."""
    missing = np.maximum(bars.metre_quarter - bars.length_quarter, 0)
    completes_last = abs(missing[1:] - bars.length_quarter[:-1]) < _SLACK_QUARTER
    is_late = np.append(True, completes_last)
    for bar in np.flatnonzero(is_late[1:]):
        is_late[bar + 1] = not (is_late[bar] and missing[bar] > 0)  # that one ended its bar
    return np.where(is_late, missing, 0.0)


def metronome(score: Score, leads: Floats) -> Clicks:
    bars, beat = score.bars, score.bars.beat_quarter
    first = np.ceil(leads / beat - _SLACK_QUARTER)
    stop = np.ceil((leads + bars.length_quarter) / beat - _SLACK_QUARTER)
    counts = np.clip(stop - first, 0, _MOST_BEATS).astype(np.int64)
    bar = np.repeat(np.arange(len(bars)), counts)
    number = first[bar] + np.arange(len(bar)) - (np.cumsum(counts) - counts)[bar]
    quarters = bars.start_quarter[bar] + np.maximum(number * beat[bar] - leads[bar], 0)
    return Clicks(score.tempo.seconds_at(quarters), number == 0)


def count_in(score: Score, lead: float) -> Clicks:
    """A bar of clicks before time 0, or the beats that lead to a pickup."""
    beat, metre = score.bars.beat_quarter[0], score.bars.metre_quarter[0]
    while lead <= (_FEWEST_COUNTED - 1) * beat + _SLACK_QUARTER:
        lead += metre
    numbers = np.arange(np.ceil(lead / beat - _SLACK_QUARTER))[-_MOST_BEATS:]
    seconds = (numbers * beat - lead) * 60 / score.tempo.qpm[0]
    return Clicks(seconds, numbers % round(metre / beat) == 0)


def click_sound(is_downbeat: bool, sample_rate: int) -> Floats:
    """Made here because a SoundFont that holds only a piano has no woodblock."""
    seconds = np.arange(sample_rate // 20) / sample_rate
    hertz, volume = (2100, 0.35) if is_downbeat else (1600, 0.25)
    return np.asarray(volume * np.sin(2 * np.pi * hertz * seconds) * np.exp(-seconds / 0.007))
