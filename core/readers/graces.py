"""Numbering the grace notes that lead to each note."""

from dataclasses import replace

import numpy as np

from core.model.score import NoteFlag, Score


def with_grace_order(score: Score) -> Score:
    """Fill in `Notes.grace_order`. Every reader numbers a voice's written notes in their order."""
    notes = score.notes
    rows = np.flatnonzero(notes.has(NoteFlag.GRACE))
    if not len(rows):
        return score
    groups = np.array([notes.voice[rows], notes.part[rows], notes.onset_quarter[rows]])
    order = np.lexsort((notes.written_id[rows], *groups))
    rows, opens = rows[order], np.diff(groups[:, order], prepend=np.inf).any(axis=0)
    turn = np.cumsum(opens | ~notes.has(NoteFlag.GRACE_CHORD)[rows])
    grace_order = np.zeros(len(notes), dtype=np.int64)
    grace_order[rows] = turn - np.maximum.accumulate(turn * opens) + 1
    return replace(score, notes=replace(notes, grace_order=grace_order))
