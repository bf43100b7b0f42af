"""Cuts a measure of MEI short after its first notes, on which an excerpt lands."""

from core.engraving.mei import ID, MEI, remove
from core.support.markup import Element, number

_NOTE, _CHORD = f"{MEI}note", f"{MEI}chord"
_SILENT = tuple(f"{MEI}{name}" for name in ("rest", "space", "mRest", "mSpace"))
# These end on the landing if they would have ended later. Other lines are left out.
_SHORTENED = (f"{MEI}octave", f"{MEI}slur")


def keep_downbeat(measure: Element, mei: Element) -> None:
    """It is left without a barline. Lines in `mei` that led into the rest of it are mended."""
    stand_ins: dict[str, str | None] = {}  # for each note that goes, the one kept in its voice
    for layer in measure.iter(f"{MEI}layer"):
        names = [f"#{each.get(ID)}" for each in layer.iterdescendants()]
        layer[:] = _opening(layer)
        left = [f"#{each.get(ID)}" for each in layer.iter(_CHORD, _NOTE)]
        stand_ins |= {name: left[-1] if left else None for name in names if name not in left}
    for mark in [each for bar in mei.iter(f"{MEI}measure") for each in bar]:
        start, end = mark.get("startid", ""), mark.get("endid", "")
        is_here = mark.getparent() is measure and mark.tag != f"{MEI}staff"
        if start in stand_ins or (is_here and _looks_ahead(mark)):
            remove(mark)
        elif end in stand_ins:
            if mark.tag in _SHORTENED and (stand_in := stand_ins[end]):
                mark.set("endid", stand_in)
            else:
                remove(mark)
    measure.set("right", "invis")
    measure.set("metcon", "false")


def _opening(layer: Element) -> list[Element]:
    """The voice's first note or chord, out of any beam, after its clef and its grace notes."""
    kept = []
    for each in layer.iter(f"{MEI}clef", _CHORD, _NOTE, *_SILENT):
        if each.tag in _SILENT:
            break
        if next(each.iterancestors(_CHORD), None) is None:
            kept.append(each)
            is_grace = (
                each.get("grace") or next(each.iterancestors(f"{MEI}graceGrp"), None) is not None
            )
            if each.tag != f"{MEI}clef" and not is_grace:
                return kept
    return kept


def _looks_ahead(mark: Element) -> bool:
    """Whether a mark in the measure is for what comes after its first notes."""
    if mark.tag == f"{MEI}octave":
        return False  # the pitch depends on it
    is_line = "endid" in mark.attrib or "tstamp2" in mark.attrib
    is_press = mark.tag == f"{MEI}pedal" and mark.get("dir") != "up"
    is_words = mark.tag in (f"{MEI}dir", f"{MEI}tempo")
    return is_line or is_press or is_words or number(mark.get("tstamp"), 0) > 1
