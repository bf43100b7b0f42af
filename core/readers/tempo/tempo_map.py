"""Turning a score's metronome marks, playback tempos and words into one tempo map."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from core.model.metre import FASTEST_QPM, SLOWEST_QPM, Metre
from core.model.score import Bars, Tempo, TempoChange, TempoOrigin
from core.readers.tempo.defaults import without_defaults
from core.readers.tempo.mark import TempoMark
from core.readers.tempo.metronome import words_only
from core.readers.tempo.tempo_words import Cue, Meaning, interpret, interpret_heading

ASSUMED_QPM = 100.0
_LONGEST_EPISODE_BARS = 8  # "a tempo" after more than this means the new tempo, not the old
# The length of one note value over another's, where an edition has printed the wrong one.
_MISPRINTS = (1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 2, 2, 3, 4)


class _Number(NamedTuple):
    qpm: float
    is_playback: bool


def first_full_bar(bars: Bars, first_onset: float) -> int:
    """The first bar that is neither silent nor a pickup, whether cut short or padded with rests."""
    bar = int(np.searchsorted(bars.start_quarter, first_onset, "right")) - 1
    is_short = bars.length_quarter[bar] < bars.metre_quarter[bar]
    is_padded = first_onset - bars.start_quarter[bar] >= bars.metre_quarter[bar] / 2
    return min(bar + int(is_short or is_padded), len(bars) - 1)


def stepped(steps: dict[float, float], origin: TempoOrigin, words: str = "") -> Tempo:
    """From the quarter notes a minute at each onset."""
    onsets, rates = np.array(sorted(steps.items())).T
    changes = np.diff(rates, prepend=0) != 0
    return Tempo(onsets[changes], rates[changes], origin, words)


def build_tempo(
    marks: Sequence[TempoMark], headings: Sequence[str], bars: Bars, first_onset: float
) -> Tempo:
    """A number wins unless it is an editor's default, else a word read with the metre, else 100."""
    marks = [_past_the_barline(mark, bars) for mark in marks]
    marks.sort(key=lambda mark: (mark.bar, mark.offset_quarter))
    first_full = first_full_bar(bars, first_onset)
    texts = [mark.text for mark in marks if mark.bar <= first_full]
    meaning, words = _opening_words(texts, headings)
    headed = [TempoMark(first_full, 0.0, heading) for heading in headings]
    marks = without_defaults([*marks, *headed], bars.metres, first_full, meaning)[: len(marks)]
    by_bar = {bar: list(group) for bar, group in groupby(marks, key=lambda mark: mark.bar)}
    numbers = {bar: found for bar in by_bar if (found := _numbers(by_bar[bar], bars))}

    if opening := next((numbers[b] for b in numbers if b <= first_full), _numbers(headed, bars)):
        (qpm, is_playback), origin = next(iter(opening.values())), TempoOrigin.MARKED
    elif meaning:
        qpm, is_playback, origin = meaning.qpm(bars.metres[first_full]), False, TempoOrigin.WORD
    else:
        qpm, is_playback, origin = ASSUMED_QPM, False, TempoOrigin.ASSUMED

    conductor = _Conductor(qpm, meaning, bars.metres[first_full])
    steps = {0.0: qpm}
    causes = {qpm: TempoChange(0.0, origin, words, is_playback)}  # of each tempo met so far
    changes = {}
    for bar, in_bar in by_bar.items():
        start = float(bars.start_quarter[bar])
        for offset, number in numbers.get(bar, {}).items():
            steps[start + offset] = number.qpm
            cause = TempoChange(start + offset, TempoOrigin.MARKED, "", number.is_playback)
            changes[start + offset] = cause
            if not number.is_playback or number.qpm not in causes:
                causes[number.qpm] = cause
            said = [interpret(mark.text) for mark in in_bar if mark.offset_quarter == offset]
            conductor.take_number(number.qpm, next(filter(None, said), None), bars.metres[bar])
        # Words are often anchored a bar away from the number that goes with them.
        if bar > first_full and bar not in numbers:
            is_beside_number = bar - 1 in numbers or bar + 1 in numbers
            for mark in in_bar:
                if worded := conductor.follow(mark, bars.metres[bar], is_beside_number):
                    onset = start + mark.offset_quarter
                    cause = TempoChange(onset, TempoOrigin.WORD, words_only(mark.text))
                    steps[onset] = worded
                    changes[onset] = causes.setdefault(worded, cause)._replace(onset_quarter=onset)
                    break
    tempo = stepped(steps, origin, words)
    later = tuple(changes[onset] for onset in tempo.onset_quarter[1:].tolist())
    return replace(tempo, is_playback=is_playback, changes=later)


