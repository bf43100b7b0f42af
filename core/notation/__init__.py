"""Our own notation, for music that has none or whose own cannot be drawn."""

from core.notation.musicxml import to_musicxml

__all__ = ["to_musicxml"]
