"""What passes between the typesetter and the proofreader, who may be in different processes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from core.engraving import kern, musicxml
from core.engraving.misreading import Misreading
from core.engraving.svg import Names
from core.engraving.system import System
from core.readers.formats import Format
from core.readers.source import Source

if TYPE_CHECKING:
    from core.model.score import Score


class Galley(NamedTuple):
    """One system as Verovio drew it, not yet checked."""

    svg: str
    excerpt: int
    is_last: bool  # of its excerpt
    transposing: set[int]  # the staves, from 0, that do not sound as they are written


class Typesetter(Protocol):
    """Has a request laid out. Each answer must be read to its end before the next is asked for."""

    def galleys(self) -> Iterator[Galley]: ...

    def corrected(
        self, wrong: list[Misreading], lines: list[list[str]], excerpt: int
    ) -> Iterator[str]:
        """Put these pitches right, and give the SVG of these lines of one excerpt again.

        A line is given by the ids of its measures.
        """

    def redrawn(self, score: Score, bars: range) -> System:
        """These bars on one line, in our own notation."""


def names_in(source: Source) -> Names:
    return kern.NAMES if source.content.format is Format.KERN else musicxml.NAMES
