"""Writes a Score's notes as notation: voices, note values, beams, clefs and accidentals."""
