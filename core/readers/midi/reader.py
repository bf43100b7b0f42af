"""Standard MIDI Files, as a Score. docs/midi.md gives the method.

`Notes.written_id` is a note's place among the keys pressed, in order of time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from core.model.score import (
    Bars,
    Floats,
    Hand,
    Ints,
    Marking,
    Notes,
    Pedal,
    Score,
    Tempo,
    TempoChange,
    TempoOrigin,
)
from core.readers.guesses import Guess
from core.readers.midi.bars import MetreChange, bars_from_metres
from core.readers.midi.events import Events, Keys, read_events, texts
from core.readers.midi.grouping import regrouped
from core.readers.midi.parts import Layout, lay_out
from core.readers.midi.playback import as_written
from core.readers.midi.spelling import bar_signatures, spell
from core.readers.midi.timing import Timing, chord_leaders, on_the_grid, recognise_timing
from core.readers.parts import choose_parts
from core.readers.pedalling import recorded_pedal
from core.readers.tempo.tempo_map import ASSUMED_QPM, first_full_bar, stepped
from core.readers.titles import real_name
from core.support import limits
from core.support.errors import HardbarsError

_DEFAULT_QPM = 120.0  # the standard's, at which every player plays a file that sets none
_SHORTEST = 1 / 64  # quarters


@dataclass(frozen=True)
class _Clock:
    """Turns ticks into quarters. A live recording's quarters are half seconds."""

    ticks_per_quarter: float
    file_tempo: Tempo
    is_live: bool

    @property
    def tempo(self) -> Tempo:
        steady = Tempo(np.zeros(1), np.array([_DEFAULT_QPM]), TempoOrigin.MARKED)
        return steady if self.is_live else self.file_tempo

    def quarters(self, ticks: ArrayLike) -> Floats:
        counted = np.asarray(ticks, dtype=np.float64) / self.ticks_per_quarter
        return self.file_tempo.seconds_at(counted) * _DEFAULT_QPM / 60 if self.is_live else counted

    def onsets(self, events: Sequence[tuple[int, int, object]]) -> list[float]:
        return list(self.quarters([tick for tick, _, _ in events]).tolist())


def read_midi(data: bytes, chosen: tuple[int, ...]) -> Score:
    """The file's notes, without hands. An error is a bare cause."""
    events = read_events(data)
    keys = events.keys()
    if not len(keys):
        raise HardbarsError("it holds no pitched notes")
    keys = keys.take(np.lexsort((keys.pitch_midi, keys.on_tick)))
    layout = lay_out(events, keys)
    played_parts = choose_parts(layout.parts, chosen)
    timing = recognise_timing(keys.on_tick, events.ticks_per_quarter)
    clock = _Clock(events.ticks_per_quarter, _playing_tempo(events), is_live=timing is Timing.LIVE)
    notes = _notes(keys, layout, clock, timing)
    bars = _bars(events, notes, clock)
    if not clock.is_live:
        notes = as_written(notes, bars, clock.tempo)
    tempo = clock.tempo
    if timing is Timing.WRITTEN and not events.is_timecode:
        tempo = _written_tempo(events, bars, notes.onset_quarter.min())
    tempo = _as_playback(tempo)
    notes = notes.take(np.lexsort((notes.pitch_midi, notes.onset_quarter)))
    bar = np.searchsorted(bars.start_quarter, notes.onset_quarter + 1e-9) - 1
    signatures = _signatures(events, keys.track[np.isin(layout.part, played_parts)], clock)
    key_fifths = bar_signatures(signatures, bars, notes.pitch_midi, notes.duration_quarter)
    if key_fifths.any() and not any(fifths for _, fifths in signatures):
        events.guesses.add(Guess.KEY_FROM_NOTES)
    spelling = spell(notes.onset_quarter, notes.pitch_midi, key_fifths[bar])
    title, composer = map(real_name, events.title_and_composer())
    return Score(
        title=title or real_name(layout.title),
        composer=composer,
        parts=layout.parts,
        played_parts=played_parts,
        bars=replace(bars, key_fifths=key_fifths),
        notes=replace(notes, bar=bar, spelling_fifths=spelling),
        tempo=tempo,
        lyrics=_lyrics(events, keys, layout, clock),
        is_live=clock.is_live,
        pedal=_pedal(events, keys.channel[np.isin(layout.part, played_parts)], clock, bars),
        guesses=events.guesses.sentences(bars.label.tolist()),
    )


def _playing_tempo(events: Events) -> Tempo:
    """As a player would play the file, which keeps a recording's seconds true."""
    marks = [] if events.is_timecode else events.tempos
    origin = TempoOrigin.MARKED if marks or events.is_timecode else TempoOrigin.ASSUMED
    steps = {tick / events.ticks_per_quarter: qpm for tick, qpm in marks}
    return stepped({0.0: _DEFAULT_QPM} | steps, origin)


