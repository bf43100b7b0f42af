"""The notes that the user has given to the other hand."""

from collections import defaultdict
from dataclasses import replace

from core.model.annotation import Annotation, AnnotationKind
from core.model.note_address import find_notes
from core.model.overrides import Overrides
from core.model.score import Hand, Score


def with_own_hands(score: Score, overrides: Overrides) -> Score:
    if not overrides.hands:
        return score
    hand = score.notes.hand.copy()
    for row, wanted in _rows(score, overrides).items():
        hand[row] = wanted
    return replace(score, notes=replace(score.notes, hand=hand))


def hand_annotations(score: Score, overrides: Overrides) -> tuple[Annotation, ...]:
    """A remark for each hand in each bar that has such notes, which rings them."""
    groups: dict[tuple[int, Hand], list[int]] = defaultdict(list)
    for row, hand in _rows(score, overrides).items():
        groups[int(score.notes.bar[row]), hand].append(int(score.notes.written_id[row]))
    return tuple(
        Annotation(AnnotationKind.HAND, bar, bar, f"Ringed: {hand.name.lower()} hand", tuple(ids))
        for (bar, hand), ids in sorted(groups.items())
    )


def _rows(score: Score, overrides: Overrides) -> dict[int, Hand]:
    """A note of a part that is not being played stays with no hand."""
    rows = find_notes(score, score.notes, (address for address, _ in overrides.hands))
    return {
        row: Hand(hand)
        for row, (_, hand) in zip(rows, overrides.hands, strict=True)
        if row is not None and score.notes.hand[row] != Hand.NONE
    }
