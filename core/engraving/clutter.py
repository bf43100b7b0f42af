"""Clears MEI of marks that an edition would not print, and sets notes in words as notes."""

import re

from lxml import etree

from core.engraving.mei import MEI, remove
from core.support.markup import Element

_ENCODERS_REMARKS = {"problem", "sic"}
# What a font of notes, such as Opus Text, draws for each letter; and Unicode's own notes.
_NOTES = dict(zip("whqex♩♪", "\ueca2\ueca3\ueca5\ueca7\ueca9\ueca5\ueca7", strict=True))
_PEDAL_ROW = "2000"  # Verovio sets the marks of one such group level with each other
_DOT = "\uecb7"
_NOTE_FONT = re.compile(
    r"(?i)opus|maestro|engraver|mettimes|metronom|inkpen|reprise|helsinki|sonata|petrucci"
)
_NOTE = r"(?<![^\W\d])([whqex♩♪]) ?([.k]?)"
_BEFORE_EQUALS = re.compile(_NOTE + r"(?=\s*=\s*(?:ca?\.?\s*)?[\dwhqex♩♪])")
_ALONE = re.compile(_NOTE + r"(?![^\W\d])")
_METRONOME_MARK = re.compile(r"=\s*(?:ca?\.?\s*)?\d")


def remove_clutter(mei: Element) -> None:
    for measure in mei.iter(f"{MEI}measure"):
        for chord in measure.iter(f"{MEI}chord"):
            _accent_once(chord)
        seen: set[object] = set()
        for mark in list(measure.iterchildren(f"{MEI}dir", f"{MEI}tempo", f"{MEI}pedal")):
            if mark.tag == f"{MEI}pedal":
                _put_in_row(mark, measure)
            else:
                _set_notes(mark)
            meaning = _meaning(mark)
            if meaning in seen or _is_not_for_players(mark):
                remove(mark)
            elif meaning:
                seen.add(meaning)


def _accent_once(chord: Element) -> None:
    """Some editors save a chord's accent on each of its notes."""
    seen = set()
    for sign in list(chord.iter(f"{MEI}artic")):
        if sign.get("artic") in seen:
            remove(sign)
        seen.add(sign.get("artic"))


def _put_in_row(pedal: Element, measure: Element) -> None:
    """Under the lowest staff, unless there may be two instruments with a pedal."""
    pedal.set("vgrp", _PEDAL_ROW)
    staves = list(measure.iterchildren(f"{MEI}staff"))
    if 0 < len(staves) <= 3:
        pedal.set("staff", staves[-1].get("n", "1"))
        pedal.set("place", "below")


def _is_not_for_players(mark: Element) -> bool:
    """An encoder's warning sign, or a bare number that steers an editor's playback."""
    if mark.tag == f"{MEI}tempo" and _words(mark).replace(".", "").isdecimal():
        return True
    return not _ENCODERS_REMARKS.isdisjoint(mark.get("type", "").split())


def _words(mark: Element) -> str:
    return "".join("".join(map(str, mark.itertext())).split())


def _meaning(mark: Element) -> object:
    """Equal for two marks of one bar where the second says nothing new."""
    when = mark.get("tstamp") or mark.get("startid")
    if mark.tag == f"{MEI}pedal":
        return when, *map(mark.get, ("staff", "dir", "func", "form"))
    words = _words(mark)
    if _METRONOME_MARK.search(words):
        return words
    staff = None if mark.tag == f"{MEI}tempo" else mark.get("staff")
    return (when, staff, words) if len(words) > 1 else None


def _set_notes(mark: Element) -> None:
    """Such as the "q." of "q. = 60"."""
    for run in list(mark.iter()):
        is_note_font = _NOTE_FONT.search(run.get("fontfam", "") + run.get("fontname", ""))
        pattern = _ALONE if is_note_font else _BEFORE_EQUALS
        run.text, *pieces = pattern.split(run.text or "")
        for place, first in enumerate(range(0, len(pieces), 3)):
            letter, dot, words = pieces[first : first + 3]
            note = etree.Element(f"{MEI}rend", {"glyph.auth": "smufl", "fontstyle": "normal"})
            note.text, note.tail = _NOTES[letter] + f" {_DOT}" * bool(dot), f" {words.lstrip()}"
            run.insert(place, note)
