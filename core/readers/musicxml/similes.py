"""Writing out the bars that a MusicXML file leaves empty under a sign to repeat the bar before."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from core.readers.draft import NOTE_COLUMNS, Draft, DraftNotes

_BAR, _STAFF = map(DraftNotes._fields.index, ("bar", "staff"))


class Simile(NamedTuple):
    bar: int  # from which it holds
    staff: int | None  # None for all the part's staves
    bars_back: int  # 0 where the signs stop


def write_out_similes(draft: Draft, first: int, staves: int, similes: Sequence[Simile]) -> None:
    """For the part whose notes begin at `first` in the draft. Most editors give the notes too."""
    if not similes:
        return
    written: defaultdict[tuple[float, float], list[list[float]]] = defaultdict(list)
    for row in range(first, len(draft.notes), NOTE_COLUMNS):
        note = draft.notes[row : row + NOTE_COLUMNS]
        written[note[_BAR], note[_STAFF]].append(note)
    for staff in range(staves):
        changes = {each.bar: each.bars_back for each in similes if each.staff in (None, staff)}
        bars_back = 0
        for bar in range(len(draft.bars)):
            bars_back = changes.get(bar, bars_back)
            if bars_back > 0 and not written[bar, staff]:
                written[bar, staff] = written[bar - bars_back, staff]
                draft.make_room(len(written[bar, staff]))
                for note in written[bar, staff]:
                    draft.notes += [*note[:_BAR], bar, *note[_BAR + 1 :]]
