"""Stand barlines and stems upright where a camera's perspective has made them lean.

Each system is sheared about its own middle, so that notes that sound together line up again and
nothing moves by more than a fraction of a staff space from its place on the page.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.readers.pdf.scan.detector import Marks
from core.readers.pdf.scan.outputs import SPACE
from core.readers.pdf.scan.staves import Floats, Staff
from core.readers.pdf.scan.straighten import Ink

WIDEST_LEAN = 1.5 * SPACE  # between a barline's places on neighbouring staves
SLIGHTEST_LEAN = 0.012  # across for each pixel down; less does no harm


@dataclass(frozen=True)
class Shear:
    lean: np.polynomial.Polynomial  # at each x
    middles: Floats  # of the systems
    borders: Floats  # between them

    def _shift(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(self.lean(x) * (y - self.middles[np.searchsorted(self.borders, y)]))

    def of_marks(self, marks: Marks) -> Marks:
        moved = replace(marks, x=marks.x - self._shift(marks.x, marks.y))
        return moved.only(np.argsort(moved.x))

    def of_staff(self, staff: Staff) -> Staff:
        return replace(staff, xs=staff.xs - self._shift(staff.xs, staff.middles))

    def of_ink(self, ink: Ink) -> Ink:
        x, y = np.arange(ink.shape[1], dtype=float), np.arange(len(ink), dtype=float)[:, None]
        columns = np.rint(x + self._shift(x, y)).astype(int)
        return np.take_along_axis(ink, np.clip(columns, 0, len(x) - 1), axis=1)


def find_shear(systems: list[list[Staff]], crossings: Marks) -> Shear | None:
    """From where barlines cross the staves. None if they are upright, or too few to tell."""
    places, leans = [], []
    for system in (system for system in systems if len(system) > 1):
        upper, lower = (_upright_lines(staff, crossings) for staff in system[-2:])
        apart = lower - upper[:, None]
        is_near = np.abs(apart) < WIDEST_LEAN
        # The strokes of a double barline could be paired wrongly.
        is_near &= (is_near.sum(axis=0) == 1) & (is_near.sum(axis=1, keepdims=True) == 1)
        places += upper[is_near.any(axis=1)].tolist()
        leans += (apart[is_near] / (system[-1].middles.mean() - system[-2].middles.mean())).tolist()
    if len(places) < 3 or np.ptp(places) < 10 * SPACE:
        return None
    x, y = np.array(places), np.array(leans)
    misses = np.abs(np.polynomial.Polynomial.fit(x, y, 1)(x) - y)
    lean = np.polynomial.Polynomial.fit(x, y, 1, w=1 / (misses + 0.005))
    if np.abs(lean(x)).max() < SLIGHTEST_LEAN:
        return None
    tops, bottoms = np.array([(s[0].middles.mean(), s[-1].middles.mean()) for s in systems]).T
    return Shear(lean, (tops + bottoms) / 2, np.sort(tops[1:] + bottoms[:-1]) / 2)


def _upright_lines(staff: Staff, crossings: Marks) -> Floats:
    """The x of a staff's left end and of its barlines."""
    is_own = np.abs(staff.step_at(crossings.x, crossings.y)) < 1.5
    return np.append(staff.xs[0], crossings.x[is_own & (crossings.confidence > 0.45)])
