"""What the store holds. Bars are positions in the file as it is now, inclusive.

What `is_shared` was written for everyone, and is seen here beside the player's own.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self

from core.editing.labelling import is_simplified
from core.editing.rewrite import Rewrite
from core.model.annotation import Annotation, AnnotationKind, Details
from core.model.bar_range import BarRange
from core.model.note_address import NoteAddress
from core.model.overrides import Overrides
from core.model.score import Hand, Score
from core.readers.pdf.transcription import Correction
from core.readers.source import Source
from core.remedies.easier.request import Phrase
from core.store.alignment import align
from core.store.fingerprint import Edition, Fingerprint
from core.support.cache import digest_of


@dataclass(frozen=True)
class PieceKey:
    """A file and the music in it: all that the store needs to find the user's data."""

    path: Path
    edition: Edition
    parts: int  # how many the score has

    @classmethod
    def of(cls, source: Source, score: Score) -> Self:
        if source.is_pages:
            edition = Edition.of_pages(digest_of(source.data), source.transcription)
        else:
            edition = Edition.of(score, is_simplified(source))
        return cls(source.path.resolve(), edition, len(score.parts))

    @property
    def fingerprint(self) -> Fingerprint:
        return self.edition.fingerprint


@dataclass(frozen=True)
class Anchor:
    """Bars of the edition in which something was written. Later edits never change it."""

    edition: Fingerprint
    first: int
    last: int

    def bars_in(self, piece: PieceKey) -> BarRange | None:
        return align(self.edition, piece.edition).place(self.first, self.last)


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True)
class Mark:
    kind: AnnotationKind
    anchor: Anchor
    bars: BarRange | None  # None where the bars are gone: the mark is unplaced
    written_at: str  # such as "bars 3–4", as printed when the mark was made
    text: str = ""
    id: str = field(default_factory=new_id)
    is_shared: bool = False

    @property
    def is_marking(self) -> bool:
        """Whether it marks its bars as hard or as not hard."""
        return self.kind is not AnnotationKind.COMMENT

    def placed_in(self, piece: PieceKey) -> Self:
        return replace(self, bars=self.anchor.bars_in(piece))

    def copied_to(self, piece: PieceKey) -> Self:
        """A mark of its own on the same bar positions of other music, if that has so many."""
        first, last = self.anchor.first, min(self.anchor.last, piece.edition.bar_count - 1)
        ends = (first, last) if 0 <= first <= last else (-1, -1)
        return replace(self, anchor=Anchor(piece.fingerprint, *ends), id=new_id()).placed_in(piece)


class NoteMarkKind(StrEnum):
    HAND = "hand"  # its value is a Hand
    FINGER = "finger"  # its value is from 1 to 5
    RING = "ring"  # its value is 1


@dataclass(frozen=True)
class NoteMark:
    """Something said of one note. `written` is its address in the edition in which it was said."""

    kind: NoteMarkKind
    edition: Fingerprint
    written: NoteAddress
    value: int
    address: NoteAddress | None = None  # in the file as it is now; None where the note is gone
    id: str = field(default_factory=new_id)
    is_shared: bool = False

    def placed_in(self, piece: PieceKey) -> Self:
        """It follows its bar, also where the piece is transposed or its hand moves by an octave."""
        alignment, note = align(self.edition, piece.edition), self.written
        if (bars := alignment.place(note.bar, note.bar)) is None:
            return replace(self, address=None)
        shift = alignment.semitones
        pitches = (note.pitch_midi + each for each in (shift, 0, shift - 12, shift + 12))
        struck = (pitch for pitch in pitches if piece.edition.strikes(bars.first, note.tick, pitch))
        pitch = note.pitch_midi + shift if note.grace_order else next(struck, None)
        moved = None if pitch is None else note._replace(bar=bars.first, pitch_midi=pitch)
        return replace(self, address=moved)


@dataclass(frozen=True)
class EasierPhrase:
    """An easier version of some bars. `phrase` and `restored` go by the bars of `edition`."""

    edition: Fingerprint
    phrase: Phrase
    restored: frozenset[NoteAddress] = frozenset()  # notes that she has put back
    shift: int | None = 0  # bars by which it has moved in the file; None if its notes have changed
    id: str = field(default_factory=new_id)
    is_shared: bool = False

    @property
    def bars(self) -> BarRange:
        """In the file as it is now."""
        return BarRange(*(bar + (self.shift or 0) for bar in self.phrase.bars))

    @property
    def rewrite(self) -> Rewrite:
        return self.phrase.rewrite.shifted(self.shift or 0)

    @property
    def restored_notes(self) -> list[NoteAddress]:
        return [note._replace(bar=note.bar + (self.shift or 0)) for note in self.restored]

    def restoring(self, notes: Iterable[NoteAddress]) -> Self:
        """`notes` are in the file as it is now."""
        written = {note._replace(bar=note.bar - (self.shift or 0)) for note in notes}
        return replace(self, restored=self.restored | written)

    def placed_in(self, piece: PieceKey) -> Self:
        """It was written for certain notes, so it applies only while they are all as they were."""
        first, last = self.phrase.bars
        if bars := align(self.edition, piece.edition).place(first, last):
            now = piece.fingerprint.bars[bars.first : bars.last + 1]
            if now.tobytes() == self.edition.bars[first : last + 1].tobytes():
                return replace(self, shift=bars.first - first)
        return replace(self, shift=None)


