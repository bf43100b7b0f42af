"""What the store holds. Bars are positions in the file as it is now, inclusive."""

import os
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self

from core.model.annotation import Annotation, AnnotationKind, Details
from core.model.bar_range import BarRange
from core.model.score import Score
from core.store.fingerprint import Fingerprint, align


@dataclass(frozen=True)
class PieceKey:
    """A file and the music in it: all that the store needs to find the user's data."""

    path: Path
    fingerprint: Fingerprint
    parts: int  # how many the score has

    @classmethod
    def of(cls, path: Path, score: Score) -> Self:
        return cls(path.resolve(), Fingerprint.of(score), len(score.parts))


@dataclass(frozen=True)
class Anchor:
    """Bars of the edition in which something was written. Later edits never change it."""

    edition: Fingerprint
    first: int
    last: int

    def bars_in(self, piece: PieceKey) -> BarRange | None:
        return align(self.edition, piece.fingerprint).place(self.first, self.last)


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

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return tuple(
            Annotation(mark.kind, *mark.bars, mark.text) for mark in self.marks if mark.bars
        )
