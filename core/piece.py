"""The one way to open a piece: read it as its user has set it up, and rate it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from core.difficulty.analysis import Analysis, analyse
from core.library import recent_pieces
from core.model.annotation import Annotation, AnnotationKind
from core.model.note_address import find_notes
from core.model.overrides import Overrides
from core.model.score import Score
from core.readers.own_hands import hand_annotations
from core.readers.read import read_or_unread, read_source
from core.readers.source import Source
from core.support.errors import HardbarsError

# The store is imported only where it is used, which spares `analyze` a tenth of its time.
if TYPE_CHECKING:
    from core.store.alignment import Alignment
    from core.store.records import PieceKey, Record


@dataclass(frozen=True, eq=False)
class Piece:
    """One version of a file, with everything that was worked out from that version."""

    source: Source
    overrides: Overrides  # those in effect
    score: Score
    saved: Record | None = None  # the user's data, as it was when the piece was opened
    is_cached: bool = False  # whether what is worked out is kept on disk, for the next time

    @property
    def record(self) -> Record:
        from core.store.records import Record

        return self.saved or Record()

    @cached_property
    def analysis(self) -> Analysis:
        """At the piece's own tempo."""
        if self.is_cached:
            return recent_pieces.analysis(self.source, self.overrides, self.score)
        return analyse(self.score)

    @cached_property
    def key(self) -> PieceKey:
        from core.store.records import PieceKey

        if self.is_cached:
            return recent_pieces.piece_key(self.source, self.overrides, self.score)
        return PieceKey.of(self.source, self.score)

    @cached_property
    def hand_annotations(self) -> tuple[Annotation, ...]:
        return hand_annotations(self.score, self.overrides)

    def annotations_of(self, record: Record) -> tuple[Annotation, ...]:
        """A player's comments, markings and ringed notes."""
        from core.store.records import NoteMarkKind

        notes = self.score.played
        rows = find_notes(self.score, notes, record.values(NoteMarkKind.RING))
        ringed = ((int(notes.bar[r]), int(notes.written_id[r])) for r in rows if r is not None)
        rings = (Annotation(AnnotationKind.RING, bar, bar, notes=(note,)) for bar, note in ringed)
        return (*record.annotations, *rings)

    def alignment_with(self, earlier: Piece | None) -> Alignment | None:
        """Where the bars of `earlier` now stand, if this is that file saved again with edits."""
        if earlier is None or earlier.source.path != self.source.path:
            return None
        from core.store.alignment import align, is_edit

        old, new = earlier.key.fingerprint, self.key.edition
        return align(old, new) if is_edit(old, new) else None


def open_piece(
    source: Source,
    overrides: Overrides = Overrides(),
    saved: Callable[[PieceKey], Record] | None = None,
    even_unread: bool = False,
    cached: bool = False,
) -> Piece:
    """`saved` gives the user's stored data. Its settings fill in for `overrides`.

    With `even_unread`, pages in which no music can be read open as a piece without notes. With
    `cached`, the last few scores are not read and rated again.
    """

    def read(source: Source, overrides: Overrides, even_unread: bool = False) -> Score:
        reader = read_or_unread if even_unread else read_source
        return (
            recent_pieces.score(source, overrides, reader) if cached else reader(source, overrides)
        )

    score = read(source, overrides, even_unread)
    piece = Piece(source, overrides, score, is_cached=cached)
    if saved is None:
        return piece
    # The store knows a piece by its notes, so they are read before its settings are known.
    record = saved(piece.key)
    in_effect, corrected = overrides.over(record.overrides), source.corrected(record.corrections)
    if in_effect != overrides or corrected is not source:
        with suppress(HardbarsError):  # a saved part that has fallen silent must not lock her out
            return Piece(corrected, in_effect, read(corrected, in_effect), record, cached)
    return replace(piece, saved=record)
