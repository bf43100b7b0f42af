"""Group staves into systems by the ink between them, and keep the barlines that a system shares."""

from itertools import pairwise

import numpy as np

from core.readers.pdf.scan.detector import Marks
from core.readers.pdf.scan.outputs import SPACE, Trait
from core.readers.pdf.scan.staves import Staff, steps_from_staves
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import inked_share
from core.readers.pdf.scan.upright import WIDEST_LEAN
from core.readers.pdf.symbols import Barline

LINED_UP = 0.8 * SPACE  # between a barline's places on neighbouring staves
WIDEST_STAFF_GAP = 22 * SPACE


def find_systems(crossings: Marks, staves: list[Staff], ink: Ink) -> list[list[Staff]]:
    """`crossings` are the detected places where barlines cross staves."""
    systems = [staves[:1]]
    for above, below in pairwise(staves):
        if _are_joined(above, below, _on_staff(crossings, above), _on_staff(crossings, below), ink):
            systems[-1].append(below)
        else:
            systems.append([below])
    return systems


def find_barlines(crossings: Marks, systems: list[list[Staff]], ink: Ink) -> list[Barline]:
    """The barlines of each system, with the line that opens each system."""
    barlines = []
    for system in systems:
        shared = _shared(system, [_on_staff(crossings, staff) for staff in system], ink)
        barlines += _cut_between_players(shared, system, ink)
    return barlines


def _on_staff(crossings: Marks, staff: Staff) -> Marks:
    return crossings.only(np.abs(steps_from_staves([staff], crossings.x, crossings.y)[:, 0]) < 1.5)


def _are_joined(above: Staff, below: Staff, upper: Marks, lower: Marks, ink: Ink) -> bool:
    if below.middles.mean() - above.middles.mean() > WIDEST_STAFF_GAP + 4 * SPACE:
        return False

    def is_bridged(top_x: float, bottom_x: float) -> bool:
        top, bottom = above.y_at(top_x, -4), below.y_at(bottom_x, 4)
        return inked_share(ink, top_x, top, bottom, bottom_x) > 0.85

    lined_up = np.argwhere(np.abs(upper.x[:, None] - lower.x) < WIDEST_LEAN)
    bridges = sum(is_bridged(upper.x[top], lower.x[bottom]) for top, bottom in lined_up)
    if bridges >= 2:
        return True
    if abs(above.xs[0] - below.xs[0]) > 3 * SPACE:
        return False
    left, apart = (above.xs[0] + below.xs[0]) / 2, above.xs[0] - below.xs[0]
    leans = (0, 0.3 * apart, -0.15 * SPACE, 0.15 * SPACE)
    return any(
        is_bridged(x + lean, x - lean)
        for x in left + np.arange(-1.2 * SPACE, 1.2 * SPACE, 2)
        for lean in leans
    )


def _shared(staves: list[Staff], marks: list[Marks], ink: Ink) -> list[Barline]:
    """The barlines of one system. One that a single staff shows needs ink on the others."""

    def barline(x: float, is_thick: bool = False, confidence: float = 1.0) -> Barline:
        return Barline(x, staves[0].y_at(x, 4), staves[-1].y_at(x, -4), is_thick, confidence)

    left = float(np.median([staff.xs[0] for staff in staves]))
    candidates = [
        (confidence, x, thick)
        for found in marks
        for confidence, x, thick in zip(
            found.confidence, found.x, found.chance(Trait.IS_THICK), strict=True
        )
        if x > left + 3 * SPACE
    ]
    barlines = [barline(left)] if len(staves) > 1 else []
    for _, x, thick in sorted(candidates, reverse=True):
        if any(abs(x - kept.x) < 0.55 * SPACE for kept in barlines):
            continue
        seen = [found.sureness[np.abs(found.x - x) < LINED_UP].max(initial=0) for found in marks]
        inked = min(
            max(
                inked_share(ink, x + off, staff.y_at(x, 4), staff.y_at(x, -4)) for off in (-3, 0, 3)
            )
            for staff in staves
        )
        between = min((_inked_between(ink, x, *pair) for pair in pairwise(staves)), default=0)
        support = float(np.mean(seen)) + 0.3 * (between > 0.95)
        if support > 0.55 and (inked > 0.85 or min(seen) > 0.6):
            barlines.append(barline(x, bool(thick > 0.5), min(support, 1)))
    return sorted(barlines)


def _inked_between(ink: Ink, x: float, above: Staff, below: Staff) -> float:
    return inked_share(ink, x, above.y_at(x, -4), below.y_at(x, 4))


def _cut_between_players(barlines: list[Barline], staves: list[Staff], ink: Ink) -> list[Barline]:
    """In a song only the opening line runs on from the singer's staff to the piano's."""
    if len(staves) < 3 or len(barlines) < 2:
        return barlines
    opening, *inner = barlines
    groups = [staves[:1]]
    for above, below in pairwise(staves):
        if np.median([_inked_between(ink, line.x, above, below) for line in inner]) < 0.8:
            groups.append([])
        groups[-1].append(below)
    return [opening] + [
        line._replace(top=group[0].y_at(line.x, 4), bottom=group[-1].y_at(line.x, -4))
        for line in inner
        for group in groups
    ]
