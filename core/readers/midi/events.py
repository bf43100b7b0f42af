"""The events of a Standard MIDI File, with time still in ticks.

Neither library reads every ordinary file: after a system-exclusive message in running status
symusic silently drops notes and mido fails, and mido refuses chunks that it should skip.
"""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from core.model.score import Ints, Table
from core.readers.guesses import Guess, Guesses
from core.support import limits
from core.support.errors import HardbarsError
from core.support.text import decode

_DRUM_CHANNEL = 9
_DRUM_BANKS = (120, 126)  # General MIDI 2 rhythm, and XG effect kits
_MELODY_BANK = 121  # General MIDI 2
_XG_DRUM_BANK = 127  # on a Roland it holds ordinary instruments
_XG_ON = re.compile(rb"\x43[\x10-\x1f]\x4c\0\0\x7e")
_XG_PART_MODE = re.compile(rb"\x43[\x10-\x1f]\x4c\x08([\0-\x0f])\x07(.)", re.DOTALL)
_GS_PART_MODE = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)
_GS_CHANNELS = (9, *range(9), *range(10, 16))  # by part number
_SUSTAIN = 64  # the controller, and also the value from which the pedal is down
_MOST_FLAWS = 20
_SILENCING_CONTROLS = (120, 123)  # all sound off, all notes off
_OPEN = -1
_MAX_BYTES = 10 * limits.MEGABYTE  # a recital of an hour, with pedals, takes one
_MAX_MARKS = 100_000
_DAMAGED = "it is damaged or cut short"


@dataclass(frozen=True, eq=False)
class Keys(Table):
    """Keys pressed, on all channels but the drums."""

    on_tick: Ints
    off_tick: Ints
    pitch_midi: Ints
    velocity_midi: Ints
    track: Ints
    channel: Ints


@dataclass
class Events:
    """Timed lists open with the tick, and stand in the file's order."""

    ticks_per_quarter: float
    is_timecode: bool  # ticks are fractions of a second, here of a quarter at 120 a minute
    presses: list[list[int]] = field(default_factory=list)  # the rows of Keys
    tempos: list[tuple[int, float]] = field(default_factory=list)  # quarters a minute
    metres: list[tuple[int, int, int]] = field(default_factory=list)  # beats, beat type
    signatures: list[tuple[int, int, int]] = field(default_factory=list)  # track, fifths
    programs: list[tuple[int, int, int, int]] = field(default_factory=list)  # track, channel, it
    lyrics: list[tuple[int, int, bytes]] = field(default_factory=list)  # track, syllable
    track_names: dict[int, bytes] = field(default_factory=dict)
    instrument_names: dict[int, bytes] = field(default_factory=dict)
    drum_channels: set[int] = field(default_factory=lambda: {_DRUM_CHANNEL})
    banks: dict[int, int] = field(default_factory=dict)  # the latest of each channel
    credits: dict[int, bytes] = field(default_factory=dict)  # by the kind of their event
    is_xg: bool = False
    pedals: list[tuple[int, int, bool]] = field(default_factory=list)  # channel, whether down
    guesses: Guesses = field(default_factory=Guesses)
    flaws: int = 0

    def forgive(self) -> None:
        """A few damaged bytes cost only their own events, but many make the rest doubtful."""
        self.flaws += 1
        if self.flaws > _MOST_FLAWS:
            raise HardbarsError(_DAMAGED)
        self.guesses.add(Guess.DAMAGED_BYTES)

    def title_and_composer(self) -> list[str]:
        """As early MuseScore wrote them. Without the composer's event, the other names a sound."""
        if 0x0A not in self.credits:
            return ["", ""]
        return texts([self.credits.get(0x08, b""), self.credits[0x0A]])

    def keys(self) -> Keys:
        keys = Keys(*np.fromiter(chain.from_iterable(self.presses), np.int64).reshape(-1, 6).T)
        kits = [each for each, bank in self.banks.items() if self.is_xg and bank == _XG_DRUM_BANK]
        return keys.take(~np.isin(keys.channel, [*self.drum_channels, *kits]))


