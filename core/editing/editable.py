"""Any score as MusicXML, which is the only format that is edited."""

from contextlib import suppress

import numpy as np

from core.model.note_address import TICKS
from core.model.overrides import Overrides
from core.model.score import NoteFlag, Score
from core.notation.musicxml import to_musicxml
from core.readers.conversion.convert import converted
from core.readers.formats import Format
from core.readers.read import read_source
from core.readers.source import Source
from core.support.errors import HardbarsError


def as_musicxml(source: Source) -> Source:
    """MusicXML stays as it is. Other formats get the richest MusicXML that has the same notes."""
    if source.content.format is Format.MUSICXML:
        return source
    score, name = read_source(source), source.path.with_suffix(".musicxml")
    if source.content.format is Format.KERN:
        with suppress(HardbarsError):
            rich = Source(name, converted(source.content.data, ".krn"))
            if _struck(read_source(rich)) == _struck(score):
                return rich
    others = sorted(set(score.notes.part.tolist()) - set(score.played_parts))
    accompanied = [read_source(source, Overrides(parts=(part,))) for part in others]
    return Source(name, to_musicxml(score, accompanied))


def _struck(score: Score) -> set[tuple[int, ...]]:
    notes = score.notes.take(~score.notes.has(NoteFlag.GRACE))
    columns = (notes.bar, np.rint(notes.onset_quarter * TICKS), notes.pitch_midi)
    return set(map(tuple, np.column_stack(columns).tolist()))
