"""Mends the time and the clefs of MEI's layers, which are a staff's voices in one bar.

Verovio places a note by adding up the written values before it in its layer, and reads its clef
from that layer alone.
"""

from collections.abc import Iterator
from copy import deepcopy
from fractions import Fraction
from typing import NamedTuple

from lxml import etree

from core.engraving.mei import ID, MEI, remove
from core.support.markup import Element, number

NoteTimes = dict[str, tuple[float, float]]  # by id: onset in the bar and length, in quarter notes

_SLACK_QUARTER = 0.02  # files round the lengths of tuplets
_GRID = 480  # to a quarter note
_CLEF, _CHORD, _SPACE, _TUPLET = (f"{MEI}{name}" for name in ("clef", "chord", "space", "tuplet"))
_TIMED = {_CHORD, _SPACE, f"{MEI}note", f"{MEI}rest"}
_TREMOLOS = {f"{MEI}bTrem", f"{MEI}fTrem"}
_WHOLE_BARS = tuple(f"{MEI}{name}" for name in ("mRest", "mSpace", "mRpt", "multiRest", "beatRpt"))
_QUARTERS = {"long": 16.0, "breve": 8.0} | {str(2**power): 4 / 2**power for power in range(12)}


class _Event(NamedTuple):
    element: Element
    length: float  # as Verovio counts it; 0 for a clef or a grace note


def mend_layers(mei: Element, times: NoteTimes) -> None:
    """`times` are the file's own, where it gives them apart from the written values."""
    for staff in mei.iter(f"{MEI}staff"):
        layers = list(staff.iterchildren(f"{MEI}layer"))
        for layer in layers if times else ():
            if next(layer.iterchildren(*_WHOLE_BARS), None) is None:
                _retime(layer, times)
        if len(layers) > 1 and next(staff.iter(_CLEF), None) is not None:
            _share_clefs(layers)


def _events(parent: Element, scale: float = 1.0) -> Iterator[_Event]:
    for element in parent:
        tag = element.tag
        if tag in _TIMED:
            length = 0.0 if element.get("grace") else _QUARTERS.get(element.get("dur", ""), 1.0)
            if dots := element.get("dots"):
                length *= 2 - 0.5 ** int(dots)
            yield _Event(element, length * scale * _ratio(element))
        elif tag == _CLEF:
            yield _Event(element, 0.0)
        elif tag == _TUPLET:  # of tuplets within tuplets, Verovio heeds only the innermost
            yield from _events(element, _ratio(element) if scale else 0.0)
        else:
            share = {f"{MEI}fTrem": 0.5, f"{MEI}graceGrp": 0.0}.get(tag, 1.0)
            yield from _events(element, scale * share)


def _ratio(element: Element) -> float:
    if (count := element.get("num")) is None:
        return 1.0
    return (number(element.get("numbase"), 1) or 1) / (number(count, 1) or 1)


def _retime(layer: Element, times: NoteTimes) -> None:
    """Have each note begin and end when the file says, whatever its written value."""
    now = 0.0
    before: Element | None = None
    gaps: list[_Event] = []  # Verovio's own filling, since the note before
    for event in list(_events(layer)):
        element, length = event
        if not length:
            continue
        named = next(element.iterchildren(f"{MEI}note"), element)
        if (time := times.get(named.get(ID, ""))) is None or not time[1]:
            now += length
            gaps += [event] * (element.tag == _SPACE)
            continue
        if abs(time[0] - now) > _SLACK_QUARTER:
            for gap in gaps:
                now -= gap.length
                remove(gap.element)
            if time[0] - now > _SLACK_QUARTER:
                _add_gap(layer, before, _on_grid(time[0]) - _on_grid(now))
                now = time[0]
        if abs(time[1] - length) > min(_SLACK_QUARTER, length / 10):
            _stretch(element, length, _on_grid(time[0] + time[1]) - _on_grid(time[0]))
            length = time[1]
        now, before, gaps = now + length, element, []