def _past_the_barline(mark: TempoMark, bars: Bars) -> TempoMark:
    """A mark that stands after a bar's last note heads the next bar."""
    if mark.bar + 1 < len(bars) and mark.offset_quarter > bars.length_quarter[mark.bar] - 1e-6:
        return mark._replace(bar=mark.bar + 1, offset_quarter=0.0)
    return mark


class _Conductor:
    """Follows the words that change the tempo where no number does."""

    def __init__(self, qpm: float, meaning: Meaning | None, metre: Metre) -> None:
        self.first = self.main = self.settled = qpm
        self.known = {(meaning, metre): qpm}
        self.episode: tuple[int, float] | None = None  # its first bar, and the tempo before it

    def take_number(self, qpm: float, meaning: Meaning | None, metre: Metre) -> None:
        if meaning is None or meaning.cue is not Cue.PASSING:
            self.main = self.settled = qpm
            self.known.setdefault((meaning, metre), qpm)
            self.episode = None

    def follow(self, mark: TempoMark, metre: Metre, beside_number: bool) -> float | None:
        meaning = interpret(mark.text)
        if meaning is None or meaning.cue in (Cue.MOOD, Cue.PASSING):
            return None
        episode, before = self.episode, self.settled
        if meaning.cue is Cue.FIRST:
            self.main = self.settled = self.first
            self.episode = None
        elif meaning.cue is Cue.RESUME:
            if episode and mark.bar - episode[0] <= _LONGEST_EPISODE_BARS:
                self.main = self.settled = episode[1]
            self.episode = None
        elif beside_number or not meaning.is_heading:
            return None
        elif meaning.cue is Cue.CHANGE:
            # Saying "più lento" at each return of a theme does not slow it further every time.
            low, high = sorted((self.main, self.main * meaning.value))
            changed = min(max(before * meaning.value, low, SLOWEST_QPM), high, FASTEST_QPM)
            self.settled, self.episode = round(changed), (mark.bar, before)
        else:
            self.main = self.settled = self.known.get((meaning, metre)) or meaning.qpm(metre)
            self.episode = mark.bar, before
        return self.settled


def _opening_words(texts: Sequence[str], headings: Sequence[str]) -> tuple[Meaning | None, str]:
    said = [(interpret(text), text) for text in texts]
    said += [(interpret_heading(text), text) for text in headings]
    for cue in (Cue.PACE, Cue.DANCE, Cue.MOOD):
        for meaning, text in said:
            if meaning and meaning.cue is cue:
                is_title = text not in texts and len(text.split()) > 2
                return meaning, meaning.words.capitalize() if is_title else words_only(text)
    return None, ""


def _numbers(marks: list[TempoMark], bars: Bars) -> dict[float, _Number]:
    """The tempo at each offset of one bar that has a number."""
    numbers = {}
    for offset, group in groupby(marks, key=lambda mark: mark.offset_quarter):
        if number := _number(list(group), bars.metres[marks[0].bar]):
            numbers[offset] = number
    return numbers


def _number(marks: list[TempoMark], metre: Metre) -> _Number | None:
    """Of marks at one place. The printed number wins, but playback may know its note better."""
    printed = [found for mark in marks if (found := mark.metronome)]
    printed.sort(key=lambda found: found.unit_quarter is None)
    # A number outside the limits is a trick to make playback pause or skip.
    stated = [qpm for each in printed if SLOWEST_QPM <= (qpm := each.qpm(metre)) <= FASTEST_QPM]
    played = [mark.playback_qpm or 0 for mark in reversed(marks)]
    playback = next((round(qpm, 2) for qpm in played if SLOWEST_QPM <= qpm <= FASTEST_QPM), None)
    if not stated:
        return _Number(playback, is_playback=True) if playback else None
    if playback and any(abs(playback / stated[0] / ratio - 1) < 0.01 for ratio in _MISPRINTS):
        if printed[0].unit_quarter is None:
            return _Number(playback, is_playback=False)
        # Old editions misprint the note of a mark, and encoders put that right in the playback
        # tempo. But one that only repeats the printed figure has ignored the note.
        if playback != printed[0].per_minute:
            return _Number(playback, is_playback=True)
    return _Number(round(stated[0], 2), is_playback=False)
