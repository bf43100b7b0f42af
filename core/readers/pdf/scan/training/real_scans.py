"""Label real scans: the detector says where marks are, and the score says what they are.

The heads that were detected are lined up with those of the score. Bars in which most of them agree
are labelled, and the rest of the page is left in doubt.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from core.readers.pdf.scan.barlines import find_barlines, find_systems
from core.readers.pdf.scan.detector import Marks, find_marks, run_network
from core.readers.pdf.scan.heads import place_heads
from core.readers.pdf.scan.outputs import SIGNS, SPACE, Mark, Trait
from core.readers.pdf.scan.read import THRESHOLDS
from core.readers.pdf.scan.staves import find_staves
from core.readers.pdf.scan.straighten import Ink
from core.readers.pdf.scan.tips import NO_TIP, outermost_tips, tips_of_heads
from core.readers.pdf.scan.training.pages import FIRST_TRAIT, MARK, LabelledPage, X, Y, mark_row
from core.readers.pdf.scan.training.truth import (
    TrueBar,
    common_subsequence,
    heads_in_order,
    reading_order,
)
from core.readers.pdf.symbols import SignKind

FAINT, LIKELY, SURE = 0.12, 0.4, 0.6  # confidences
AGREEING_SHARE = 0.7  # of a bar's heads
# How far from its expected place each kind of sign may be, across and down, in staff spaces.
REACH = defaultdict(
    lambda: (2.0, 2.5),
    {
        SignKind.ACCIDENTAL: (1.6, 0.6),
        SignKind.BLOCK_REST: (7.0, 3.0),
        SignKind.METRE_DIGIT: (2, 1),
    },
)
DOT_REACH, HEAD_REACH = (1.2, 1.2), (1.3, 0.7)
TRAITS_FROM_SCORE = [Trait.HEAD_KIND, Trait.IS_SMALL, Trait.ON_LINE, Trait.SIDE]


def label_scan(
    pages: list[Ink],
    bars: list[TrueBar],
    weights: dict[str, NDArray[np.float32]],
    tally: Counter[str],
) -> list[LabelledPage]:
    """The straightened pages of one piece, labelled. `tally` counts where the detector erred."""
    scans = [_Scan(ink, weights, tally) for ink in pages]
    matches: dict[int, dict[tuple[_Scan, int], dict[int, int]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for staff in (0, 1):
        true = [(n, head) for n, bar in enumerate(bars) for head in heads_in_order(bar, staff)]
        seen = [(scan, *place) for scan in scans for place in scan.heads_in_order(staff)]
        true_steps = np.array([round(bars[n].marks[head, Y]) for n, head in true])
        seen_steps = np.array([scan.heads.step[head] for scan, _, head in seen])
        pairs = common_subsequence(true_steps, seen_steps)
        tally.update({"true heads": len(true), "seen heads": len(seen), "agreeing": len(pairs)})
        for in_score, in_scan in pairs:
            (number, true_head), (scan, upper, head) = true[in_score], seen[in_scan]
            matches[number][scan, upper][true_head] = head
    for number, by_system in matches.items():
        (scan, upper), heads = max(by_system.items(), key=lambda system: len(system[1]))
        scan.label_bar(bars[number], upper, heads)
    tally["bars"] += len(bars)
    return [scan.labelled() for scan in scans if scan.rows]


class _Scan:
    def __init__(
        self, ink: Ink, weights: dict[str, NDArray[np.float32]], tally: Counter[str]
    ) -> None:
        output = run_network(ink, weights)
        self._ink, self._tally = ink, tally
        self._staves = find_staves(output, ink)
        self._found = {
            mark: find_marks(output, mark, FAINT, apart * SPACE)
            for mark, (_, apart) in THRESHOLDS.items()
        }
        self.rows: list[list[float]] = []
        self._doubts: list[tuple[float, ...]] = []
        self._used: dict[Mark, set[int]] = defaultdict(set)
        self._labelled_spans: dict[int, list[tuple[float, float]]] = defaultdict(list)
        self._barlines: dict[int, list[float]] = {}  # of each two-staff system, by its upper staff
        if not self._staves:
            return
        self.heads = place_heads(self._found[Mark.HEAD], self._staves, ink)
        self._found[Mark.HEAD] = self.heads.marks
        tips = self._found[Mark.STEM_TIP] = outermost_tips(self._found[Mark.STEM_TIP], ink)
        self._tips = [tips_of_heads(self.heads.marks, tips, ink, up) for up in (False, True)]
        crossings = self._found[Mark.BARLINE]
        crossings, upper = crossings.only(crossings.confidence > THRESHOLDS[Mark.BARLINE][0]), 0
        for system in find_systems(crossings, self._staves, ink):
            if len(system) == 2:
                self._barlines[upper] = [line.x for line in find_barlines(crossings, [system], ink)]
            upper += len(system)

    def heads_in_order(self, staff: int) -> Iterator[tuple[int, int]]:
        """The system's upper staff and the head, for likely heads on the upper or lower staves."""
        for upper in self._barlines:
            heads = self.heads
            own = np.flatnonzero((heads.staff == upper + staff) & (heads.marks.confidence > LIKELY))
            for head in own[reading_order(heads.marks.x[own], heads.step[own])]:
                yield upper, head

    def label_bar(self, bar: TrueBar, upper: int, heads: dict[int, int]) -> None:
        """Label one bar, given the detected head for each of its true heads that has one."""
        edges = np.array([*self._barlines[upper], self._staves[upper].xs[-1] + 1])
        between = np.searchsorted(edges, self.heads.marks.x[list(heads.values())])
        commonest = np.bincount(between).argmax()
        heads = {
            true: heads[true] for true, at in zip(heads, between, strict=True) if at == commonest
        }
        if not 0 < commonest < len(edges):
            return
        left, right = edges[commonest - 1 : commonest + 1]
        inside = self._within(Mark.HEAD, upper, left, right)
        seen = (self.heads.marks.confidence[inside] > SURE).sum()
        if len(heads) < AGREEING_SHARE * max((bar.marks[:, MARK] == Mark.HEAD).sum(), seen):
            return
        self._tally["labelled bars"] += 1
        true_x, seen_x = (
            np.sort(bar.marks[list(heads), X]),
            np.sort(self.heads.marks.x[list(heads.values())]),
        )
        expected_x = bar.marks[:, X] + np.interp(bar.marks[:, X], true_x, seen_x - true_x)
        self._used[Mark.HEAD] |= set(heads.values())
        for number, (row, x) in enumerate(zip(bar.marks, expected_x, strict=True)):
            y = self._staves[upper + bar.staff[number]].y_at(x, row[Y])
            if row[MARK] == Mark.HEAD:
                head = heads.get(number)
                self._head(row, self._claim(Mark.HEAD, x, y, HEAD_REACH) if head is None else head)
            elif row[MARK] == Mark.DOT:
                self._copy(Mark.DOT, self._claim(Mark.DOT, x, y, DOT_REACH), {})
            elif row[MARK] == Mark.SIGN and x > left:
                sign = int(row[FIRST_TRAIT + Trait.SIGN])
                self._copy(Mark.SIGN, self._claim_sign(sign, x, y), {Trait.SIGN: sign})
        self._leftovers(upper, left, right, seen_x[0] if commonest == 1 else left + 2 * SPACE)
        self._labelled_spans[upper].append((left, right))

    def _claim_sign(self, sign: int, x: float, y: float) -> int | None:
        kind = SIGNS[sign][0]
        relatives = [other == kind for other, _ in SIGNS]
        chances = self._found[Mark.SIGN].chances(Trait.SIGN)[:, relatives].sum(axis=1)
        return self._claim(Mark.SIGN, x, y, REACH[kind], chances > 0.1, kind)

    def _claim(
        self,
        mark: Mark,
        x: float,
        y: float,
        reach: tuple[float, float],
        allowed: NDArray[np.bool_] | bool = True,
        name: str = "",
    ) -> int | None:
        """The best unused detection near a place. Without one, the place is left in doubt."""
        found, (across, down) = self._found[mark], np.multiply(reach, SPACE)
        distance = np.maximum(np.abs(found.x - x) / across, np.abs(found.y - y) / down)
        merits = np.where((distance < 1) & allowed, found.confidence + 0.5 * (1 - distance), 0)
        merits[list(self._used[mark])] = 0
        if not merits.any():
            self._tally[f"no {name or mark.name}"] += 1
            self._doubts.append((mark, x - across, y - down, x + across, y + down))
            return None
        self._used[mark].add(int(merits.argmax()))
        return int(merits.argmax())

    def _copy(self, mark: Mark, number: int | None, traits: dict[Trait, int]) -> None:
        if number is not None:
            found = self._found[mark].only(np.array([number]))
            self.rows.append(mark_row(mark, found.x[0], found.y[0], traits))
            self._tally[mark.name] += 1
            self._tally[f"faint {mark.name}"] += int(found.confidence[0] < THRESHOLDS[mark][0])
            for trait, value in traits.items():
                self._tally[f"wrong {trait.name}"] += int(found.chances(trait).argmax() != value)

    def _head(self, row: NDArray[np.float32], head: int | None) -> None:
        """Label a head and its stem, where the score's stem points as the page's does."""
        if head is None:
            return
        true = dict(zip(Trait, row[FIRST_TRAIT:].astype(int).tolist(), strict=True))
        traits = {trait: true[trait] for trait in TRAITS_FROM_SCORE}
        tips = [int(tips[head]) for tips in self._tips]
        stems = [bool(true[Trait.STEM_DOWN]), bool(true[Trait.STEM_UP])]
        if [tip != NO_TIP for tip in tips] == stems:
            traits |= {trait: true[trait] for trait in (Trait.STEM_DOWN, Trait.STEM_UP)}
        has_true_beams = sum(stems) == 1 and NO_TIP in tips and not true[Trait.IS_SMALL]
        self._copy(Mark.HEAD, head, traits)
        x, y = self.heads.marks.x[head], self.heads.marks.y[head]
        for is_up, tip in enumerate(tips):
            if tip == NO_TIP and stems[is_up]:
                ends = sorted(y + (-1 if is_up else 1) * SPACE * np.array([1.5, 9]))
                self._doubts.append((Mark.STEM_TIP, x - SPACE, ends[0], x + SPACE, ends[1]))
            elif tip != NO_TIP and tip not in self._used[Mark.STEM_TIP]:
                self._used[Mark.STEM_TIP].add(tip)
                beams = {Trait.TIP_BEAMS: true[Trait.TIP_BEAMS]} if has_true_beams else {}
                self._copy(Mark.STEM_TIP, tip, {Trait.TIP_IS_UP: is_up} | beams)

    def _leftovers(self, upper: int, left: float, right: float, music_start: float) -> None:
        """Detections that the score lacks are false, unless the page may well differ from it."""
        for mark, found in self._found.items():
            for number in set(self._within(mark, upper, left - 2, right + 2)) - self._used[mark]:
                x, y, confidence = found.x[number], found.y[number], found.confidence[number]
                is_at_edge = not music_start < x < right - 2 * SPACE
                if mark == Mark.BARLINE and np.abs(x - np.array(self._barlines[upper])).min() < 5:
                    self._used[mark].add(number)
                    self._copy(mark, number, {})
                elif mark == Mark.SIGN and is_at_edge and confidence > SURE:
                    sign = int(found.chances(Trait.SIGN)[number].argmax())
                    self.rows.append(mark_row(mark, x, y, {Trait.SIGN: sign}))
                elif (
                    (confidence > SURE and mark != Mark.DOT)
                    or (is_at_edge and mark in (Mark.SIGN, Mark.DOT) and confidence > LIKELY)
                    or (mark == Mark.SIGN and self._is_before_head(found, number))
                ):
                    self._tally[f"doubted {mark.name}"] += 1
                    self._doubts.append((mark, x - 6, y - 6, x + 6, y + 6))
                elif confidence > THRESHOLDS[mark][0]:
                    self._tally[f"false {mark.name}"] += 1

    def _is_before_head(self, signs: Marks, sign: int) -> bool:
        """Whether this may be a cautionary accidental, which scores often leave out."""
        heads = self.heads.marks
        ahead = heads.x - signs.x[sign]
        is_next = (ahead > 0) & (ahead < 3 * SPACE) & (np.abs(heads.y - signs.y[sign]) < 3)
        kind, _ = SIGNS[signs.chances(Trait.SIGN)[sign].argmax()]
        is_likely = kind == SignKind.ACCIDENTAL and signs.confidence[sign] > LIKELY
        return bool(is_likely and is_next.any())

    def _band(self, upper: int) -> tuple[float, float]:
        """The top and bottom of a system's share of the page."""
        middles = [staff.middles.mean() for staff in self._staves]
        middles = [middles[0] - 20 * SPACE, *middles, middles[-1] + 20 * SPACE]
        return sum(middles[upper : upper + 2]) / 2, sum(middles[upper + 2 : upper + 4]) / 2

    def _within(self, mark: Mark, upper: int, left: float, right: float) -> NDArray[np.intp]:
        found, (top, bottom) = self._found[mark], self._band(upper)
        return np.flatnonzero(
            (left < found.x) & (found.x < right) & (top < found.y) & (found.y < bottom)
        )

    def labelled(self) -> LabelledPage:
        height, width = self._ink.shape
        unlabelled, above = [], 0.0
        for upper, spans in sorted(self._labelled_spans.items()):
            top, bottom = self._band(upper)
            edges = [0, *np.ravel(sorted(set(spans))), width]
            gaps = zip(edges[::2], edges[1::2], strict=True)
            unlabelled += [(left, top, right, bottom) for left, right in gaps if right > left]
            unlabelled += [(0, above, width, top)] * int(top > above)
            above = bottom
        unlabelled.append((0, above, width, height))
        doubts = self._doubts + [(mark, *box) for box in unlabelled for mark in THRESHOLDS]
        pieces = [
            np.column_stack([staff.xs[:-1], staff.middles[:-1], staff.xs[1:], staff.middles[1:]])
            for staff in self._staves
        ]
        tables = (np.array(table, np.float32) for table in (self.rows, np.vstack(pieces), doubts))
        return LabelledPage(np.rint(255 * self._ink).astype(np.uint8), *tables)
