"""What the store holds. Bars are positions in the file as it is now, inclusive."""

import os
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self

from core.model.annotation import Annotation, AnnotationKind, Details
from core.model.bar_range import BarRange
from core.model.score import Score
from core.store.alignment import align
from core.store.fingerprint import Edition, Fingerprint


@dataclass(frozen=True)
class PieceKey:
    """A file and the music in it: all that the store needs to find the user's data."""

    path: Path
    edition: Edition
    parts: int  # how many the score has

    @classmethod
    def of(cls, path: Path, score: Score) -> Self:
        return cls(path.resolve(), Edition.of(score), len(score.parts))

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

    def placed_in(self, piece: PieceKey) -> Self:
        return replace(self, bars=self.anchor.bars_in(piece))

    def copied_to(self, piece: PieceKey) -> Self:
        """A mark of its own on the same bar positions of other music, if that has so many."""
        first, last = self.anchor.first, min(self.anchor.last, piece.edition.bar_count - 1)
        ends = (first, last) if 0 <= first <= last else (-1, -1)
        return replace(self, anchor=Anchor(piece.fingerprint, *ends), id=new_id()).placed_in(piece)


class State(StrEnum):
    TO_DO = "to do"
    WORKING = "working"
    DONE = "done"


@dataclass(frozen=True)
class Progress:
    first: int
    last: int
    state: State = State.TO_DO
    tempo: float | None = None  # the factor last reached

    @property
    def bars(self) -> BarRange:
        return BarRange(self.first, self.last)


@dataclass(frozen=True)
class Resume:
    bar: int = 0
    loop: BarRange | None = None
    tempo: float = 1.0


@dataclass(frozen=True)
class Record:
    """All of the user's data on one piece."""

    details: Details = field(default_factory=Details)
    tags: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()  # by bar, with the unplaced last
    practice: tuple[Progress, ...] = ()  # by bar
    resume: Resume | None = None
    displaced: tuple[Mark, ...] = ()  # of other music that the file held before, and none holds now

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return tuple(
            Annotation(mark.kind, *mark.bars, mark.text) for mark in self.marks if mark.bars
        )