def _on_grid(quarters: float) -> Fraction:
    """Verovio adds lengths as fractions, which overflow unless they share a small denominator."""
    return Fraction(round(quarters * _GRID), _GRID)


def _stretch(element: Element, length: float, wanted: Fraction) -> None:
    ratio = wanted / Fraction(length / _ratio(element)).limit_denominator(100_000)
    if ratio:
        element.set("num", str(ratio.denominator))
        element.set("numbase", str(ratio.numerator))


def _add_gap(layer: Element, after: Element | None, length: Fraction) -> None:
    gap = etree.Element(_SPACE, dur="4")
    if after is None:
        layer.insert(0, gap)
    else:
        while (parent := next(after.iterancestors())) is not layer and after.getnext() is None:
            after = parent
        after.addnext(gap)
    tuplet = next(gap.iterancestors(_TUPLET), None)
    _stretch(gap, 1.0 if tuplet is None else _ratio(tuplet), length)


def _share_clefs(layers: list[Element]) -> None:
    """Show each change of clef once, and have every voice follow it, even past a held note."""
    timed = [list(with_onsets(layer)) for layer in layers]
    changes = _clef_changes(timed)
    if any(clef.get("staff") for clef in changes.values()):
        return
    for layer in layers:
        etree.strip_elements(layer, _CLEF)
    notes = [[(onset, e) for onset, e in events if e.tag != _CLEF] for events in timed]
    ends = [sum(event.length for event in _events(layer)) for layer in layers]
    last: dict[Element, Element] = {}  # the clef that was put before a note, or at a layer's end
    for time, clef in sorted(changes.items()):
        places = [
            next(((onset, e) for onset, e in events if onset >= time), (end, layer))
            for events, end, layer in zip(notes, ends, layers, strict=True)
        ]
        _, shown = min(places, key=lambda place: (place[0] < time - 1e-3, abs(place[0] - time)))
        for _, place in places:
            if place in last:
                remove(last[place])
            last[place] = copy = deepcopy(clef)
            if place is not shown:  # Verovio obeys such a clef without drawing it
                copy.set("sameas", f"#{copy.attrib.pop(ID, '')!s}")
            _put_clef(copy, place)


def with_onsets(layer: Element) -> Iterator[tuple[float, Element]]:
    """Its notes, chords, rests and clefs, each with its time as Verovio counts it."""
    now = 0.0
    for element, length in _events(layer):
        yield round(now, 4), element
        now += length


def _clef_changes(timed: list[list[tuple[float, Element]]]) -> dict[float, Element]:
    """By time. Verovio's copy of a clef in another voice waits for that voice's next note."""
    clefs: dict[str, Element] = {}
    before_notes: dict[str, list[float]] = {}
    at_ends: dict[str, list[float]] = {}
    for events in timed:
        closing = max((n for n, (_, e) in enumerate(events) if e.tag != _CLEF), default=-1)
        for place, (onset, element) in enumerate(events):
            if element.tag == _CLEF:
                original = element.get("sameas", "").lstrip("#")
                name = original or element.get(ID, "")
                (before_notes if place < closing else at_ends).setdefault(name, []).append(onset)
                if not original:
                    clefs.setdefault(name, element)
    end = max((max(onsets) for onsets in at_ends.values()), default=0.0)
    end = max([end, *(onset + 1e-3 for events in timed for onset, _ in events[-1:])])
    return {min(before_notes.get(name, [end])): clef for name, clef in clefs.items()}


def _put_clef(clef: Element, place: Element) -> None:
    if place.tag == f"{MEI}layer":
        place.append(clef)
        return
    while (parent := next(place.iterancestors())).tag != f"{MEI}layer" and (
        parent.tag in _TREMOLOS or place.getprevious() is None
    ):
        place = parent
    place.addprevious(clef)
