"""Any score as MusicXML, which is the only format that is edited."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from lxml import etree

from core.editing.saving import save_musicxml
from core.editing.tempo_marks import write_tempo
from core.model.note_address import TICKS
from core.model.overrides import Overrides
from core.model.score import NoteFlag, Score
from core.notation.musicxml import to_musicxml
from core.readers.conversion.convert import converted
from core.readers.formats import Format
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_source
from core.readers.source import Source
from core.support.errors import HardbarsError

_SAME_TEMPO = 0.01  # a printed tempo is rounded


@dataclass(frozen=True, eq=False)
class Editable:
    source: Source  # MusicXML
    overrides: Overrides  # those that give it the original's parts, hands and tempo
    score: Score  # read with them


def save_as_musicxml(source: Source, target: Path) -> None:
    """As `open_editable` gives it. A damaged score is refused, and not passed on."""
    editable = open_editable(source, Overrides())
    save_musicxml(musicxml_root(editable.source.content.data), target)


@lru_cache(maxsize=2)  # a rewrite is tried many times on one piece
def open_editable(source: Source, overrides: Overrides) -> Editable:
    """The piece as its user has set it up, as MusicXML.

    MusicXML stays as it is. Other formats get the richest MusicXML that has the same notes, and the
    same tempo unless a printed number stands in the way.
    """
    if overrides.qpm and source.content.format is not Format.MUSICXML:
        own = open_editable(source, replace(overrides, qpm=None))
        return _at_tempo(own, overrides.qpm)
    score = read_source(source, overrides)
    if source.content.format is Format.MUSICXML:
        return Editable(source, overrides, score)
    name = source.path.with_suffix(".musicxml")
    if source.content.format is Format.KERN and not overrides.parts:  # converted, parts may differ
        with suppress(HardbarsError):
            rich = _opened(Source(name, converted(source.content.data, ".krn")), overrides)
            if _struck(rich.score) == _struck(score):
                return _with_tempo_of(score, rich)
    others = sorted(set(score.notes.part.tolist()) - set(score.played_parts))
    accompanied = [read_source(source, Overrides(parts=(part,))) for part in others]
    pianist = (len(others),) if others else ()
    plain = Source(name, to_musicxml(score, accompanied))
    return _with_tempo_of(score, _opened(plain, replace(overrides, parts=pianist, hands=())))


def _opened(source: Source, overrides: Overrides) -> Editable:
    return Editable(source, overrides, read_source(source, overrides))


def _with_tempo_of(original: Score, copy: Editable) -> Editable:
    """Converted, a tempo can be lost, or be taken for an editor's default and give way to words."""
    wanted, found = original.tempo, copy.score.tempo
    onsets = np.union1d(wanted.onset_quarter, found.onset_quarter)
    if np.allclose(found.qpm_at(onsets), wanted.qpm_at(onsets), rtol=_SAME_TEMPO):
        return copy
    root = musicxml_root(copy.source.data)
    write_tempo(root, copy.score.bars, wanted, onsets)
    copy = _opened(Source(copy.source.path, etree.tostring(root, encoding="utf-8")), copy.overrides)
    is_kept = np.isclose(copy.score.tempo.qpm[0], wanted.qpm[0], rtol=_SAME_TEMPO)
    return copy if is_kept else _at_tempo(copy, float(wanted.qpm[0]))


def _at_tempo(copy: Editable, qpm: float) -> Editable:
    return Editable(copy.source, replace(copy.overrides, qpm=qpm), copy.score.with_tempo(qpm))


def _struck(score: Score) -> set[tuple[int, ...]]:
    notes = score.notes.take(~score.notes.has(NoteFlag.GRACE))
    columns = (notes.bar, np.rint(notes.onset_quarter * TICKS), notes.pitch_midi)
    return set(map(tuple, np.column_stack(columns).tolist()))
