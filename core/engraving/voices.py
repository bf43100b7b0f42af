"""Repairs to a MusicXML bar's voices, whose notes Verovio simply sets one after another."""

from collections.abc import Iterator

from lxml import etree

from core.notation.timeline import NOTE_TYPES, TimedBar, TimedNote
from core.support.markup import Element, number

_SLACK_QUARTER = 0.02
_VALUES = {
    round(8 / 2**halvings * (2 - 0.5**dots), 6): (name, dots)
    for halvings, name in enumerate(NOTE_TYPES)
    for dots in range(3)
}
_FIRST_SPARE_VOICE = 50


def separate_overlaps(bar: TimedBar) -> None:
    """Where a voice goes back over itself, cut its rest short or else open another voice."""
    latest: dict[tuple[int, str | None], TimedNote] = {}
    for turn, run in enumerate(_runs(bar)):
        first = run[0]
        before = latest.get(key := (first.staff, first.voice))
        overlap = before.end - first.onset if before else 0.0
        if before and overlap > _SLACK_QUARTER and not _cut_rest(before, overlap, bar.divisions):
            for note in run:
                _child(note.element, "voice").text = str(_FIRST_SPARE_VOICE + turn)
        else:
            latest[key] = next(note for note in run[::-1] if note is first or not note.is_in_chord)


def _runs(bar: TimedBar) -> Iterator[list[TimedNote]]:
    """The notes between one <backup> and the next."""
    openings = {next(b.itersiblings("note"), None) for b in bar.element.iterchildren("backup")}
    run: list[TimedNote] = []
    for note in bar.notes:
        if run and note.element in openings:
            yield run
            run = []
        run.append(note)
    if run:
        yield run


def _cut_rest(rest: TimedNote, by: float, divisions: float) -> bool:
    backup = next(rest.element.itersiblings("backup"), None)
    if backup is None or rest.element.find("rest") is None or rest.length - by < _SLACK_QUARTER:
        return False
    rest.length -= by
    _child(rest.element, "rest").attrib.pop("measure", "")
    for duration in (_child(rest.element, "duration"), _child(backup, "duration")):
        duration.text = str(round(number(duration.text, 0) - by * divisions))
    return True


def write_true_values(bar: TimedBar) -> None:
    """Give a note the value that its length has, where the file names none or another."""
    for note in bar.notes:
        value = _VALUES.get(round(note.length, 6))
        if value is None and note.type is None and note.length:
            # Verovio would take a rest with no value for one that fills the bar.
            value = _VALUES[min(_VALUES, key=lambda length: abs(length - note.length))]
        if value is None or value == (note.type, note.dots) or (note.is_in_tuplet and note.type):
            continue
        is_whole_bar = note.step is None and not note.onset and note.type in (None, "whole")
        if not is_whole_bar and note.element.find("notations/ornaments/tremolo") is None:
            etree.strip_elements(note.element, "dot")
            kind = _child(note.element, "type")
            kind.text = value[0]
            for _ in range(value[1]):
                kind.addnext(etree.Element("dot"))


def _child(parent: Element, tag: str) -> Element:
    found = parent.find(tag)
    return etree.SubElement(parent, tag) if found is None else found
