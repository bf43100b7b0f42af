"""Standard MIDI Files, as a Score. docs/midi.md gives the method.

`Notes.source` is a note's place among the keys pressed, in order of time.
"""

from dataclasses import replace

import numpy as np

from core.errors import HardbarsError
from core.readers import limits
from core.readers.midi_bars import Metre, bars_from_metres
from core.readers.midi_events import Events, Keys, read_events, texts
from core.readers.midi_parts import Layout, lay_out
from core.readers.midi_playback import as_written
from core.readers.midi_spelling import bar_signatures, spell
from core.readers.midi_timing import Timing, chord_leaders, on_the_grid, recognise_timing
from core.readers.parts import choose_parts
from core.score import Floats, Hand, Marking, Notes, Score, Tempo, TempoSource

_DEFAULT_QPM = 120.0  # the standard's, at which every player plays a file that sets none
_SHORTEST = 1 / 64  # quarters


def read_midi(data: bytes, part: int | None) -> Score:
    """The file's notes, without hands. An error is a bare cause."""
    events = read_events(data)
    keys = events.keys()
    if not len(keys):
        raise HardbarsError("it holds no pitched notes")
    keys = keys.take(np.lexsort((keys.pitch_midi, keys.on_tick)))
    layout = lay_out(events, keys)
    played_parts = choose_parts(layout.parts, part)
    timing = recognise_timing(keys.on_tick, events.ticks_per_quarter)
    is_live = timing is Timing.LIVE
    file_tempo = _tempo(events)
    tempo = (
        Tempo(np.zeros(1), np.array([_DEFAULT_QPM]), TempoSource.MARKED) if is_live else file_tempo
    )

    def quarters(ticks: object) -> Floats:
        counted = np.asarray(ticks) / events.ticks_per_quarter
        return file_tempo.seconds_at(counted) * _DEFAULT_QPM / 60 if is_live else counted

    onset, end = quarters(keys.on_tick), quarters(keys.off_tick)
    limits.check_limit(end.max(), limits.MAX_QUARTERS, "quarter notes")
    if timing is not Timing.WRITTEN:
        onset = onset[chord_leaders(tempo.seconds_at(onset), keys.pitch_midi)]
    if timing is Timing.PLAYED_TO_A_CLICK:
        onset = on_the_grid(onset)
    notes = _notes(keys, layout, onset, end)
    metres = [] if is_live else [Metre(float(quarters(t)), *sign) for t, *sign in events.metres]
    bars = bars_from_metres(metres, onset.max(), end.max())
    if not is_live:
        notes = as_written(notes, bars, tempo)
    notes = notes.take(np.lexsort((notes.pitch_midi, notes.onset_quarter)))
    bar = np.searchsorted(bars.start_quarter, notes.onset_quarter + 1e-9) - 1
    played = np.isin(layout.part, played_parts)
    changes = [(float(quarters(t)), fifths) for t, fifths in _signatures(events, keys.take(played))]
    key_fifths = bar_signatures(changes, bars, notes.pitch_midi, notes.duration_quarter)
    spelling = spell(notes.onset_quarter, notes.pitch_midi, key_fifths[bar])
    part_of_track = dict(zip(keys.track.tolist(), layout.part.tolist(), strict=True))
    syllables = texts([body for _, _, body in events.lyrics])
    return Score(
        title=layout.title,
        composer="",
        parts=layout.parts,
        played_parts=played_parts,
        bars=replace(bars, key_fifths=key_fifths),
        notes=replace(notes, bar=bar, spelling_fifths=spelling),
        tempo=tempo,
        lyrics=tuple(
            Marking(float(quarters(tick)), part_of_track.get(track, 0), syllable)
            for (tick, track, _), syllable in zip(events.lyrics, syllables, strict=True)
            if syllable
        ),
        is_live=is_live,
    )


def _tempo(events: Events) -> Tempo:
    marks = {} if events.is_timecode else dict(events.tempos)
    source = TempoSource.MARKED if marks or events.is_timecode else TempoSource.ASSUMED
    ticks, qpm = map(np.array, zip(*sorted(({0: _DEFAULT_QPM} | marks).items()), strict=True))
    changes = np.diff(qpm, prepend=0) != 0
    return Tempo(ticks[changes] / events.ticks_per_quarter, qpm[changes], source)


def _signatures(events: Events, played: Keys) -> list[tuple[int, int]]:
    """The player's own signatures if there are any, since a clarinet's may be transposed."""
    tracks = set(played.track.tolist())
    own = [(tick, fifths) for tick, track, fifths in events.signatures if track in tracks]
    return own or [(tick, fifths) for tick, _, fifths in events.signatures]


def _notes(keys: Keys, layout: Layout, onset: Floats, end: Floats) -> Notes:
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
        source=np.arange(len(keys)),
    )
