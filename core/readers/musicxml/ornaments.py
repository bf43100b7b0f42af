"""The signs on a MusicXML note as NoteFlags, with the steps that an ornament's accidentals give."""

from core.model.pitch import spelled
from core.model.score import NoteFlag
from core.support.markup import Element, number

_TURN = NoteFlag.ORNAMENT | NoteFlag.TURN
SIGNS = {
    tag: int(flag)
    for flag, tags in (
        (NoteFlag.TRILL, "trill-mark shake"),
        (NoteFlag.STACCATO, "staccato staccatissimo spiccato"),
        (NoteFlag.ROLLED, "arpeggiate"),
        (NoteFlag.ORNAMENT, "inverted-mordent"),
        (NoteFlag.ORNAMENT | NoteFlag.LOWER_FIRST, "mordent schleifer"),
        (_TURN, "turn vertical-turn haydn"),
        (_TURN | NoteFlag.LOWER_FIRST, "inverted-turn inverted-vertical-turn"),
        (_TURN | NoteFlag.DELAYED, "delayed-turn"),
        (_TURN | NoteFlag.DELAYED | NoteFlag.LOWER_FIRST, "delayed-inverted-turn"),
    )
    for tag in tags.split()
}
_ALTERS = {
    "natural": 0, "sharp": 1, "flat": -1, "double-sharp": 2, "sharp-sharp": 2, "flat-flat": -2,
}  # fmt: skip
_TRILL_STEPS = {"half": NoteFlag.UPPER_SEMITONE, "whole": NoteFlag.UPPER_TONE}
_LETTERS = "CDEFGAB"


def ornament_details(note: Element) -> int:
    """The flags for a long mordent, and for the steps to an ornament's neighbours where stated."""
    flags = shape = 0
    marks = []
    for sign in (sign for notations in note.iterchildren("notations") for sign in notations.iter()):
        shape |= SIGNS.get(sign.tag, 0)
        if sign.tag == "accidental-mark":
            marks += [sign] if sign.text in _ALTERS else []
        elif sign.get("long") == "yes":
            flags |= NoteFlag.LONG
        elif sign.tag == "trill-mark":
            flags |= _TRILL_STEPS.get(sign.get("trill-step", ""), 0)
    for index, mark in enumerate(marks[:2]):
        if shape & NoteFlag.TURN:
            side = mark.get("placement")
            is_lower = side == "below" or (index == 1 and marks[0].get("placement") != "below")
        else:
            is_lower = bool(shape & NoteFlag.LOWER_FIRST)
        one = NoteFlag.LOWER_SEMITONE if is_lower else NoteFlag.UPPER_SEMITONE
        semitones = _to_neighbour(note, -1 if is_lower else 1, _ALTERS[mark.text or ""])
        if 1 <= semitones <= 3:
            flags = int(flags) & ~(3 * int(one)) | semitones * int(one)
    return int(flags)


def _to_neighbour(note: Element, direction: int, alter: int) -> int:
    """Semitones to the next letter up or down, when that has this accidental."""
    step = (note.findtext("pitch/step") or "C").strip().upper()
    own, _ = spelled(step, round(number(note.findtext("pitch/alter"), 0)), 4)
    octaves, letter = divmod(_LETTERS.index(step) + direction, len(_LETTERS))
    return direction * (spelled(_LETTERS[letter], alter, 4 + octaves)[0] - own)
