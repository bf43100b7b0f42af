"""Put each detected note head on a line or a space of its staff."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.readers.pdf.scan.detector import Marks
from core.readers.pdf.scan.outputs import SPACE, Side, Trait
from core.readers.pdf.scan.staves import Staff, steps_from_staves
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import INKED
from core.readers.pdf.symbols import Rule

HIGHEST_STEP = 19  # seven ledger lines


@dataclass(frozen=True)
class PlacedHeads:
    """Columns that go with `marks`, from left to right."""

    marks: Marks
    staff: NDArray[np.intp]
    step: NDArray[np.int64]
    y: NDArray[np.float64]  # of that step, exactly
    confidence: NDArray[np.float64]  # that it is a head, and on that step


def place_heads(marks: Marks, staves: list[Staff], ink: Ink) -> PlacedHeads:
    """Heads that neither a staff nor a ledger line leads to are left out."""
    steps = steps_from_staves(staves, marks.x, marks.y)
    sides = np.where(steps > 5.5, Side.ABOVE, np.where(steps < -5.5, Side.BELOW, Side.WITHIN))
    # Between two staves, the ledger lines that the detector saw outweigh mere nearness.
    side_chances = np.take_along_axis(marks.chances(Trait.SIDE), sides, axis=1)
    costs = np.abs(steps) - 2 * np.log(side_chances + 0.01) * (np.abs(steps) > 6.5)
    staff = costs.argmin(axis=1)
    measured = steps[np.arange(len(marks)), staff]
    is_near = np.abs(measured) < HIGHEST_STEP
    for head in np.flatnonzero(is_near & (np.abs(measured) > 7.5)):
        is_near[head] = _has_ledger(ink, staves[staff[head]], marks.x[head], measured[head])
    marks, staff, measured = marks.only(is_near), staff[is_near], measured[is_near]

    step, certainty = _whole_steps(measured, marks.chance(Trait.ON_LINE))
    # The detector can see one head twice, a little apart.
    order = np.lexsort((marks.x, step, staff))
    is_twin = (np.diff(staff[order]) == 0) & (np.diff(step[order]) == 0)
    is_twin &= np.diff(marks.x[order]) < 0.65 * SPACE
    first, second = order[:-1][is_twin], order[1:][is_twin]
    is_kept = np.ones(len(marks), bool)
    is_kept[np.where(marks.confidence[first] < marks.confidence[second], first, second)] = False
    marks, staff, step = marks.only(is_kept), staff[is_kept], step[is_kept]

    y = np.array([staves[on].y_at(x, at) for on, x, at in zip(staff, marks.x, step, strict=True)])
    return PlacedHeads(marks, staff, step, y, np.minimum(marks.sureness, certainty[is_kept]))


def _has_ledger(ink: Ink, staff: Staff, x: float, step: float) -> bool:
    """Whether there is a first ledger line, which a metronome mark or a letter has not got."""
    y = round(staff.y_at(x, np.sign(step) * 6.2))
    patch = ink[max(y - 4, 0) : y + 4, max(int(x) - 3, 0) : int(x) + 4] > INKED
    return bool(patch.size and (patch[1:] | patch[:-1]).all(axis=1).any())


def _whole_steps(
    measured: NDArray[np.float64], on_line: NDArray[np.float32]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The likeliest step of each head, and its probability.

    Engravers spaced ledger lines by eye, mostly wider than the staff's own. So far from the staff,
    the height counts for less than whether a line runs through the head.
    """
    beyond = measured - np.clip(measured, -4, 4)
    far = np.abs(beyond) > 1.5
    stretches = np.arange(0.94, 1.25, 0.01)[:, None]
    trials = measured[far] - beyond[far] + beyond[far] / stretches
    agreement = (np.cos(np.pi * trials) * (2 * on_line[far] - 1)).sum(axis=1)
    stretch = stretches[(agreement - 10 * np.abs(stretches[:, 0] - 1)).argmax(), 0]
    expected = measured - beyond + beyond / stretch

    candidates = np.rint(expected).astype(np.int64)[:, None] + (-1, 0, 1)
    spread = 0.25 + 0.035 * np.abs(beyond)
    chances = np.exp(-0.5 * ((candidates - expected[:, None]) / spread[:, None]) ** 2)
    chances *= np.where(candidates % 2, 1 - on_line[:, None], on_line[:, None]) + 0.01
    best = np.arange(len(measured)), chances.argmax(axis=1)
    return candidates[best], chances[best] / chances.sum(axis=1)


def ledger_lines(heads: PlacedHeads, staves: list[Staff]) -> list[Rule]:
    """The ledger lines that lead each head to its staff."""
    return [
        Rule(x - 0.8 * SPACE, x + 0.8 * SPACE, staves[staff].y_at(x, np.sign(step) * line))
        for x, staff, step in zip(heads.marks.x, heads.staff, heads.step, strict=True)
        for line in range(6, abs(step) + 1, 2)
    ]
