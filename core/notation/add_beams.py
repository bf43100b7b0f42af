"""Beams for MusicXML that has none. Converters leave beaming to the engraver; Verovio does none."""

from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from core.model.metre import Metre
from core.notation.beams import Beamable, beam_states
from core.support.markup import Element, number

_FLAGGED = {"eighth", "16th", "32nd", "64th", "128th", "256th"}


def add_beams(part: Element) -> None:
    divisions, metre = 1.0, Metre(4, 4)
    for position, measure in enumerate(part.iterchildren("measure")):
        divisions = number(measure.findtext("attributes/divisions"), divisions) or divisions
        metre = Metre(
            int(number(measure.findtext("attributes/time/beats"), 0)) or metre.beats,
            int(number(measure.findtext("attributes/time/beat-type"), 0)) or metre.beat_type,
        )
        timed = list(_timed_notes(measure, divisions))
        filled = max((start + length for _, start, length in timed), default=0)
        missing = 0 if position else max(metre.bar_quarter - filled, 0)  # in a pickup
        for _, voice in groupby(timed, key=lambda each: each[0].findtext("voice")):
            _beam_voice([(note, start + missing, length) for note, start, length in voice], metre)


def _timed_notes(measure: Element, divisions: float) -> Iterator[tuple[Element, float, float]]:
    """The first note of each chord, with its start and its length in quarter notes."""
    now = 0.0
    for element in measure.iterchildren("note", "backup", "forward"):
        length = number(element.findtext("duration"), 0) / divisions
        if element.tag != "note":
            now += length if element.tag == "forward" else -length
        elif length and element.find("chord") is None:
            yield element, now, length
            now += length


def _beam_voice(timed: list[tuple[Element, float, float]], metre: Metre) -> None:
    symbols = []
    bracket = None
    for note, start, length in timed:
        edges = {tuplet.get("type") for tuplet in note.iterfind("notations/tuplet")}
        bracket = start if "start" in edges else bracket
        is_seen = note.find("pitch") is not None and note.get("print-object") != "no"
        ratio = note.findtext("time-modification/actual-notes")
        tuplet = ratio and (ratio, (start + 1e-3) // 1 if bracket is None else bracket)
        symbols.append(
            Beamable(start, length, is_seen and note.findtext("type") in _FLAGGED, tuplet)
        )
        bracket = None if "stop" in edges else bracket
    for (note, _, _), state in zip(timed, beam_states(symbols, metre), strict=True):
        if state:
            etree.SubElement(note, "beam", number="1").text = state