def read_events(data: bytes) -> Events:
    if data[:4] == b"RIFF":  # Windows wraps the same bytes as .rmi
        data = data[20:]
    if data[:4] != b"MThd":
        raise HardbarsError("it is not a MIDI file")
    limits.check_size(len(data), _MAX_BYTES)
    try:
        kind, track_count, division = struct.unpack_from(">HHh", data, 8)
        events = Events(_ticks_per_quarter(division), is_timecode=division < 0)
        start = 0
        for track, chunk in enumerate(_tracks(data, track_count)):
            end = _read_track(chunk, track, start, events)
            if kind == 2:  # its tracks follow one another
                start = end
    except (IndexError, struct.error):
        raise HardbarsError(_DAMAGED) from None
    marks = len(events.metres) + len(events.signatures) + len(events.programs) + len(events.lyrics)
    limits.check_limit(marks, _MAX_MARKS, "signatures, instruments and syllables")
    return events


def _ticks_per_quarter(division: int) -> float:
    frames = -(division >> 8)
    ticks = (
        division if division >= 0 else (29.97 if frames == 29 else frames) * (division & 255) / 2
    )
    if not ticks:
        raise HardbarsError("it gives a beat no length")
    return ticks


def _tracks(data: bytes, count: int) -> Iterator[bytes]:
    at = 0
    while count and at < len(data):
        name, size = struct.unpack_from(">4sI", data, at)
        at += 8 + size
        if name == b"MTrk":
            chunk = data[at - size : at]
            # Some programs overstate the last track's size; its closing event shows it whole.
            if len(chunk) < size and not chunk.endswith(b"\xff\x2f\x00"):
                raise HardbarsError(_DAMAGED)
            count -= 1
            yield chunk
    if count:
        raise HardbarsError(_DAMAGED)


def _read_track(data: bytes, track: int, tick: int, events: Events) -> int:
    """Add the track's events, counting from `tick`, and give the tick at which it ends."""
    # Two voices may share a key, and a release is often written after the key's next stroke. So
    # a stroke ends the key's last press, and the last release that is owed ends the latest one.
    latest: dict[int, list[int]] = {}
    owing: defaultdict[int, dict[int, int]] = defaultdict(dict)  # by channel, then key
    presses, at, status = events.presses, 0, 0
    is_down = [False] * 16  # the pedal, by channel
    try:
        while at < len(data):
            if data[at] < 0x80:
                tick += data[at]
                at += 1
            else:
                delta, at = _number(data, at)
                tick += delta
            byte = data[at]
            if byte >= 0xF0:
                at = _read_system(data, at, track, tick, events)
                continue
            if byte >= 0x80:
                status = byte
                at += 1
            command, channel, first = status >> 4, status & 15, data[at]
            if command in (0xC, 0xD):
                if command == 0xC and first >= 0x80:
                    events.guesses.add(Guess.INSTRUMENT)
                elif command == 0xC:
                    events.programs.append((tick, track, channel, first))
                at += 1
                continue
            second = data[at + 1]
            at += 2
            if not status or first >= 0x80:
                events.forgive()
            elif command <= 0x9:
                key = channel << 7 | first
                press, owed = latest.get(key), owing[channel]
                if command == 0x9 and second:
                    if press and press[1] == _OPEN:
                        press[1] = tick
                    latest[key] = [tick, _OPEN, first, min(second, 127), track, channel]
                    presses.append(latest[key])
                    owed[key] = owed.get(key, 0) + 1
                    if len(presses) > limits.MAX_NOTES:
                        limits.check_limit(len(presses), limits.MAX_NOTES, "notes")
                elif press and owed.get(key):
                    owed[key] -= 1
                    if tick > press[0] or not owed[key]:
                        press[1] = tick
            elif command == 0xB:
                if first == _SUSTAIN:
                    if (second >= _SUSTAIN) != is_down[channel]:
                        is_down[channel] = not is_down[channel]
                        events.pedals.append((tick, channel, is_down[channel]))
                elif first == 0:
                    _select_bank(events, channel, second)
                elif first in _SILENCING_CONTROLS:
                    for key in owing.pop(channel, ()):
                        if latest[key][1] == _OPEN:
                            latest[key][1] = tick
    except IndexError:  # the track is whole, so a damaged byte has put the reading out of step
        at = len(data) + 1
    if at > len(data):
        events.forgive()
    for press in latest.values():
        if press[1] == _OPEN:
            press[1] = tick
    return tick


