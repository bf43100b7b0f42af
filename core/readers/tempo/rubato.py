"""Fermatas, ritardandos and accelerandos as bends of the tempo, which only playback follows."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from core.model.score import Bars, Floats, Tempo, TempoBend
from core.readers.tempo.mark import TempoMark
from core.readers.tempo.tempo_words import Cue, interpret

_BARS_OF_A_CHANGE = 2  # where nothing soon says to stop
_MOST_BARS_OF_A_CHANGE = 8
_HOLD_SECONDS = (0.6, 2.5)  # the least and the most that a fermata adds
_SLACK_QUARTER = 0.01


def tempo_bends(
    marks: Sequence[TempoMark],
    fermatas: Iterable[tuple[float, float]],
    bars: Bars,
    tempo: Tempo,
    onsets: Floats,
) -> tuple[TempoBend, ...]:
    """`fermatas` are the start and end of each held note or rest; `onsets` are those of all notes.

    Where the file's own playback tempo already makes a change, it is not made twice.
    """
    return (*_gradual_changes(marks, bars, tempo), *_holds(fermatas, tempo, onsets))


def _gradual_changes(marks: Sequence[TempoMark], bars: Bars, tempo: Tempo) -> Iterator[TempoBend]:
    changes: dict[float, tuple[int, float]] = {}  # by onset: the bar, and the share it reaches
    stops = [float(bars.end_quarter[-1])]
    for mark in marks:
        meaning = interpret(mark.text)
        onset = float(bars.start_quarter[mark.bar] + mark.offset_quarter)
        if meaning and meaning.cue is Cue.PASSING:
            if meaning.value:
                changes.setdefault(onset, (mark.bar, meaning.value))
        elif mark.metronome or (meaning and meaning.cue is not Cue.MOOD):
            stops.append(onset)
    stops = sorted(stops)
    reached = 0.0
    for start, (bar, share) in sorted(changes.items()):
        if start < reached or start >= stops[-1]:
            continue
        short, long = (
            float(bars.end_quarter[min(bar + count - 1, len(bars) - 1)])
            for count in (_BARS_OF_A_CHANGE, _MOST_BARS_OF_A_CHANGE)
        )
        stop = stops[int(np.searchsorted(stops, start, "right"))]
        end = stop if stop <= long else short
        # A slowing and a quickening cut each other short; a repeated word only goes on.
        turns = (at for at, (_, to) in changes.items() if at > start and (to > 1) != (share > 1))
        reached = end = min(end, min(turns, default=end))
        if not _is_played_out(tempo, start, end, share):
            yield TempoBend(start, end, 1.0, share)


def _holds(
    fermatas: Iterable[tuple[float, float]], tempo: Tempo, onsets: Floats
) -> Iterator[TempoBend]:
    """Fermatas that overlap are one, and the music waits after the last note to start under it."""
    reached = -1.0
    for start, end in sorted(fermatas, key=lambda held: (held[1], -held[0])):
        if start < reached - _SLACK_QUARTER or end - start < 2 * _SLACK_QUARTER:
            continue
        reached = end
        latest = onsets[max(int(onsets.searchsorted(end - _SLACK_QUARTER)) - 1, 0)]
        middle = (max(start, min(float(latest), end - _SLACK_QUARTER)) + end) / 2
        if not _is_played_out(tempo, start, end, 0.5):
            began, waits, ends = tempo.seconds_at([start, middle, end]).tolist()
            extra = min(max(ends - began, _HOLD_SECONDS[0]), _HOLD_SECONDS[1])
            share = (ends - waits) / (ends - waits + extra)
            yield TempoBend(middle, end, share, share)


def _is_played_out(tempo: Tempo, start: float, end: float, share: float) -> bool:
    """Whether the tempo itself steps the same way between two moments."""
    first, stop = tempo.onset_quarter.searchsorted([start - _SLACK_QUARTER, end - _SLACK_QUARTER])
    steps = np.diff(tempo.qpm[max(first - 1, 0) : stop])
    return bool((steps * (share - 1) > 0).any())
