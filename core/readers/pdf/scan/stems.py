"""Join heads to the detected tips of stems, and the tips to one another by their beams."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from core.readers.pdf.scan.detector import Marks
from core.readers.pdf.scan.heads import PlacedHeads
from core.readers.pdf.scan.outputs import HEAD_KINDS, SPACE, Trait
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import inked_share
from core.readers.pdf.symbols import Beam, Head, HeadKind, Stem

LONGEST_STEM = 16 * SPACE
WIDEST_BEAM_GAP = 14 * SPACE
HALF_A_HEAD = 0.58 * SPACE
SURE_HEAD = 0.7  # a confidence
NO_TIP = -1


@dataclass(frozen=True)
class Notes:
    heads: list[Head]
    stems: list[Stem]
    beams: list[Beam]


def join_notes(placed: PlacedHeads, tips: Marks, ink: Ink) -> Notes:
    """The page's heads, stems and beams. A head whose stem was not found describes it itself."""
    marks, tips = placed.marks, outermost_tips(tips, ink)
    kinds = marks.chances(Trait.HEAD_KIND).argmax(axis=1)
    upward, downward = marks.chance(Trait.STEM_UP), marks.chance(Trait.STEM_DOWN)
    up_tip, down_tip = (tips_of_heads(marks, tips, ink, is_up) for is_up in (True, False))
    # In a chord, a head can lie beside the other voice's stem without being its own.
    is_between = (up_tip != NO_TIP) & (down_tip != NO_TIP)
    up_tip[is_between & (upward < np.minimum(downward, 0.3))] = NO_TIP
    down_tip[is_between & (downward < np.minimum(upward, 0.3))] = NO_TIP

    # What passes for a head with no stem is mostly a piece of a beam, a letter or a blot.
    has_stem = (up_tip != NO_TIP) | (down_tip != NO_TIP)
    is_whole = kinds == HEAD_KINDS.index(HeadKind.WHOLE)
    is_real = marks.confidence > np.where(has_stem, 0, np.where(is_whole, 0.45, SURE_HEAD))

    head_counts = marks.chances(Trait.HEAD_BEAMS)
    counts = tips.chances(Trait.TIP_BEAMS).astype(np.float64)
    smallness = marks.chance(Trait.IS_SMALL).copy()
    stems: dict[int, Stem] = {}
    for tip in sorted({*up_tip.tolist(), *down_tip.tolist()} - {NO_TIP}):
        own = np.flatnonzero((up_tip == tip) | (down_tip == tip))
        smallness[own] = smallness[own].mean()
        ends = [tips.y[tip], *placed.y[own]]
        count = int(counts[tip].argmax())
        stems[tip] = Stem(tips.x[tip], min(ends), max(ends), count, counts[tip, count])

    heads = []
    for head in np.flatnonzero(is_real):
        kind, x, y = HEAD_KINDS[kinds[head]], marks.x[head], placed.y[head]
        found = Head(kind, x, y, bool(smallness[head] > 0.5), placed.confidence[head])
        if not (has_stem[head] or is_whole[head]):
            found = found._replace(
                stem_up=bool(upward[head] > downward[head]),
                beams=int(head_counts[head].argmax()),
                beams_confidence=float(head_counts[head].max()),
            )
        heads.append(found)
    return Notes(heads, list(stems.values()), _beams(tips, stems))


def outermost_tips(tips: Marks, ink: Ink) -> Marks:
    """Without the false tips where a stem crosses an inner beam."""
    outwards = np.where(tips.chance(Trait.TIP_IS_UP) > 0.5, -1, 1)
    is_kept = np.ones(len(tips), bool)
    for pair in KDTree(np.column_stack([tips.x * 7, tips.y])).query_pairs(3 * SPACE, p=np.inf):
        inner, outer = sorted(pair, key=lambda tip: outwards[tip] * tips.y[tip])
        if outwards[inner] == outwards[outer]:
            is_joined = inked_share(ink, tips.x[outer], *sorted(tips.y[[inner, outer]])) > 0.95
            if is_joined and tips.confidence[outer] > 0.6 * tips.confidence[inner]:
                is_kept[inner] = False
            elif tips.confidence[outer] < tips.confidence[inner]:
                is_kept[outer] = False
    return tips.only(is_kept)


def tips_of_heads(heads: Marks, tips: Marks, ink: Ink, is_up: bool) -> NDArray[np.intp]:
    """For each head, the tip above it (or below it) that a line of ink leads to, or NO_TIP."""
    sign = 1 if is_up else -1
    has_stem = heads.chance(Trait.STEM_UP if is_up else Trait.STEM_DOWN)
    points_up = tips.chance(Trait.TIP_IS_UP)
    suits = (points_up if is_up else 1 - points_up) > 0.5
    reach = HALF_A_HEAD * (1 - 0.3 * heads.chance(Trait.IS_SMALL))
    chosen = np.full(len(heads), NO_TIP)
    for head in np.flatnonzero(has_stem > 0.04):
        length = sign * (heads.y[head] - tips.y)
        beside = sign * (tips.x - heads.x[head])
        # One head of a second stands on the far side of the stem.
        is_displaced = (beside < 0) & (has_stem[head] > 0.5)
        miss = np.abs(np.where(is_displaced, -beside, beside) - reach[head])
        fits = suits & (length > 1.4 * SPACE) & (length < LONGEST_STEM)
        fits &= miss < 0.33 * SPACE + 0.02 * length
        cost = length + 6 * SPACE * (is_displaced + (tips.confidence < 0.4))
        for tip in sorted(np.flatnonzero(fits), key=cost.__getitem__):
            top, bottom = sorted((tips.y[tip], heads.y[head]))
            is_plain = has_stem[head] > 0.8 and length[tip] < 4.5 * SPACE
            if inked_share(ink, tips.x[tip], top, bottom) > (0.4 if is_plain else 0.88):
                chosen[head] = tip
                break
    return chosen


def _beams(tips: Marks, stems: dict[int, Stem]) -> list[Beam]:
    """The outermost beam over each group of stems."""
    beamed = tips.only(np.array([tip for tip, stem in stems.items() if stem.beams], np.intp))
    to_left, to_right = beamed.chance(Trait.BEAM_TO_LEFT), beamed.chance(Trait.BEAM_TO_RIGHT)
    is_up = beamed.chance(Trait.TIP_IS_UP) > 0.5
    groups: dict[int, int] = {}  # from the last tip of each group so far, to its first
    for tip in np.flatnonzero(to_right > 0.3):
        run, rise = beamed.x - beamed.x[tip], np.abs(beamed.y - beamed.y[tip])
        follows = (run > 0.7 * SPACE) & (run < WIDEST_BEAM_GAP) & (to_left * to_right[tip] > 0.25)
        follows &= rise < 0.4 * run + SPACE * np.where(is_up == is_up[tip], 0.4, 1.6)
        if follows.any():
            after = int(np.where(follows, run + 2 * rise, np.inf).argmin())
            groups.setdefault(after, groups.pop(int(tip), int(tip)))
    inwards = np.where(is_up, 0.2, -0.2) * SPACE
    x, y = beamed.x, beamed.y + inwards
    return [Beam(x[first], y[first], x[last], y[last]) for last, first in groups.items()]
