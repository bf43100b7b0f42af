"""Figures put as a piano teacher would say them."""

from collections.abc import Sequence

import numpy as np

from core.model import note_names
from core.model.bar_range import BarRange
from core.model.score import Bars, Score, TempoChange, TempoOrigin

_INTERVALS = (
    "a unison", "a semitone", "a tone", "a third", "a third", "a fourth", "a tritone", "a fifth",
    "a sixth", "a sixth", "a seventh", "a seventh", "an octave", "a ninth", "a ninth", "a tenth",
    "a tenth", "an eleventh", "an eleventh", "a twelfth", "a thirteenth", "a thirteenth",
    "a fourteenth", "a fourteenth",
)  # fmt: skip
_NUMBERS = (
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
)  # fmt: skip


def number(count: int) -> str:
    """Such as "four" or "16"."""
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else f"{count:,}"


def plural(count: int, noun: str) -> str:
    """Such as "1 bar" or "1,204 notes"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def interval(semitones: int) -> str:
    """Such as "a ninth" or "two octaves and a fifth"."""
    semitones = abs(semitones)
    if semitones < len(_INTERVALS):
        return _INTERVALS[semitones]
    octaves, rest = divmod(semitones, 12)
    return f"{number(octaves)} octaves" + (f" and {_INTERVALS[rest]}" if rest else "")


def rate(per_second: float, things: str = "") -> str:
    """Such as "four a second" or "nine notes a second"; `things` is a plural noun."""
    count, seconds = max(round(per_second), 1), max(round(1 / per_second), 1)
    noun = things.removesuffix("s") if count == 1 else things
    period = "a second" if seconds == 1 else f"every {number(seconds)} seconds"
    return " ".join(filter(None, (number(count), noun, period)))


def bar_range(bars: Bars, first: int, last: int) -> str:
    """Such as "bars 33–36", by printed label, for positions `first` to `last` inclusive."""
    start, end = str(bars.label[first]), str(bars.label[last])
    is_one_bar = start == end and last - first <= 1
    return f"bar {start}" if is_one_bar else f"bars {start}–{end}"


def bar_ranges(bars: Bars, ranges: Sequence[BarRange]) -> str:
    """Such as "bars 3, 9–10 and 33–36"."""
    if len(ranges) == 1:
        return bar_range(bars, *ranges[0])
    *others, last = (bar_range(bars, *each).split(" ", 1)[1] for each in ranges)
    return f"bars {', '.join(others)} and {last}"


def duration(seconds: float) -> str:
    """Such as "45 s", "3 min 4 s" or "1 h 2 min"."""
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    parts = ((hours, "h"), (minutes, "min"), (0 if hours else rest, "s"))
    return " ".join(f"{count} {unit}" for count, unit in parts if count) or "0 s"


def tempo_unit(score: Score, position: int = 0) -> tuple[str, float]:
    """The note in which to show or ask for a bar's tempo: ("dotted quarter", 1.5) in 6/8."""
    qpm = float(score.tempo.qpm_at(score.bars.start_quarter[position]))
    quarters = score.bars.metres[position].tempo_unit_quarter(qpm)
    return (name, quarters) if (name := note_names.value(quarters)) else (note_names.value(1), 1.0)


def metronome_mark(score: Score, bars: BarRange | None = None, factor: float = 1.0) -> str:
    """Such as "dotted quarter = 60" for the opening, or "half = 48 to 60" for bars that vary."""
    name, rates = _tempo_rates(score, bars)
    return f"{name} = {_span(rates, factor)}"


def describe_tempo(score: Score, factor: float = 1.0, bars: BarRange | None = None) -> str:
    """A sentence on the tempo of the opening or of `bars`, its source, and a practice `factor`."""
    tempo = score.tempo
    start, end = _quarters(score, bars)
    onsets = [start, *(c.onset_quarter for c in tempo.changes if start < c.onset_quarter < end)]
    if tempo.origin is not TempoOrigin.USER:
        sources = list(dict.fromkeys(_tempo_source(tempo.cause_at(onset)) for onset in onsets))
        source = ", then ".join(sources[:2]) + (", and so on" if len(sources) > 2 else "")
    elif _tempo_rates(score, bars)[1] == [tempo.qpm[0] / tempo_unit(score)[1]]:
        source = "as you set it"
    else:
        source = "in proportion to the tempo that you set"
    mark = metronome_mark(score, bars, factor).capitalize()
    if factor == 1:
        return f"{mark}, {source}."
    return f"{mark}: {factor:.0%} of {_span(_tempo_rates(score, bars)[1], 1)}, {source}."


def _quarters(score: Score, bars: BarRange | None) -> tuple[float, float]:
    if bars is None:
        return 0.0, 0.0
    return float(score.bars.start_quarter[bars.first]), float(score.bars.end_quarter[bars.last])


def _tempo_rates(score: Score, bars: BarRange | None) -> tuple[str, list[float]]:
    """The name of the tempo's note, and each rate at which it goes, the slowest first."""
    name, unit = tempo_unit(score, bars.first if bars else 0)
    start, end = _quarters(score, bars)
    onsets = score.tempo.onset_quarter
    qpm = score.tempo.qpm_at([start, *onsets[(onsets > start) & (onsets < end)]])
    return name, np.unique(qpm / unit).tolist()


def _span(rates: list[float], factor: float) -> str:
    return " to ".join(dict.fromkeys(f"{rate * factor:.0f}" for rate in (rates[0], rates[-1])))


def _tempo_source(cause: TempoChange) -> str:
    if cause.origin is TempoOrigin.WORD:
        return f"an estimate from “{cause.words}”" if cause.words else "an estimate from a word"
    if cause.origin is TempoOrigin.MARKED:
        return "the file's playback tempo" if cause.is_playback else "as marked in the score"
    return "assumed (an estimate: no tempo was found in the score)"


def doubt_sentence(score: Score) -> str:
    """How far to trust music that was read from pages. Empty where nothing is in doubt."""
    if not len(score.notes):
        return "No music could be read in these pages, so there is no level."
    doubtful = f"{len(score.doubts)} of its {plural(len(score.bars), 'bar')} may be misread"
    if not score.can_be_rated:
        return f"It has no level, because {doubtful}."
    return f"{doubtful}, and cannot be hard passages." if score.doubts else ""
