"""The tips of stems: which are real, which heads they belong to, and those that were missed."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from core.readers.pdf.scan.beams import measured_beams, outer_tips
from core.readers.pdf.scan.detector import Marks
from core.readers.pdf.scan.outputs import CHANNEL_COUNT, SPACE, TRAIT_CHANNELS, Trait
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.strokes import INKED, inked_share

LONGEST_STEM = 16 * SPACE
HALF_A_HEAD = 0.58 * SPACE
NO_TIP = -1


def inwards(tips: Marks) -> NDArray[np.float64]:
    return np.where(tips.chance(Trait.TIP_IS_UP) > 0.5, 1.0, -1.0)


def has_beam(tips: Marks) -> NDArray[np.bool_]:
    return np.maximum(tips.chance(Trait.BEAM_TO_LEFT), tips.chance(Trait.BEAM_TO_RIGHT)) > 0.4


def outermost_tips(tips: Marks, ink: Ink) -> Marks:
    """Without the false tips where a stem crosses an inner beam."""
    outwards = -inwards(tips)
    tips = replace(tips, y=outer_tips(ink, tips.x, tips.y, -outwards))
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
    is_beamed = has_beam(tips)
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
            # A stem may stop short of the outer beams.
            short = sign * min(0.3 * length[tip], 1.6 * SPACE) * is_beamed[tip]
            top, bottom = sorted((tips.y[tip] + short, heads.y[head]))
            is_plain = has_stem[head] > 0.8 and length[tip] < 4.5 * SPACE
            if inked_share(ink, tips.x[tip], top, bottom) > (0.4 if is_plain else 0.88):
                chosen[head] = tip
                break
    return chosen


def with_traced_tips(heads: Marks, tips: Marks, ink: Ink) -> Marks:
    """With a tip at the end of the ink, for each plain stem that leads to no detected one."""
    places = []
    is_loose = np.all(
        [tips_of_heads(heads, tips, ink, up) == NO_TIP for up in (True, False)], axis=0
    )
    is_loose &= heads.confidence > 0.6
    for trait, sign in ((Trait.STEM_UP, 1), (Trait.STEM_DOWN, -1)):
        for head in np.flatnonzero(is_loose & (heads.chance(trait) > 0.8)):
            rows = np.clip(int(heads.y[head]) - sign * np.arange(LONGEST_STEM), 0, len(ink) - 1)
            columns = int(heads.x[head] + sign * HALF_A_HEAD) + np.arange(-2, 3)
            strip = ink[rows[:, None], np.clip(columns, 0, ink.shape[1] - 1)]
            length = int((strip.max(axis=1) > INKED).argmin())
            if length > 2 * SPACE:
                x = columns[strip[SPACE:length].sum(axis=0).argmax()] + 0.5
                places.append((x, heads.y[head] - sign * (length - 1.5), sign, length))
    if not places:
        return tips
    xs, ys, signs, lengths = np.array(places).T
    is_beamed = measured_beams(ink, xs, ys, signs, lengths) > 0.8
    scores = np.zeros((len(places), CHANNEL_COUNT), np.float32)
    scores[:, TRAIT_CHANNELS[Trait.TIP_IS_UP].start] = -9 * signs
    for trait in (Trait.BEAM_TO_LEFT, Trait.BEAM_TO_RIGHT):
        scores[:, TRAIT_CHANNELS[trait].start] = np.where(is_beamed, 0, 9)
    traced = Marks(xs, ys, np.full(len(places), 0.4, np.float32), scores)
    return outermost_tips(tips.merged(traced), ink)
