"""Beams for MusicXML that has none. Converters leave beaming to the engraver; Verovio does none."""

from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from core.readers.markup import Element, number

_FLAGGED = {"eighth", "16th", "32nd", "64th", "128th", "256th"}


def add_beams(part: Element) -> None:
    """Beam each voice by the beat."""
    divisions, beats, beat_type = 1.0, 4.0, 4.0
    for position, measure in enumerate(part.iterchildren("measure")):
        divisions = number(measure.findtext("attributes/divisions"), divisions) or divisions
        beats = number(measure.findtext("attributes/time/beats"), beats)
        beat_type = number(measure.findtext("attributes/time/beat-type"), beat_type) or beat_type
        is_compound = beats % 3 == 0 and beat_type >= 8
        pulse = divisions * (12 / beat_type if is_compound else 1)
        notes = list(_timed_notes(measure))
        # A pickup is counted from its end.
        origin = 0 if position else max((end for _, _, end in notes), default=0)
        keyed = [(_group(note, (start - origin) // pulse), note) for note, start, _ in notes]
        for key, run in groupby(keyed, key=lambda pair: pair[0]):
            if key is not None:
                _join([note for _, note in run])


def _timed_notes(measure: Element) -> Iterator[tuple[Element, float, float]]:
    now = 0.0
    for element in measure.iterchildren("note", "backup", "forward"):
        length = number(element.findtext("duration"), 0)
        if element.tag != "note":
            now += length if element.tag == "forward" else -length
        elif length and element.find("chord") is None:
            yield element, now, now + length
            now += length


def _group(note: Element, beat: float) -> tuple[object, ...] | None:
    is_seen = note.find("pitch") is not None and note.get("print-object") != "no"
    if not is_seen or note.findtext("type") not in _FLAGGED:
        return None
    return beat, note.findtext("voice"), note.findtext("time-modification/actual-notes")


def _join(notes: list[Element]) -> None:
    # Verovio cannot nest a beam and a tuplet that overlap in part.
    runs: list[list[Element]] = [[]]
    for note in notes:
        edges = {tuplet.get("type") for tuplet in note.iterfind("notations/tuplet")}
        runs += [[]] if "start" in edges else []
        runs[-1].append(note)
        runs += [[]] if "stop" in edges else []
    for run in runs:
        states = ["begin", *["continue"] * (len(run) - 2), "end"] if len(run) > 1 else []
        for note, state in zip(run, states, strict=False):
            etree.SubElement(note, "beam", number="1").text = state
