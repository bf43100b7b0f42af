"""Spells out what MEI lets an encoder leave unsaid, and what converter21 therefore misreads."""

import re
from copy import deepcopy

from lxml import etree

from core.support import limits
from core.support.markup import Element, number

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_TEMPO_ATTRIBUTES = ("mm", "mm.unit", "mm.dots", "midi.bpm")
_NOTE_SIGNS = {"2": "half", "4": "♩", "8": "♪"}
_DEEPEST_COPY = 8


def without_repeated_ids(data: bytes) -> bytes:
    """An id that is used twice is a fault to the XML parser, but harmless to the music."""
    seen = set()

    def first_only(found: re.Match[bytes]) -> bytes:
        is_new = found[1] not in seen
        seen.add(found[1])
        return found[0] if is_new else b""

    return re.sub(rb"""\sxml:id=["']([^"'<>]*)["']""", first_only, data)


def repair(root: Element) -> None:
    _write_out_copies(root)
    for chord in root.iter("chord"):
        if chord.get("dur") is None and (timed := chord.find("note[@dur]")) is not None:
            chord.attrib.update([(k, v) for k in ("dur", "dots") if (v := timed.get(k))])
    for space in root.iter("space"):
        if space.get("dur") is None:
            _take_length_of_neighbour(space)
    _move_tempos_into_bars(root)
    for tempo in root.findall(".//measure/tempo"):
        if not set(_TEMPO_ATTRIBUTES).intersection(tempo.attrib):
            tempo.tag = "dir"  # or the converter makes up a number for its words
            tempo.set("place", "above")
        elif (rate := tempo.get("mm")) and not len(tempo) and rate not in (tempo.text or ""):
            unit = _NOTE_SIGNS.get(tempo.get("mm.unit", ""), "M.M.")
            dot = "." if tempo.get("mm.dots") == "1" else ""
            # It drops a mark that the text does not spell out.
            tempo.tag, tempo.text = "dir", f"{tempo.text or ''} {unit}{dot} = {rate}".strip()
            tempo.set("place", "above")


def _write_out_copies(root: Element) -> None:
    by_id = {f"#{each.get(_ID)}": each for each in root.iter("*") if each.get(_ID)}
    added = 0
    for _ in range(_DEEPEST_COPY):  # a copy may hold copies
        for copy in root.findall(".//*[@copyof]"):
            original = by_id.get(str(copy.attrib.pop("copyof")))
            if original is None or len(copy):
                continue
            added += sum(1 for _ in original.iter())
            limits.check_limit(added, 4 * limits.MAX_MEI_EVENTS, "copied elements")
            made = deepcopy(original)
            etree.strip_attributes(made, _ID)
            copy.attrib.update(dict(made.items()) | dict(copy.items()))
            copy.extend(made)


def _take_length_of_neighbour(space: Element) -> None:
    """Under a beam, a space stands for one of the beam's notes."""
    beam = next(space.iterancestors("beam"), None)
    if beam is not None and (timed := beam.find(".//*[@dur]")) is not None:
        space.set("dur", timed.attrib["dur"])


def _move_tempos_into_bars(root: Element) -> None:
    """From a score definition to the bar after it, and from the header to the first bar."""
    waiting: dict[str, str] = {}
    for element in root.iterfind(".//music//*"):
        if element.tag == "scoreDef":
            waiting |= {k: v for k in _TEMPO_ATTRIBUTES if (v := element.get(k)) and number(v, 0)}
        elif element.tag == "measure" and waiting:
            tempo = element.find("tempo")
            tempo = _new_tempo(element) if tempo is None else tempo
            if not set(_TEMPO_ATTRIBUTES).intersection(tempo.attrib):
                tempo.attrib.update(list(waiting.items()))
            waiting = {}
    first, heading = root.find(".//music//measure"), root.find("meiHead//work/tempo")
    if first is not None and heading is not None and first.find("tempo") is None:
        _new_tempo(first).text = "".join(map(str, heading.itertext()))


def _new_tempo(measure: Element) -> Element:
    return etree.SubElement(measure, "tempo", staff="1", tstamp="1")
