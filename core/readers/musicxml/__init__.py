"""The reader of MusicXML."""

from core.readers.musicxml.reader import read_musicxml

__all__ = ["read_musicxml"]
