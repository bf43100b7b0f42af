"""A copy of a score's MusicXML with suggested fingering written in."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.editing.editable import open_editable
from core.editing.fingers import unmended_root, write_fingers
from core.model.bar_numbers import find_ranges
from core.model.overrides import Overrides
from core.model.player import Reach
from core.model.score import Bools, Score
from core.readers.source import Source
from core.remedies.misfits import misfit_sentences
from core.support.markup import Element
from core.technique.fingering.suggest import Fingering, Origin, suggest_fingering


@dataclass(frozen=True, eq=False)
class FingeredCopy:
    root: Element  # the MusicXML, with the fingers written in
    score: Score  # as read before they were
    fingering: Fingering
    is_added: Bools  # for each row of `score.played`
    misfits: tuple[str, ...]  # where nothing fits in the chosen bars, and what to do


def fingered_stem(original: Path) -> str:
    """The name of a fingered copy's file, without a suffix."""
    return f"{original.stem} (fingered)"


def fingered_copy(
    source: Source, overrides: Overrides, reach: Reach, bars: str, every_note: bool, tempo: float
) -> FingeredCopy:
    """`bars` are printed numbers such as "9-16", or empty for all.

    The whole piece is fingered, so that chosen bars join those around them.
    """
    editable = open_editable(source, overrides)
    score = editable.score
    ranges = find_ranges(score.bars, bars)
    positions = [bar for each in ranges for bar in each.positions]
    is_chosen = np.isin(score.played.bar, positions) | (not ranges)
    fingering = suggest_fingering(score, reach, tempo=tempo)
    is_added = is_chosen if every_note else fingering.needed_within(score, is_chosen)
    is_added = is_added & (fingering.origin == Origin.SUGGESTED)
    rows = np.flatnonzero(is_added)
    root = unmended_root(editable.source.content.data)
    write_fingers(
        root, score, dict(zip(rows.tolist(), fingering.finger[rows].tolist(), strict=True))
    )
    misfits = misfit_sentences(score, fingering, reach, is_chosen)
    return FingeredCopy(root, score, fingering, is_added, misfits)
