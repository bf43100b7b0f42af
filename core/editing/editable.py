"""Any score as MusicXML, which is the only format that is edited."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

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

_SAME_TEMPO = 0.01  # a printed tempo is rounded


@dataclass(frozen=True, eq=False)
class Editable:
    source: Source  # MusicXML
    overrides: Overrides  # those that give it the original's parts, hands and tempo
    score: Score  # read with them


def as_musicxml(source: Source) -> Source:
    """MusicXML stays as it is. Other formats get the richest MusicXML that has the same notes."""
    if source.content.format is Format.MUSICXML:
        return source
    return open_editable(source, Overrides()).source


@lru_cache(maxsize=2)  # a rewrite is tried many times on one piece
def open_editable(source: Source, overrides: Overrides) -> Editable:
    """The piece as its user has set it up, in the MusicXML that `as_musicxml` describes."""
    score = read_source(source, overrides)
    if source.content.format is Format.MUSICXML:
        return Editable(source, overrides, score)
    name = source.path.with_suffix(".musicxml")
    if source.content.format is Format.KERN and not overrides.parts:  # converted, parts may differ
        with suppress(HardbarsError):
            rich = _reopened(Source(name, converted(source.content.data, ".krn")), overrides, score)
            if _struck(rich.score) == _struck(score):
                return rich
    others = sorted(set(score.notes.part.tolist()) - set(score.played_parts))
    accompanied = [read_source(source, Overrides(parts=(part,))) for part in others]
    pianist = (len(others),) if others else ()
    plain = Source(name, to_musicxml(score, accompanied))
    return _reopened(plain, replace(overrides, parts=pianist, hands=()), score)


def _reopened(source: Source, overrides: Overrides, original: Score) -> Editable:
    score, qpm = read_source(source, overrides), float(original.tempo.qpm[0])
    if abs(score.tempo.qpm[0] / qpm - 1) < _SAME_TEMPO:
        return Editable(source, overrides, score)
    return Editable(source, replace(overrides, qpm=qpm), score.with_tempo(qpm))


def _struck(score: Score) -> set[tuple[int, ...]]:
    notes = score.notes.take(~score.notes.has(NoteFlag.GRACE))
    columns = (notes.bar, np.rint(notes.onset_quarter * TICKS), notes.pitch_midi)
    return set(map(tuple, np.column_stack(columns).tolist()))
