"""Has each octave line in MEI reach the last note that Verovio moved for it.

Verovio ends a line at whichever note the file listed last, which may be the other hand's.
"""

import math

from core.engraving.layers import with_onsets
from core.engraving.mei import ID, MEI, staff_number
from core.support.markup import Element


def extend_octave_lines(mei: Element) -> None:
    lines = list(mei.iter(f"{MEI}octave"))
    events = mei.iter(f"{MEI}note", f"{MEI}chord", f"{MEI}rest") if lines else ()
    named = {f"#{event.get(ID)}": event for event in events}
    for line in lines:
        if (end := named.get(line.get("endid", ""))) is None:
            continue
        measure, staff = next(end.iterancestors(f"{MEI}measure")), line.get("staff")
        onsets = {
            each: onset
            for layer in measure.iter(f"{MEI}layer")
            for onset, event in with_onsets(layer)
            for each in event.iter()
        }
        starts = (
            onsets.get(named.get(other.get("startid", ""), other), math.inf)
            for other in measure.iterchildren(f"{MEI}octave")
            if other is not line and other.get("staff") == staff
        )
        stop = min((start for start in starts if start >= onsets[end]), default=math.inf)
        moved = [
            note
            for note, onset in onsets.items()
            if onsets[end] < onset < stop
            and note.get("oct.ges", note.get("oct")) != note.get("oct")
            and staff_number(note) == staff
        ]
        if moved:
            line.set("endid", f"#{max(moved, key=onsets.__getitem__).get(ID)}")
