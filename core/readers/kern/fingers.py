"""The fingers of a kern file's **fing spines."""

import re
from collections.abc import Iterator, Sequence

from core.readers.kern.lines import kern_note_id
from core.readers.kern.spine import Spine


def printed_fingers(
    fields: Sequence[str], spines: Sequence[Spine], line_number: int
) -> Iterator[tuple[int, int]]:
    """Each written_id with its finger. A staff's fingers go with its spines of notes, in order."""
    chords: dict[object, list[tuple[int, int]]] = {}
    fingers: dict[object, list[str]] = {}
    for field, (text, spine) in enumerate(zip(fields, spines, strict=True), 1):
        if spine.kind == "**kern":
            size = 0 if text == "." or "r" in text else len(text.split())
            chords.setdefault(spine.staff, []).append((field, size))
        elif spine.kind == "**fing":
            fingers.setdefault(spine.staff, []).append(text)
    for staff, texts in fingers.items():
        struck = chords.get(staff, [])
        if len(struck) != len(texts):  # one spine of fingers serves the voice that moves
            struck = [chord for chord in struck if chord[1]]
        for (field, size), text in zip(struck, texts, strict=False):
            if len(struck) == len(texts) and size == len(marks := text.split()):
                for subtoken, mark in enumerate(marks, 1):
                    if finger := re.match(r"\(?([1-5])(?!.*yy)", mark):
                        yield kern_note_id(line_number, field, subtoken), int(finger[1])
