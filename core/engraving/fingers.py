"""Has Verovio keep room for finger numbers that the caller will paint."""

from collections.abc import Iterable

from lxml import etree

from core.engraving.mei import ID, MEI, remove, staff_number, written_step
from core.engraving.svg import FINGER_PREFIX, ROOM_ONLY, Names
from core.engraving.system import PrintedFinger
from core.support.markup import Element


def add_fingers(mei: Element, fingers: Iterable[PrintedFinger], names: Names) -> None:
    """Each takes the place of the file's own finger for that note."""
    wanted = {finger.written_id: finger for finger in fingers}
    for measure in mei.iter(f"{MEI}measure") if wanted else ():
        notes = {f"#{note.get(ID)}": note for note in measure.iter(f"{MEI}note")}
        for name, note in notes.items():
            written_id = names.note(name[1:])
            if written_id is not None and (finger := wanted.get(written_id)):
                _share_out(measure, note, finger.is_above)
                for mark in _marks_on(measure, [note]):
                    remove(mark)
                _add(measure, note, finger)
        _stack_by_pitch(measure, notes)


def _add(measure: Element, note: Element, finger: PrintedFinger) -> None:
    crossed = (each.get("staff") for each in (note, *note.iterancestors(f"{MEI}chord")))
    attributes = {
        ID: f"{FINGER_PREFIX}{finger.written_id}",
        "type": ROOM_ONLY,
        "startid": f"#{note.get(ID)}",
        "staff": next(filter(None, crossed), staff_number(note)),
        "place": "above" if finger.is_above else "below",
    }
    etree.SubElement(measure, f"{MEI}fing", attributes).text = str(finger.finger)


def _marks_on(measure: Element, anchors: list[Element]) -> list[Element]:
    names = {f"#{anchor.get(ID)}" for anchor in anchors}
    return [mark for mark in measure.iterchildren(f"{MEI}fing") if mark.get("startid") in names]


def _share_out(measure: Element, note: Element, is_right_hand: bool) -> None:
    """Where a file hangs all of a chord's fingers on one thing, give each to its own note."""
    chord = next(note.iterancestors(f"{MEI}chord"), None)
    if chord is None:
        return
    notes = sorted(chord.iter(f"{MEI}note"), key=written_step, reverse=not is_right_hand)
    marks = _marks_on(measure, [chord, *notes])
    digits = sorted(word for mark in marks for word in "".join(map(str, mark.itertext())).split())
    if len({mark.get("startid") for mark in marks}) == 1 and len(digits) == len(notes):
        for mark in marks:
            remove(mark)
        kept = {key: value for key in ("staff", "place") if (value := marks[0].get(key))}
        for each, digit in zip(notes, digits, strict=True):
            etree.SubElement(measure, f"{MEI}fing", kept, startid=f"#{each.get(ID)}").text = digit
    else:
        for mark in _marks_on(measure, [chord]):
            remove(mark)


def _stack_by_pitch(measure: Element, notes: dict[str, Element]) -> None:
    """Verovio stacks fingers outwards from the staff, in the order in which they are listed."""

    def outwards(mark: Element) -> int:
        step = written_step(notes[mark.get("startid", "")])
        return -step if mark.get("place") == "below" else step

    marks = [mark for mark in measure.iterchildren(f"{MEI}fing") if mark.get("startid") in notes]
    measure.extend(sorted(marks, key=outwards))