@dataclass(frozen=True)
class PageCorrection:
    """A clef, key, metre or tempo that was misread. It holds its place on the page, not a bar.

    It is a fact about the file, so every player has it as her own.
    """

    edition: Fingerprint
    bar: int  # in that edition
    correction: Correction
    id: str = field(default_factory=new_id)
    is_shared: bool = False

    def placed_in(self, piece: PieceKey) -> Self:
        return self


# What the user can change of the music itself, as against what she writes beside it.
Edit = NoteMark | EasierPhrase | PageCorrection


class State(StrEnum):
    TO_DO = "to do"
    WORKING = "working"
    DONE = "done"

    @property
    def share_done(self) -> float:
        return list(State).index(self) / 2


@dataclass(frozen=True)
class Progress:
    first: int
    last: int
    state: State = State.TO_DO
    tempo: float | None = None  # the factor last reached

    @property
    def bars(self) -> BarRange:
        return BarRange(self.first, self.last)

    @property
    def is_begun(self) -> bool:
        return self != Progress(self.first, self.last)


@dataclass(frozen=True)
class Resume:
    bar: int = 0
    loop: BarRange | None = None
    tempo: float = 1.0
    hand: Hand | None = None  # that was heard alone


@dataclass(frozen=True)
class Record:
    """All of one player's data on one piece."""

    details: Details = field(default_factory=Details)
    tags: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()  # by bar, with the unplaced last
    practice: tuple[Progress, ...] = ()  # by bar
    resume: Resume | None = None
    displaced: tuple[Mark, ...] = ()  # of other music that the file held before, and none holds now
    edits: tuple[Edit, ...] = ()  # the shared ones first, and then the oldest

    @property
    def note_marks(self) -> tuple[NoteMark, ...]:
        return tuple(each for each in self.edits if isinstance(each, NoteMark))

    @property
    def easier(self) -> tuple[EasierPhrase, ...]:
        """Those that apply, by bar. Where two windows kept overlapping ones, the later stands."""
        kept: list[EasierPhrase] = []
        for each in reversed(self.edits):
            if isinstance(each, EasierPhrase) and each.shift is not None:
                kept += [each] * all(not each.bars.overlaps(other.bars) for other in kept)
        return tuple(sorted(kept, key=lambda each: each.bars))

    @property
    def page_corrections(self) -> tuple[PageCorrection, ...]:
        return tuple(each for each in self.edits if isinstance(each, PageCorrection))

    @property
    def corrections(self) -> tuple[Correction, ...]:
        return tuple(each.correction for each in self.page_corrections)

    @property
    def overrides(self) -> Overrides:
        hands = tuple(self.values(NoteMarkKind.HAND).items())
        return Overrides(self.details.qpm, self.details.parts, hands)

    def progress(self, bars: BarRange) -> Progress:
        return next((each for each in self.practice if each.bars == bars), Progress(*bars))

    def values(self, kind: NoteMarkKind) -> dict[NoteAddress, int]:
        return {m.address: m.value for m in self.note_marks if m.address and m.kind is kind}

    @property
    def marks_in_force(self) -> tuple[Mark, ...]:
        """Where she has marked bars as hard or not, that overrules everyone's marking of them."""
        own = (mark for mark in self.marks if not mark.is_shared)
        overruled = {mark.id for mark in self.rival_markings(own) if mark.is_shared}
        return tuple(mark for mark in self.marks if mark.id not in overruled)

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return tuple(Annotation(m.kind, *m.bars, m.text) for m in self.marks_in_force if m.bars)

    def rival_markings(self, others: Iterable[Mark]) -> list[Mark]:
        """Its markings as hard or not hard of bars that one of `others` marks too."""
        bars = {mark.bars for mark in others if mark.is_marking and mark.bars}
        return [mark for mark in self.marks if mark.is_marking and mark.bars in bars]

    def rival_edits(self, others: Iterable[Edit]) -> list[Edit]:
        """Its edits whose place one of `others` would take: on the same note, or the same bars."""
        given = Record(edits=tuple(others))
        notes = {(mark.kind, mark.address) for mark in given.note_marks if mark.address}
        eased = [each.bars for each in given.easier]
        return [
            *(mark for mark in self.note_marks if (mark.kind, mark.address) in notes),
            *(each for each in self.easier if any(map(each.bars.overlaps, eased))),
        ]

    def new_among(
        self, marks: Iterable[Mark], edits: Iterable[Edit]
    ) -> tuple[list[Mark], list[Edit]]:
        """Those of some imported marks and edits that this does not have yet."""
        had = {(mark.kind, mark.bars, mark.text) for mark in self.marks}
        said = {(mark.kind, mark.address, mark.value) for mark in self.note_marks}
        rewrites, given = {each.rewrite for each in self.easier}, Record(edits=tuple(edits))
        return [mark for mark in marks if (mark.kind, mark.bars, mark.text) not in had], [
            *(m for m in given.note_marks if (m.kind, m.address, m.value) not in said),
            *(each for each in given.easier if each.rewrite not in rewrites),
            *(each for each in given.page_corrections if each.correction not in self.corrections),
        ]
