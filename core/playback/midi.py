"""Standard MIDI files, for other programs and for the synthesiser."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

import mido
import numpy as np

from core.model.score import Floats, Hand, Ints
from core.playback.keystrokes import Keystrokes
from core.playback.performance import Performance
from core.playback.request import Options
from core.support.outputs import SIGNATURE

Event = tuple[int, Any]  # a tick and a mido message

_TICKS = 960  # to a quarter note
_FINE_TICKS = 24_000
_DEFAULT_QPM = 120  # of a file that sets no tempo
_LONGEST_QUARTER_MICROSECONDS = 0xFFFFFF
_NAMES = {Hand.RIGHT: "Right hand", Hand.LEFT: "Left hand", Hand.NONE: "Other parts"}
_KEYS = "Cb Gb Db Ab Eb Bb F C G D A E B F# C#".split()  # noqa: SIM905
_SUSTAIN = 64  # the controller
_DRUM_CHANNEL, _HIGH_WOODBLOCK, _LOW_WOODBLOCK = 9, 76, 77


def for_synthesiser(keys: Keystrokes, seconds: float) -> bytes:
    """Just these keystrokes, in a file that lasts so long."""
    pace = _FINE_TICKS * _DEFAULT_QPM / 60
    events = _key_events(keys, keys.onset_seconds * pace, keys.end_seconds * pace)
    events.append((round(seconds * pace), mido.MetaMessage("end_of_track")))
    return _file([events], _FINE_TICKS)


def for_export(performance: Performance, options: Options) -> bytes:
    """A track a hand, on the score's own beats, with its tempo, metre and key."""
    tempo, bars = performance.score.tempo, performance.score.bars
    lead_seconds = -performance.count_in.onset_seconds[0] if options.count_in else 0.0
    lead_quarter = lead_seconds * tempo.qpm[0] / 60
    corners = np.concatenate([[-lead_quarter], tempo.onset_quarter, [bars.end_quarter[-1] + 16]])

    def ticks(seconds: Floats) -> Floats:
        quarters = np.interp(seconds, tempo.seconds_at(corners), corners)
        return np.asarray((quarters + lead_quarter) * _TICKS)

    tracks = [_conductor(performance, options.tempo, lead_quarter)]
    for hand, name in _NAMES.items():
        if len(keys := performance.keystrokes.heard(options.hand).heard(hand)):
            piano = mido.Message("program_change", channel=hand % 3, program=0)
            events = _key_events(keys, ticks(keys.onset_seconds), ticks(keys.end_seconds))
            if hand is not Hand.NONE:
                pedal = performance.pedal
                events += _pedal_events(ticks(pedal.down_seconds), ticks(pedal.up_seconds), hand)
            tracks.append([_name(name), (0, piano), *events])
    clicks = [performance.count_in] * options.count_in + [performance.beats] * options.metronome
    if clicks:
        start = ticks(np.concatenate([each.onset_seconds for each in clicks]))
        is_downbeat = np.concatenate([each.is_downbeat for each in clicks])
        pitch, same = (
            np.where(is_downbeat, _HIGH_WOODBLOCK, _LOW_WOODBLOCK),
            np.ones_like(start, int),
        )
        events = _note_events(start, start + _TICKS / 16, pitch, same * 90, same * _DRUM_CHANNEL)
        tracks.append([_name("Metronome"), *events])
    return _file(tracks, _TICKS)


def _conductor(performance: Performance, factor: float, lead_quarter: float) -> list[Event]:
    tempo, bars = performance.score.tempo, performance.score.bars

    def tick(quarter: float) -> int:
        return round((quarter + lead_quarter) * _TICKS) if quarter else 0

    events: list[Event] = [(0, mido.MetaMessage("text", text=SIGNATURE))]
    for quarter, qpm in zip(tempo.onset_quarter, tempo.qpm * factor, strict=True):
        microseconds = min(round(60e6 / qpm), _LONGEST_QUARTER_MICROSECONDS)
        events.append((tick(quarter), mido.MetaMessage("set_tempo", tempo=microseconds)))
    for bar in np.flatnonzero(np.diff(bars.key_fifths, prepend=99)):
        key = _KEYS[min(max(bars.key_fifths[bar], -7), 7) + 7]
        events.append((tick(bars.start_quarter[bar]), mido.MetaMessage("key_signature", key=key)))
    # MIDI knows no pickups, so a bar that is short or long gets a metre of its own.
    lengths = bars.length_quarter.copy()
    lengths[0] += lead_quarter % bars.metre_quarter[0]
    last = None
    for start, length, beat_type in zip(bars.start_quarter, lengths, bars.beat_type, strict=True):
        if (metre := _metre(length, beat_type)) and metre != last:
            sign = mido.MetaMessage("time_signature", numerator=metre[0], denominator=metre[1])
            events.append((tick(start), sign))
            last = metre
    return events


def _metre(quarters: float, beat_type: int) -> tuple[int, int] | None:
    for unit in (1, 2, 4, 8, 16, 32, 64):
        count = quarters * unit / 4
        if unit >= beat_type and abs(count - round(count)) < 1e-6 and 0 < round(count) < 256:
            return round(count), unit
    return None


def _name(text: str) -> Event:
    return 0, mido.MetaMessage("track_name", name=text)


def _key_events(keys: Keystrokes, start: Floats, stop: Floats) -> list[Event]:
    return _note_events(start, stop, keys.pitch_midi, keys.velocity_midi, keys.hand % 3)


def _pedal_events(down: Floats, up: Floats, hand: Hand) -> list[Event]:
    """Each hand has a channel, and so a pedal, of its own."""
    ticks = np.rint(np.column_stack([down, up])).astype(np.int64).tolist()
    return [
        (tick, mido.Message("control_change", channel=int(hand), control=_SUSTAIN, value=value))
        for press in ticks
        for tick, value in zip(press, (127, 0), strict=True)
    ]


def _note_events(
    start: Floats, stop: Floats, pitch: Ints, velocity: Ints, channel: Ints
) -> list[Event]:
    """Releases come first, so that a key is up before it is struck again at the same tick."""
    down, up = np.rint(start).astype(np.int64), np.rint(stop).astype(np.int64)
    rows = np.column_stack([down, up, pitch, velocity, channel])[up > down].tolist()
    return [
        *((tick, mido.Message("note_off", note=p, channel=c)) for _, tick, p, _, c in rows),
        *((t, mido.Message("note_on", note=p, velocity=v, channel=c)) for t, _, p, v, c in rows),
    ]


def _file(tracks: Iterable[list[Event]], ticks: int) -> bytes:
    midi = mido.MidiFile(ticks_per_beat=ticks)
    for events in tracks:
        track, now = midi.add_track(), 0
        for tick, message in sorted(events, key=lambda event: event[0]):
            message.time, now = tick - now, tick
            track.append(message)
    midi.save(file=(buffer := BytesIO()))
    return buffer.getvalue()
