"""Clefs that suit the notes which are left in rewritten bars."""

from collections.abc import Mapping

from lxml import etree

from core.editing.layout import detach, timed_children
from core.notation.clefs import BASS, TREBLE, Clef
from core.support.markup import Element

_CLEFS = {(clef.sign, str(clef.line)): clef for clef in (TREBLE, BASS)}
_EASY_LEDGER_LINES = 2
_MOST_LEDGER_LINES = 3


def mend_clefs(part: Element, staff: int, steps: Mapping[int, list[int]]) -> None:
    """`steps` has the `staff_step` of the notes in each rewritten bar of this staff.

    The source's clef stays wherever it still suits, and is restored after a change.
    """
    in_source: Clef | None = None
    printed: Clef | None = None
    is_shifted = False
    home = TREBLE if staff == 1 else BASS
    for bar, measure in enumerate(part.iterchildren("measure")):
        changes = [each for each in measure.iter("clef") if each.get("number", "1") == str(staff)]
        opening = _opening_clef(measure, changes)
        first = in_source if opening is None else _clef(opening)
        in_source = _clef(changes[-1]) if changes else in_source
        has_bracket = is_shifted
        for bracket in measure.iter("octave-shift"):
            if next(bracket.iterancestors("direction")).findtext("staff", "1") == str(staff):
                has_bracket, is_shifted = True, bracket.get("type") != "stop"
        chosen = None
        if bar in steps and first and in_source and not has_bracket:
            chosen = _choose(steps[bar], first, printed, home, len(changes) > (opening is not None))
        wanted = chosen or first
        for change in changes if chosen else ():
            if change is not opening:
                detach(change)
        if opening is None and wanted and wanted != printed:
            _insert(measure, staff, wanted)
        elif opening is not None and wanted and wanted == printed:
            detach(opening)
        elif opening is not None and chosen:
            next(opening.iterancestors()).replace(opening, _element(staff, chosen))
        printed = chosen or in_source


def _choose(
    steps: list[int], own: Clef, printed: Clef | None, home: Clef, changes: bool
) -> Clef | None:
    """One clef for the whole bar, or None if it needs the changes that it has."""

    def ledger_lines(clef: Clef) -> int:
        return max((abs(step - clef.middle_step) // 2 - 2 for step in steps), default=0)

    for clef in (printed, own) if changes or printed == home else (own, printed):
        if clef and ledger_lines(clef) <= _EASY_LEDGER_LINES:
            return clef
    best = min((printed or own, own, TREBLE, BASS), key=ledger_lines)
    if changes:
        return best if ledger_lines(best) <= _MOST_LEDGER_LINES else None
    return own if ledger_lines(own) <= _MOST_LEDGER_LINES and own == printed else best


def _opening_clef(measure: Element, changes: list[Element]) -> Element | None:
    if not changes:
        return None
    starts = {each.element: each.start for each in timed_children(measure)}
    return changes[0] if starts[next(changes[0].iterancestors())] == 0 else None


def _clef(element: Element) -> Clef | None:
    """None for any but the treble and the bass clef, and such bars are left alone."""
    sign = element.findtext("sign") or ""
    line = element.findtext("line") or {"G": "2", "F": "4"}.get(sign, "")
    return None if element.findtext("clef-octave-change", "0") != "0" else _CLEFS.get((sign, line))


def _element(staff: int, clef: Clef) -> Element:
    return etree.fromstring(
        f'<clef number="{staff}"><sign>{clef.sign}</sign><line>{clef.line}</line></clef>'
    )


def _insert(measure: Element, staff: int, clef: Clef) -> None:
    attributes = etree.Element("attributes")
    attributes.append(_element(staff, clef))
    music = next(measure.iterchildren("note", "forward", "direction", "harmony"), None)
    measure.insert(len(measure) if music is None else measure.index(music), attributes)
