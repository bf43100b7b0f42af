"""The fingers that a MusicXML file prints."""

import re
from collections.abc import Iterator
from itertools import takewhile

from core.support.markup import Element, number

_IN_ORDER = str.maketrans("CDEFGAB", "0123456")


def printed_fingers(note: Element, written_id: int) -> Iterator[tuple[int, int]]:
    """Each written_id with its finger, for a note that holds a fingering.

    Of a substitution or an ornament's fingers, the first is taken. A chord's fingers may all be
    stacked on one of its notes, from the top down.
    """
    marks = [each for each in note.iter("fingering") if _strikes(each)]
    stack = [
        int(finger[1])
        for mark in sorted(marks, key=lambda mark: -number(mark.get("default-y"), 0))
        for line in (mark.text or "").splitlines()
        if (finger := re.match(r"\W*([1-5])", line))
    ]
    chord = _chord(note, written_id) if len(stack) > 1 else []
    others = sum(each.find(".//fingering") is not None for _, each in chord) - 1
    if chord and len(chord) == len(set(stack)) == len(stack) and not others:
        chord.sort(key=lambda each: _height(each[1]), reverse=True)
        yield from zip((name for name, _ in chord), stack, strict=True)
    elif first := re.match(r"\W*([1-5])", marks[0].text or "" if marks else ""):
        yield written_id, int(first[1])


def _strikes(mark: Element) -> bool:
    return "yes" not in (mark.get("substitution"), mark.get("alternate"))


def _chord(note: Element, written_id: int) -> list[tuple[int, Element]]:
    while note.find("chord") is not None:
        if (before := next(note.itersiblings("note", preceding=True), None)) is None:
            break
        note, written_id = before, written_id - 1
    later = takewhile(lambda each: each.find("chord") is not None, note.itersiblings("note"))
    return list(enumerate([note, *later], written_id))


def _height(note: Element) -> tuple[float, str]:
    letter = (note.findtext("pitch/step") or "").strip()
    return number(note.findtext("pitch/octave"), 0), letter.translate(_IN_ORDER)
