"""Which fingers are written on the page, on screen and on paper alike."""

from collections.abc import Collection, Mapping
from functools import cache

import numpy as np

from core.model.note_address import NoteAddress, find_notes
from core.model.score import Hand, Score
from core.technique.fingering.suggest import Fingering, Origin
from gui.state.sheet import FingerLabel

_label = cache(FingerLabel)  # there are few different ones, and a long piece has thousands


def own_rows(score: Score, own: Mapping[NoteAddress, int]) -> dict[int, int]:
    """The user's fingers by row of `score.played`."""
    rows = find_notes(score, score.played, own)
    return {row: finger for row, finger in zip(rows, own.values(), strict=True) if row is not None}


def finger_labels(
    score: Score, fingering: Fingering, bars: Collection[int], every_note: bool
) -> dict[int, FingerLabel]:
    """Her own fingers everywhere, and suggested ones in `bars`. The keys are written ids."""
    notes, is_own = score.played, fingering.origin == Origin.OWN
    is_chosen = np.isin(notes.bar, list(bars))
    is_wanted = is_chosen if every_note else fingering.needed_within(score, is_chosen)
    is_shown = is_own | (is_wanted & (fingering.origin == Origin.SUGGESTED))
    rows = np.flatnonzero(is_shown)[::-1]  # a tremolo's first one wins
    columns = (fingering.finger, notes.hand == Hand.RIGHT, is_own, fingering.is_unplayable)
    labels = map(_label, *(column[rows].tolist() for column in columns))
    return dict(zip(notes.written_id[rows].tolist(), labels, strict=True))
