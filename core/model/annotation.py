"""Comments, marks and rings on some bars, and the user's own title and level for a piece."""

from dataclasses import dataclass
from enum import Enum, auto

from core.model.bar_range import BarRange


class AnnotationKind(Enum):
    COMMENT = auto()
    HARD = auto()  # the user finds these bars hard, whatever the estimate
    NOT_HARD = auto()
    REACH = auto()  # a chord beyond the user's hand
    HAND = auto()  # notes that the user has given to the other hand
    EASIER = auto()  # bars that have an easier version, with the notes that differ
    RING = auto()  # notes that the user has ringed; it has no text


@dataclass(frozen=True)
class Annotation:
    kind: AnnotationKind
    first: int  # bar positions, inclusive
    last: int
    text: str = ""
    notes: tuple[int, ...] = ()  # `Notes.written_id` of the notes to ring

    @property
    def bars(self) -> BarRange:
        return BarRange(self.first, self.last)

    @property
    def is_only_rings(self) -> bool:
        """Whether it has nothing to write under its bars."""
        return self.kind in (AnnotationKind.RING, AnnotationKind.REACH) and not self.text


@dataclass(frozen=True)
class Details:
    """The user's own word on a piece. What is left empty comes from the file or the model."""

    title: str = ""
    composer: str = ""
    level: float | None = None
    qpm: float | None = None
    parts: tuple[int, ...] = ()
