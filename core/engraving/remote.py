"""A typesetter in a process of its own, so that this one can proofread and paint meanwhile."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from core.engraving.process import PATIENCE_SECONDS
from core.engraving.system import EngravingRequest, System
from core.readers.source import Source
from core.support.job import Job

if TYPE_CHECKING:
    from core.engraving.galleys import Galley
    from core.engraving.misreading import Misreading
    from core.model.score import Score


class RemoteTypesetter:
    """A `Typesetter`, for one request after another."""

    def __init__(self) -> None:
        # Verovio's kern importer prints its remarks whatever the log level.
        self._job = Job(_Server(), patience_seconds=PATIENCE_SECONDS, quiet=True)
        self._owed: Source | EngravingRequest | None = None  # what it has yet to be heard on
        self.kill = self._job.kill

    def open(self, source: Source) -> None:
        """Have the file read and mended. This does not wait for that."""
        if self._owed != source:
            self._hear_out()
            self._job.ask("open", source)
            self._owed = source

    def lay_out(self, request: EngravingRequest) -> None:
        """This waits until the file has been opened, but not for the layout."""
        if self._owed != request:
            self.open(request.source)
            self._hear_out()
            self._job.ask("lay_out_and_draw", request)
            self._owed = request

    def galleys(self) -> Iterator[Galley]:
        self._owed = None
        return self._job.answers()

    def corrected(
        self, wrong: list[Misreading], lines: list[list[str]], excerpt: int
    ) -> Iterator[str]:
        self._job.ask("corrected", wrong, lines, excerpt)
        return self._job.answers()

    def redrawn(self, score: Score, bars: range) -> System:
        self._job.ask("redrawn", score, bars)
        system: System = self._job.answer()
        return system

    def _hear_out(self) -> None:
        if self._owed:
            list(self._job.answers())
            self._owed = None


class _Server:
    """The far end, which keeps its typesetter from one call to the next."""

    def __call__(self, method: str, *arguments: Any) -> object:
        from core.engraving.typesetter import VerovioTypesetter, parsed  # this loads Verovio

        if method == "open":
            self._typesetter = VerovioTypesetter(arguments[0], parsed(arguments[0]))
            return None
        if method == "lay_out_and_draw":
            self._typesetter.lay_out(*arguments)
            return self._typesetter.galleys()
        return getattr(self._typesetter, method)(*arguments)
