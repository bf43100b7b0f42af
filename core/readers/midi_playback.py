"""Undo what a notation program adds when it plays a score into a MIDI file."""

from core.score import Notes


def as_written(notes: Notes, tempo) -> Notes:
    return notes
