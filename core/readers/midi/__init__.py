"""The reader of MIDI."""

from core.readers.midi.reader import read_midi

__all__ = ["read_midi"]
