"""Writing out the notes that a kern tremolo abbreviates."""

from core.readers.draft import NOTE_COLUMNS, Draft, restruck
from core.readers.kern.spine import Spine
from core.readers.kern.tokens import Signs


def write_out_tremolo(
    draft: Draft, spine: Spine, signs: Signs, size: int, offset_quarter: float, length: float
) -> None:
    """Replace the `size` notes just read by their strikes. Each of a pair has half their time."""
    strike = signs.strike_quarter
    answers, spine.awaits_pair = spine.awaits_pair, signs.alternates and not spine.awaits_pair
    start = max(offset_quarter - length, 0.0) + strike if answers else offset_quarter
    count = max(round(length / strike), 1)
    draft.make_room(count * size)
    notes, first = draft.notes, len(draft.notes) - size * NOTE_COLUMNS
    chord, step = notes[first:], strike * (1 + signs.alternates)
    notes[first:] = [
        value
        for turn in range(count)
        for row in range(0, len(chord), NOTE_COLUMNS)
        for value in restruck(chord[row : row + NOTE_COLUMNS], start + turn * step, strike)
    ]
