"""The accidentals that a MusicXML part must print. Many files give only each note's pitch."""

from collections.abc import Iterable
from itertools import groupby

from lxml import etree

from core.notation.timeline import LETTERS, TimedBar, TimedNote, timed_bars
from core.support.markup import Element, number

SIGN_NAMES: dict[float, str] = {
    -3: "triple-flat",
    -2: "flat-flat",
    -1: "flat",
    0: "natural",
    1: "sharp",
    2: "double-sharp",
    3: "triple-sharp",
}
_ALTERATIONS = {name: alteration for alteration, name in SIGN_NAMES.items()}
_ALTERATIONS |= {"sharp-sharp": 2, "natural-sharp": 1, "natural-flat": -1}
_BEFORE_ACCIDENTAL = ("pitch", "duration", "tie", "instrument", "voice", "type", "dot")
_EVERY_STAFF = 0

_Signature = dict[int, float]  # the alteration of each letter, where C is 0


def add_accidentals(part: Element) -> None:
    """Give a <part> every accidental that its pitches need, and correct any that belies its pitch.

    A sign holds for its line or space, in all voices of the staff, to the end of the bar. Right
    signs that are not needed stay, as reminders.
    """
    add_accidentals_to(timed_bars(part))


def add_accidentals_to(bars: Iterable[TimedBar]) -> None:
    """`add_accidentals`, for a caller that has timed the part already."""
    signatures: dict[int, _Signature] = {_EVERY_STAFF: {}}
    for bar in bars:
        keys = [(time, key) for time, mark in bar.marks for key in mark.iterchildren("key")]
        keys.sort(key=lambda each: each[0])
        in_force: dict[tuple[int, int], float | None] = {}
        for together in _moments(bar):
            while keys and keys[0][0] <= together[0].onset:
                _change_key(signatures, keys.pop(0)[1])
                in_force.clear()
            _sign_moment(together, signatures, in_force)
        for _, key in keys:
            _change_key(signatures, key)


def _moments(bar: TimedBar) -> list[list[TimedNote]]:
    """The notes that are struck together, in order. Each grace note or chord stands alone."""
    turn, placed = 0, []
    for note in bar.notes:
        turn += not note.is_in_chord
        if note.step is not None and note.is_visible:
            placed.append(((note.onset, len(bar.notes) + 1 if note.length else turn), note))
    placed.sort(key=lambda each: each[0])
    return [[note for _, note in group] for _, group in groupby(placed, key=lambda each: each[0])]


def _sign_moment(
    notes: list[TimedNote],
    signatures: dict[int, _Signature],
    in_force: dict[tuple[int, int], float | None],
) -> None:
    """`in_force` is by staff and step. None there leaves a reader in doubt."""
    here: dict[tuple[int, int], float] = {}
    clashes = set()
    for note in notes:
        place = note.staff, note.step or 0
        if here.setdefault(place, note.alteration) != note.alteration:
            clashes.add(place)
    # Of a unison, the note that has a sign already serves both.
    for note in sorted(notes, key=lambda note: note.accidental is None):
        place = note.staff, note.step or 0
        signature = signatures.get(note.staff, signatures[_EVERY_STAFF])
        expected = in_force.get(place, signature.get(place[1] % 7, 0))
        if note.ends_tie and note.accidental is None:
            if expected != note.alteration:
                in_force[place] = None
        elif note.accidental is not None or expected != note.alteration or place in clashes:
            _print_sign(note)
            in_force[place] = None if place in clashes else note.alteration


def _print_sign(note: TimedNote) -> None:
    if note.alteration not in SIGN_NAMES:  # a microtone
        return
    if note.accidental is None:
        note.accidental = etree.Element("accidental")
        list(note.element.iterchildren(*_BEFORE_ACCIDENTAL))[-1].addnext(note.accidental)
    if _ALTERATIONS.get((note.accidental.text or "").strip()) != note.alteration:
        note.accidental.text = SIGN_NAMES[note.alteration]


def _change_key(signatures: dict[int, _Signature], key: Element) -> None:
    fifths = int(number(key.findtext("fifths"), 0))
    signature: _Signature = {
        LETTERS.index(letter): (fifths - place + 6) // 7 for place, letter in enumerate("FCGDAEB")
    }
    for step, alter in zip(key.iterfind("key-step"), key.iterfind("key-alter"), strict=False):
        signature[LETTERS.find((step.text or "?").strip())] = number(alter.text, 0)
    staff = int(number(key.get("number"), _EVERY_STAFF))
    if staff == _EVERY_STAFF:
        signatures.clear()
    signatures[staff] = signature
