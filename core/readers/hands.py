"""Give every note of the played parts to a hand."""

from dataclasses import replace

import numpy as np

from core.score import Hand, Score


def with_hands(score: Score) -> Score:
    """The score with `notes.hand` filled in for its played parts."""
    notes = score.notes
    played = np.isin(notes.part, score.played_parts)
    staves = np.unique(notes.staff[played])
    left = notes.staff == staves[-1] if len(staves) > 1 else np.zeros(len(notes), dtype=bool)
    hand = np.where(played, np.where(left, Hand.LEFT, Hand.RIGHT), Hand.NONE)
    return replace(score, notes=replace(notes, hand=hand))
