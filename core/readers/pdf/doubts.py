"""Tells a Score which of its bars may have been misread from their pages."""

from dataclasses import replace

import numpy as np

from core.model.score import Bars, Notes, Part, Score, Tempo, TempoOrigin
from core.readers.pdf.transcription import Doubt, Transcription

_PAST_RATING = {Doubt.EMPTY, Doubt.NO_CLEF}


def with_doubts(score: Score, read: Transcription) -> Score:
    unread = frozenset(bar.position for bar in read.bars if _PAST_RATING.intersection(bar.doubts))
    title = (
        score.title if len(read.pieces) < 2 else ""
    )  # a book is not called after its first piece
    return replace(score, title=title, doubts=read.doubtful, unread_bars=unread)


def unread_score(read: Transcription) -> Score:
    """For pages in which no music could be read: a silent bar for each, named by its page."""
    position = np.arange(len(read.systems))
    none, no_notes = np.zeros_like(position), position[:0]
    bars = Bars(
        label=np.array([str(system.page + 1) for system in read.systems]),
        start_quarter=(4 * position).astype(np.float64),
        length_quarter=np.full(len(position), 4.0),
        beats=none + 4,
        beat_type=none + 4,
        key_fifths=none,
        repeat_start=none > 0,
        repeat_plays=none,
        ending_passes=none,
        written_id=position,
    )
    notes = Notes(np.zeros(0), np.zeros(0), *[no_notes] * 10)
    tempo = Tempo(np.zeros(1), np.array([100.0]), TempoOrigin.ASSUMED)
    return with_doubts(Score("", "", (Part("Piano", range(2)),), (0,), bars, notes, tempo), read)
