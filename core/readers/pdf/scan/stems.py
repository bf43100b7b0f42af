"""Join heads to the detected tips of stems, and the tips to one another by their beams."""

from dataclasses import dataclass

import numpy as np

from core.readers.pdf.scan.beams import measured_beams, weigh_beam_counts
from core.readers.pdf.scan.detector import Marks
from core.readers.pdf.scan.heads import PlacedHeads
from core.readers.pdf.scan.outputs import HEAD_KINDS, SPACE, Trait
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.tips import (
    NO_TIP,
    has_beam,
    inwards,
    outermost_tips,
    tips_of_heads,
    with_traced_tips,
)
from core.readers.pdf.symbols import Beam, Head, HeadKind, Stem

WIDEST_BEAM_GAP = 14 * SPACE
SURE_HEAD = 0.7  # a confidence


@dataclass(frozen=True)
class Notes:
    heads: list[Head]
    stems: list[Stem]
    beams: list[Beam]


def join_notes(placed: PlacedHeads, tips: Marks, ink: Ink) -> Notes:
    """The page's heads, stems and beams. A head with no stem found says which way it points."""
    marks, tips = placed.marks, with_traced_tips(placed.marks, outermost_tips(tips, ink), ink)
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

    smallness = marks.chance(Trait.IS_SMALL).copy()
    spans, room = {}, np.zeros(len(tips))
    for tip in sorted({*up_tip.tolist(), *down_tip.tolist()} - {NO_TIP}):
        own = np.flatnonzero((up_tip == tip) | (down_tip == tip))
        smallness[own] = smallness[own].mean()
        ends = [tips.y[tip], *placed.y[own]]
        spans[tip] = min(ends), max(ends)
        # The finer beams of grace notes are left to the detector.
        room[tip] = np.abs(marks.y[own] - tips.y[tip]).min() * (smallness[own[0]] < 0.5)
    measured = measured_beams(ink, tips.x, tips.y, inwards(tips), room) * has_beam(tips)
    counts = weigh_beam_counts(tips.chances(Trait.TIP_BEAMS).astype(np.float64), measured)
    stems = {
        tip: Stem(tips.x[tip], top, bottom, int(counts[tip].argmax()), counts[tip].max())
        for tip, (top, bottom) in spans.items()
    }

    heads = []
    for head in np.flatnonzero(is_real):
        kind, x, y = HEAD_KINDS[kinds[head]], marks.x[head], placed.y[head]
        found = Head(kind, x, y, bool(smallness[head] > 0.5), placed.confidence[head])
        if not (has_stem[head] or is_whole[head]):
            found = found._replace(stem_up=bool(upward[head] > downward[head]))
        heads.append(found)
    return Notes(heads, list(stems.values()), _beams(tips, stems))


def _beams(tips: Marks, stems: dict[int, Stem]) -> list[Beam]:
    """The outermost beam over each group of stems."""
    beamed = tips.only(np.array([tip for tip, stem in stems.items() if stem.beams], np.intp))
    to_left, to_right = beamed.chance(Trait.BEAM_TO_LEFT), beamed.chance(Trait.BEAM_TO_RIGHT)
    is_up = beamed.chance(Trait.TIP_IS_UP) > 0.5
    groups: dict[int, int] = {}  # from the last tip of each group so far, to its first
    for tip in np.flatnonzero(to_right > 0.3):
        run, rise = beamed.x - beamed.x[tip], np.abs(beamed.y - beamed.y[tip])
        follows = (run > 0.7 * SPACE) & (run < WIDEST_BEAM_GAP) & (to_left * to_right[tip] > 0.2)
        follows &= rise < 0.4 * run + SPACE * np.where(is_up == is_up[tip], 0.4, 1.6)
        if follows.any():
            after = int(np.where(follows, run + 2 * rise, np.inf).argmin())
            groups.setdefault(after, groups.pop(int(tip), int(tip)))
    x, y = beamed.x, beamed.y + 0.2 * SPACE * inwards(beamed)
    return [Beam(x[first], y[first], x[last], y[last]) for last, first in groups.items()]
