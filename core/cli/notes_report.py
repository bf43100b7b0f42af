"""What `analyze --notes` adds: each note that the pianist strikes."""

from typing import Any

import numpy as np

from core.cli.report import printable
from core.model.pitch import note_name
from core.model.score import Hand, Notes, Score


def notes_json(score: Score) -> list[dict[str, Any]]:
    notes = _in_playing_order(score)
    columns = {
        "bar": notes.bar.tolist(),
        "start": notes.onset_quarter.round(6).tolist(),
        "length": notes.duration_quarter.round(6).tolist(),
        "pitch": notes.pitch_midi.tolist(),
        "hand": [Hand(hand).name.lower() for hand in notes.hand.tolist()],
        "finger": [finger or None for finger in notes.finger.tolist()],
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def notes_report(score: Score) -> str:
    """A section to follow the readable report."""
    lines = ["", "", "  Bar     Start  Length  Note  Hand   Finger"]
    spellings = _in_playing_order(score).spelling_fifths.tolist()
    for note, spelling in zip(notes_json(score), spellings, strict=True):
        label, name = printable(score.bars.label[note["bar"]]), note_name(note["pitch"], spelling)
        timing = f"{label:>5} {note['start']:9.3f} {note['length']:7.3f}"
        lines.append(f"{timing}  {name:5} {note['hand']:6} {note['finger'] or ''}".rstrip())
    return "\n".join(lines)


def _in_playing_order(score: Score) -> Notes:
    notes = score.played
    return notes.take(np.lexsort((notes.grace_order, notes.grace_order == 0, notes.onset_quarter)))
