"""Small MIDI files, written byte by byte. Time is in quarter notes."""

import struct

from core.readers.hands.assign import with_hands
from core.readers.midi.reader import read_midi

TICKS = 480


def note(onset, length, pitch, channel=0, velocity=80):
    return [
        (onset, bytes([0x90 | channel, pitch, velocity])),
        (onset + length, bytes([0x80 | channel, pitch, 0])),
    ]


def line(pitches, length=1, start=0, channel=0, gate=1):
    """Notes or chords (tuples), one after another. None is a rest."""
    events = []
    for index, chord in enumerate(pitches):
        for pitch in chord if isinstance(chord, tuple) else [chord] * (chord is not None):
            events += note(start + index * length, length * gate, pitch, channel)
    return events


def meta(kind, body, onset=0):
    return [(onset, bytes([0xFF, kind]) + number(len(body)) + body)]


def metre(beats, beat_type, onset=0):
    return meta(0x58, bytes([beats, beat_type.bit_length() - 1, 24, 8]), onset)


def tempo(qpm, onset=0):
    return meta(0x51, round(60e6 / qpm).to_bytes(3), onset)


def key(fifths, onset=0):
    return meta(0x59, struct.pack("bB", fifths, 0), onset)


def name(text):
    return meta(0x03, text.encode())


def program(number, channel=0):
    return [(0, bytes([0xC0 | channel, number]))]


def number(value):
    groups = [value >> shift & 0x7F for shift in range(0, max(value.bit_length(), 1), 7)]
    return bytes([group | 0x80 for group in reversed(groups[1:])] + groups[:1])


def midi(*tracks, kind=1, division=TICKS):
    data = b"MThd" + struct.pack(">IHHh", 6, kind, len(tracks), division)
    for events in tracks:
        body, now = b"", 0
        for tick, event in sorted(((round(t * TICKS), e) for t, e in events), key=lambda e: e[0]):
            body += number(tick - now) + event
            now = tick
        data += chunk(body + b"\0\xff\x2f\0")
    return data


def chunk(body, tag=b"MTrk"):
    return tag + struct.pack(">I", len(body)) + body


def read(*tracks, part=None, **options):
    return with_hands(read_midi(midi(*tracks, **options), () if part is None else (part,)))