def _read_system(data: bytes, at: int, track: int, tick: int, events: Events) -> int:
    """Read an event that belongs to no channel, and give where the next begins."""
    byte = data[at]
    if byte not in (0xF0, 0xF7, 0xFF):
        return at + {0xF1: 2, 0xF2: 3, 0xF3: 2}.get(byte, 1)
    kind = data[at + 1] if byte == 0xFF else None
    if kind == 0x2F:
        return len(data)
    size, at = _number(data, at + (1 if kind is None else 2))
    if kind is None:
        _read_exclusive(data[at : at + size], events)
    else:
        _read_meta(kind, data[at : at + size], track, tick, events)
    return at + size


def _read_exclusive(body: bytes, events: Events) -> None:
    """Yamaha's XG and Roland's GS can each turn any channel to drums, or away from them."""
    if _XG_ON.match(body):
        events.is_xg = True
    elif mode := _XG_PART_MODE.match(body):
        _set_drums(events, mode[1][0], any(mode[2]))
    elif mode := _GS_PART_MODE.match(body):
        _set_drums(events, _GS_CHANNELS[mode[1][0] & 15], any(mode[2]))


def _select_bank(events: Events, channel: int, bank: int) -> None:
    events.banks[channel] = bank
    if bank in (*_DRUM_BANKS, _MELODY_BANK):
        _set_drums(events, channel, bank != _MELODY_BANK)


def _set_drums(events: Events, channel: int, is_drums: bool) -> None:
    (events.drum_channels.add if is_drums else events.drum_channels.discard)(channel)


def _number(data: bytes, at: int) -> tuple[int, int]:
    """A variable-length quantity, and where it ends."""
    value = 0
    for end in range(at, at + 4):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise IndexError("a quantity of more than four bytes")


def _read_meta(kind: int, body: bytes, track: int, tick: int, events: Events) -> None:
    """Values that no music has, such as a tempo of zero, are passed over."""
    if kind == 0x51 and len(body) == 3 and any(body):
        events.tempos.append((tick, round(60e6 / int.from_bytes(body), 3)))
    elif kind == 0x58 and len(body) >= 2 and body[0] and body[1] <= 7:
        events.metres.append((tick, body[0], 2 ** body[1]))
    elif kind == 0x59 and body and abs(fifths := int.from_bytes(body[:1], signed=True)) <= 7:
        events.signatures.append((tick, track, fifths))
    elif kind == 0x03:
        events.track_names.setdefault(track, body)
    elif kind == 0x04:
        events.instrument_names.setdefault(track, body)
    elif kind in (0x08, 0x0A) and not track:
        events.credits.setdefault(kind, body)
    elif kind == 0x05:
        events.lyrics.append((tick, track, body))


def texts(bodies: list[bytes]) -> list[str]:
    """Text events, each as one line. They are decoded together, as they share an encoding."""
    wide = (b"\xfe\xff", b"\xff\xfe")  # UTF-16, whose zero bytes are no padding
    bodies = [b.decode("utf-16", "replace").encode() if b.startswith(wide) else b for b in bodies]
    joined = b"\n".join(b" ".join(body.replace(b"\0", b" ").split()) for body in bodies)
    lines = decode(joined).split("\n")
    return (lines + [""] * len(bodies))[: len(bodies)]
