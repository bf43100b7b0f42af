"""The symbols on a scanned or photographed page."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.readers.pdf.scan.barlines import find_barlines, find_systems
from core.readers.pdf.scan.brackets import find_brackets
from core.readers.pdf.scan.detector import find_marks, load_weights, run_network
from core.readers.pdf.scan.heads import ledger_lines, place_heads
from core.readers.pdf.scan.outputs import SPACE, Mark
from core.readers.pdf.scan.signs import clear_of_signs, dashes_after, name_dots, name_signs
from core.readers.pdf.scan.staves import find_staves
from core.readers.pdf.scan.stems import join_notes
from core.readers.pdf.scan.straighten import Ink, straighten
from core.readers.pdf.scan.survey import Grey, Survey, survey
from core.readers.pdf.scan.ties import find_ties
from core.readers.pdf.scan.upright import find_shear
from core.readers.pdf.symbols import PageSymbols, SignKind
from core.support.cancellation import check_cancelled

# For each mark, the least confidence that counts, and how near two may lie, in staff spaces.
THRESHOLDS = {
    Mark.HEAD: (0.35, 0.5),
    Mark.STEM_TIP: (0.1, 0.6),
    Mark.SIGN: (0.3, 0.6),
    Mark.DOT: (0.35, 0.45),
    Mark.BARLINE: (0.2, 0.45),
}
CLEFS = (SignKind.G_CLEF, SignKind.F_CLEF, SignKind.C_CLEF)
LENGTHS = {"x", "y", "left", "right", "top", "bottom", "left_y", "right_y", "space"}


def has_staves(grey_image: Grey) -> bool:
    """Whether staves run across an image, or down it. This takes a few hundredths of a second."""
    return _survey_both_ways(grey_image) is not None


def scan_symbols(grey_image: Grey, pixels_per_point: float) -> PageSymbols:
    """What stands on a page, given as rows of bytes with 0 for black.

    The page may be tilted, sideways or upside down. One without music has no staves.
    Raises HardbarsError if it is many times larger than a page of music.
    """
    height, width = (side / pixels_per_point for side in grey_image.shape)
    found = _survey_both_ways(grey_image)
    if found is None:
        return PageSymbols(0, width, height, is_scan=True)
    ink, to_image = straighten(grey_image, found.space, found.tilt)
    symbols = read_straight_page(ink)
    if 2 * _opening_clefs(symbols) < len(symbols.staves):
        turned_ink, turned_to_image = straighten(grey_image, found.space, found.tilt + 180)
        turned = read_straight_page(turned_ink)
        if _opening_clefs(turned) > _opening_clefs(symbols):
            symbols, to_image = turned, turned_to_image
    pixel = found.space / SPACE / pixels_per_point
    a, b, c, d, e, f = (to_image / pixels_per_point / (pixel, pixel, 1)).T.ravel().tolist()
    symbols = _scaled(symbols, pixel)
    return replace(symbols, width=width, height=height, to_page=(a, b, c, d, e, f))


def read_straight_page(ink: Ink) -> PageSymbols:
    """The symbols on a straightened page, with lengths in its pixels."""
    page = PageSymbols(0, ink.shape[1], ink.shape[0], is_scan=True)
    check_cancelled()
    output = run_network(ink, load_weights())
    check_cancelled()
    staves = find_staves(output, ink)
    if not staves:
        return page
    marks = {
        mark: find_marks(output, mark, least, apart * SPACE)
        for mark, (least, apart) in THRESHOLDS.items()
    }
    systems = find_systems(marks[Mark.BARLINE], staves, ink)
    if shear := find_shear(systems, marks[Mark.BARLINE]):
        marks = {mark: shear.of_marks(found) for mark, found in marks.items()}
        systems = [[shear.of_staff(staff) for staff in system] for system in systems]
        staves, ink = [staff for system in systems for staff in system], shear.of_ink(ink)
    signs = name_signs(marks[Mark.SIGN], staves)
    heads = place_heads(clear_of_signs(marks[Mark.HEAD], signs), staves, ink)
    notes = join_notes(heads, marks[Mark.STEM_TIP], ink)
    dashes = {sign: dashes_after(sign, ink) for sign in signs if sign.kind == SignKind.OTTAVA}
    # An "8" without its dashes is far more often a finger or a bar's number.
    signs = [sign for sign in signs if dashes.get(sign, True)]
    return replace(
        page,
        staves=tuple(staff.lines() for staff in staves),
        heads=tuple(notes.heads),
        stems=tuple(notes.stems),
        beams=tuple(notes.beams),
        curves=tuple(find_ties(heads, staves, ink)),
        barlines=tuple(find_barlines(marks[Mark.BARLINE], systems, ink)),
        ledgers=tuple(ledger_lines(heads, staves)),
        dashes=tuple(rule for rule in dashes.values() if rule),
        brackets=tuple(rule for system in systems for rule in find_brackets(system[0], ink)),
        signs=(*signs, *name_dots(marks[Mark.DOT])),
    )


def _survey_both_ways(grey: Grey) -> Survey | None:
    if upright := survey(grey):
        return upright
    sideways = survey(np.rot90(grey))
    return sideways._replace(tilt=sideways.tilt + 90) if sideways else None


def _opening_clefs(symbols: PageSymbols) -> int:
    clefs = [sign for sign in symbols.signs if sign.kind in CLEFS]
    return sum(
        any(clef.x < staff.left + 5 * SPACE and staff.top < clef.y < staff.bottom for clef in clefs)
        for staff in symbols.staves
    )


def _scaled(symbols: PageSymbols, factor: float) -> PageSymbols:
    """With every length multiplied, and NumPy's numbers made Python's own."""

    def scaled_field(name: str, value: Any) -> Any:
        if name == "bend":
            return tuple(factor * depth for depth in value)
        if name in LENGTHS:
            return factor * float(value)
        return value.item() if isinstance(value, np.generic) else value

    lists: dict[str, Any] = {
        name: tuple(symbol._make(map(scaled_field, symbol._fields, symbol)) for symbol in found)
        for name, found in vars(symbols).items()
        if isinstance(found, tuple) and name != "to_page"
    }
    return replace(symbols, **lists)