def _written_tempo(events: Events, bars: Bars, first_onset: float) -> Tempo:
    """As in a score: the first tempo covers a pickup, and without one the tempo is assumed."""
    marks = sorted(events.tempos, key=lambda mark: mark[0])
    onsets = np.array([tick for tick, _ in marks]) / events.ticks_per_quarter
    bar = np.searchsorted(bars.start_quarter, onsets, "right") - 1
    # Sequencers can set a bar's tempo a few ticks into it.
    start = bars.start_quarter[bar]
    onsets = np.where(onsets - start < _SHORTEST, start, onsets)
    steps = dict(zip(onsets.tolist(), (qpm for _, qpm in marks), strict=True))
    if marks and bar[0] <= first_full_bar(bars, first_onset):
        return stepped({0.0: steps[onsets[0]]} | steps, TempoOrigin.MARKED)
    return stepped({0.0: ASSUMED_QPM} | steps, TempoOrigin.ASSUMED)


def _as_playback(tempo: Tempo) -> Tempo:
    """A MIDI file prints nothing, so every tempo that it gives is a playback tempo."""
    if tempo.origin is TempoOrigin.MARKED:
        return replace(tempo, is_playback=True)
    later = tempo.onset_quarter[1:2].tolist()
    changes = tuple(TempoChange(onset, TempoOrigin.MARKED, is_playback=True) for onset in later)
    return replace(tempo, changes=changes)


def _bars(events: Events, notes: Notes, clock: _Clock) -> Bars:
    marks = [] if clock.is_live else events.metres
    metres = [
        MetreChange(at, *mark[1:]) for at, mark in zip(clock.onsets(marks), marks, strict=True)
    ]
    last_end = (notes.onset_quarter + notes.duration_quarter).max()
    grouped = regrouped(metres, notes)
    if set(grouped) - set(metres):
        events.guesses.add(Guess.BARS_FROM_NOTES)
    return bars_from_metres(grouped, notes.onset_quarter.max(), last_end)


def _signatures(events: Events, played_tracks: Ints, clock: _Clock) -> list[tuple[float, int]]:
    """The player's own signatures if there are any, since a clarinet's may be transposed."""
    tracks = set(played_tracks.tolist())
    marks = [mark for mark in events.signatures if mark[1] in tracks] or events.signatures
    stated: dict[float, dict[int, int]] = {}  # by onset, then track
    for at, (_, track, fifths) in zip(clock.onsets(marks), marks, strict=True):
        by_track = stated.setdefault(at, {})
        by_track[track] = fifths or by_track.get(track, 0)  # a sequencer adds its own C major
    if any(len(set(by_track.values())) > 1 for by_track in stated.values()):
        events.guesses.add(Guess.TWO_KEYS)
    return [(at, max(by_track.values(), key=abs)) for at, by_track in stated.items()]


def _pedal(events: Events, played_channels: Ints, clock: _Clock, bars: Bars) -> Pedal:
    channels = set(np.unique(played_channels).tolist())
    moves = [move for move in events.pedals if move[1] in channels]
    timed = [(at, *move[1:]) for at, move in zip(clock.onsets(moves), moves, strict=True)]
    return recorded_pedal(timed, float(bars.end_quarter[-1]))


def _lyrics(events: Events, keys: Keys, layout: Layout, clock: _Clock) -> tuple[Marking, ...]:
    marks = sorted(events.lyrics, key=lambda mark: mark[0])
    part_of_track = dict(zip(keys.track.tolist(), layout.part.tolist(), strict=True))
    syllables = texts([body for _, _, body in marks])
    return tuple(
        Marking(at, part_of_track.get(track, 0), syllable)
        for at, (_, track, _), syllable in zip(clock.onsets(marks), marks, syllables, strict=True)
        if syllable
    )


def _notes(keys: Keys, layout: Layout, clock: _Clock, timing: Timing) -> Notes:
    """Timed, but not yet barred or spelled."""
    onset, end = clock.quarters(keys.on_tick), clock.quarters(keys.off_tick)
    limits.check_limit(end.max(), limits.MAX_QUARTERS, "quarter notes")
    if timing is not Timing.WRITTEN:
        onset = onset[chord_leaders(clock.tempo.seconds_at(onset), keys.pitch_midi)]
    if timing is Timing.PLAYED_TO_A_CLICK:
        onset = on_the_grid(onset)
    unset = np.zeros(len(keys), dtype=np.int64)
    return Notes(
        onset_quarter=onset,
        duration_quarter=np.maximum(end - onset, _SHORTEST),
        pitch_midi=keys.pitch_midi,
        spelling_fifths=unset,
        bar=unset,
        part=layout.part,
        staff=layout.staff,
        voice=layout.voice,
        hand=np.full(len(keys), Hand.NONE.value),
        flags=unset,
        velocity_midi=keys.velocity_midi,
        written_id=np.arange(len(keys)),
    )
