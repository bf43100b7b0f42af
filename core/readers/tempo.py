"""Turning a score's metronome marks, playback tempos and words into one tempo map."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from core.readers.metronome import typed_mark, words_only
from core.readers.tempo_words import Cue, interpret
from core.score import Bars, Tempo, TempoSource

ASSUMED_QPM = 100.0
# Outside this range a number is a trick to make playback pause or skip, and not a tempo.
_SLOWEST_QPM, _FASTEST_QPM = 10.0, 600.0


class TempoMark(NamedTuple):
    bar: int
    offset_quarter: float
    text: str = ""
    printed_qpm: float | None = None
    playback_qpm: float | None = None


def concerns_tempo(text: str) -> bool:
    return bool(interpret(text) or typed_mark(text))


def build_tempo(marks: Sequence[TempoMark], headings: Sequence[str], bars: Bars) -> Tempo:
    """A number wins, else a word read with the metre, else 100."""
    marks = sorted(marks, key=lambda mark: (mark.bar, mark.offset_quarter))
    has_pickup = len(bars) > 1 and bars.length_quarter[0] < bars.metre_quarter[0]
    opening_bar = int(has_pickup)
    opening = [mark for mark in marks if mark.bar <= opening_bar]
    qpm, source, words = _opening(opening, headings, bars, opening_bar)
    steps = {0.0: qpm}
    first = settled = qpm
    for bar, group in groupby(marks, key=lambda mark: mark.bar):
        in_bar = list(group)
        start = float(bars.start_quarter[bar])
        if numbers := _numbers(in_bar, bars):
            steps |= {start + offset: number for offset, number in numbers.items()}
            if any(mark.printed_qpm or mark.text for mark in in_bar):
                settled = next(iter(numbers.values()))
        elif bar > opening_bar:
            for mark in in_bar:
                if worded := _later_words(mark.text, bars, bar, first, settled):
                    steps[start + mark.offset_quarter] = settled = worded
                    break
    onsets, rates = np.array(sorted(steps.items())).T
    changes = np.concatenate([[True], np.diff(rates) != 0])
    return Tempo(onsets[changes], rates[changes], source, words)


def _opening(
    marks: list[TempoMark], headings: Sequence[str], bars: Bars, bar: int
) -> tuple[float, TempoSource, str]:
    texts = [mark.text for mark in marks] + list(headings)
    meanings = [
        (meaning, text)
        for cue in (Cue.PACE, Cue.DANCE, Cue.MOOD)
        for text in texts
        if (meaning := interpret(text)) and meaning.cue is cue
    ]
    words = words_only(meanings[0][1]) if meanings else ""
    for each in (0, bar):
        if numbers := _numbers([mark for mark in marks if mark.bar == each], bars):
            return next(iter(numbers.values())), TempoSource.MARKED, words
    if numbers := _numbers([TempoMark(bar, 0.0, heading) for heading in headings], bars):
        return numbers[0.0], TempoSource.MARKED, words
    if meanings:
        return round(meanings[0][0].qpm(*_metre(bars, bar))), TempoSource.WORD, words
    return ASSUMED_QPM, TempoSource.ASSUMED, ""


def _numbers(marks: list[TempoMark], bars: Bars) -> dict[float, float]:
    """The tempo at each offset of one bar that has a number. Print counts above playback."""
    numbers = {}
    for offset, group in groupby(marks, key=lambda mark: mark.offset_quarter):
        printed, playback, guessed = [], [], []
        for mark in group:
            printed.append(mark.printed_qpm)
            playback.append(mark.playback_qpm)
            if typed := typed_mark(mark.text):
                if typed.unit_quarter:
                    printed.append(typed.per_minute * typed.unit_quarter * (1 + typed.dotted / 2))
                else:
                    beat = _beat_quarter(*_metre(bars, mark.bar), typed.dotted)
                    guessed.append(typed.per_minute * beat)
        for qpm in (*printed, *playback[::-1], *guessed):
            if qpm and _SLOWEST_QPM <= qpm <= _FASTEST_QPM:
                numbers[offset] = round(qpm, 2)
                break
    return numbers


def _later_words(text: str, bars: Bars, bar: int, first: float, settled: float) -> float | None:
    meaning = interpret(text)
    if meaning is None or meaning.cue is Cue.MOOD:
        return None
    if meaning.cue is Cue.FIRST:
        return first
    if meaning.cue is Cue.RESUME:
        return settled
    # A new tempo is headed with a capital. In lower case, "lento" or "più mosso" soon passes.
    if not text.lstrip("([ ")[:1].isupper():
        return None
    if meaning.cue is Cue.CHANGE:
        return min(max(settled * meaning.value, _SLOWEST_QPM), _FASTEST_QPM)
    return round(meaning.qpm(*_metre(bars, bar)))


def _metre(bars: Bars, bar: int) -> tuple[int, int]:
    return int(bars.beats[bar]), int(bars.beat_type[bar])


def _beat_quarter(beats: int, beat_type: int, dotted: bool) -> float:
    """The note that a metronome mark most likely counts, where it does not show one."""
    return (3 if dotted or (beats % 3 == 0 and beats > 3) else 1) * 4 / beat_type
