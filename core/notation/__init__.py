"""Our own notation, for music that has none or whose own cannot be drawn."""
