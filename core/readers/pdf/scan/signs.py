"""Name the detected signs and dots, each where its kind can stand on a staff."""

import numpy as np

from core.readers.pdf.scan.detector import Marks
from core.readers.pdf.scan.outputs import SIGNS, SPACE, Trait
from core.readers.pdf.scan.staves import Staff, steps_from_staves
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import INKED
from core.readers.pdf.symbols import Rule, Sign, SignKind

# The steps that each kind may mark. Clefs on other lines are too rare to outweigh a misplacing.
STEPS = {
    SignKind.G_CLEF: (-2,),
    SignKind.F_CLEF: (2,),
    SignKind.C_CLEF: (-4, -2, 0, 2),
    SignKind.METRE_DIGIT: (-2, 2),
    SignKind.COMMON_TIME: (0,),
    SignKind.CUT_TIME: (0,),
}
STEP_TOLERANCE = 1.4
LEAST_SURENESS = 0.4
WIDEST_DASH_GAP = 2.5 * SPACE


def name_signs(marks: Marks, staves: list[Staff]) -> list[Sign]:
    all_steps = steps_from_staves(staves, marks.x, marks.y)
    nearest = np.abs(all_steps).argmin(axis=1)
    steps = all_steps[np.arange(len(marks)), nearest]
    chances = marks.chances(Trait.SIGN)
    for column, (kind, _) in enumerate(SIGNS):
        if kind in STEPS:
            chances[:, column] *= np.abs(steps[:, None] - STEPS[kind]).min(1) < STEP_TOLERANCE
        elif kind == SignKind.OTTAVA:
            chances[:, column] *= np.abs(steps) > 5
    confidences = marks.sureness * chances.max(axis=1)
    is_kept = (marks.sureness * chances.sum(axis=1) > LEAST_SURENESS) & np.isfinite(steps)
    signs: list[Sign] = []
    for sign in sorted(np.flatnonzero(is_kept), key=lambda sign: -confidences[sign]):
        kind, value = SIGNS[chances[sign].argmax()]
        x, y = marks.x[sign], marks.y[sign]
        if kind in STEPS:
            step = min(STEPS[kind], key=lambda step: abs(step - steps[sign]))
            y = staves[nearest[sign]].y_at(x, step)
        found = Sign(kind, x, y, value, confidences[sign])
        if not any(_is_same(found, surer) for surer in signs):
            signs.append(found)
    return signs


def _is_same(sign: Sign, other: Sign) -> bool:
    """Whether one sign was seen twice. Only accidentals really stand so close together."""
    across, down = (0.55, 0.9) if sign.kind == SignKind.ACCIDENTAL else (0.9, 1.5)
    is_close = abs(sign.x - other.x) < across * SPACE and abs(sign.y - other.y) < down * SPACE
    return is_close and sign.kind == other.kind


def clear_of_signs(heads: Marks, signs: list[Sign]) -> Marks:
    """Without the heads that are only the round parts of a clef or a metre."""
    is_clear = np.ones(len(heads), bool)
    for sign in signs:
        if sign.kind in STEPS and sign.confidence > 0.7:
            is_within = (np.abs(heads.x - sign.x) < 0.8 * SPACE) & (
                np.abs(heads.y - sign.y) < 1.4 * SPACE
            )
            is_clear &= ~is_within
    return heads.only(is_clear)


def name_dots(marks: Marks) -> list[Sign]:
    return [
        Sign(SignKind.DOT, x, y, confidence=confidence)
        for x, y, confidence in zip(marks.x, marks.y, marks.sureness, strict=True)
    ]


def dashes_after(ottava: Sign, ink: Ink) -> Rule | None:
    """The dashed line that runs to the right from an "8", if there is one."""
    start = int(ottava.x + 0.6 * SPACE)
    longest: Rule | None = None
    for y in range(max(int(ottava.y - SPACE), 4), min(int(ottava.y + SPACE), len(ink) - 5)):
        is_dash = ink[y - 1 : y + 2, start:].max(axis=0) > INKED
        is_dash &= np.maximum(ink[y - 4, start:], ink[y + 4, start:]) < INKED
        edges = np.flatnonzero(np.diff(is_dash, prepend=False, append=False)).reshape(-1, 2)
        edges = edges[edges[:, 1] - edges[:, 0] < 2 * SPACE]
        if len(edges) < 3 or edges[0, 0] > 4 * SPACE:
            continue
        count = 1 + int(np.append(edges[1:, 0] - edges[:-1, 1] > WIDEST_DASH_GAP, True).argmax())
        right = start + edges[count - 1, 1]
        if count >= 3 and (longest is None or right > longest.right):
            longest = Rule(start, right, y)
    return longest
