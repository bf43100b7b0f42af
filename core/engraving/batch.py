"""Engraves whole requests for printouts, on two cores.

Verovio draws in its own process while the caller proofreads each system as it arrives. If that
fails in any way, the request goes to an `Engraving`, which has other ways to draw it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.engraving.process import PATIENCE_SECONDS, can_start_early, redrawn_notice
from core.engraving.remote import RemoteTypesetter
from core.engraving.system import EngravingRequest, System
from core.support.errors import HardbarsError
from core.support.job import Job, JobDied, JobFault

if TYPE_CHECKING:
    from core.model.score import Score


@dataclass(frozen=True)
class Engraved:
    systems: Sequence[System]
    notice: str = ""  # what the user should be told about how they were drawn


class BatchEngraver:
    """For one thread at a time, whose cancellation stops the work in hand.

    `on_drawn` is shown each system as it comes. What was asked for before the last rest is
    remembered, so a preview can be made up again at once.
    """

    def __init__(self, on_drawn: Callable[[System], object] = lambda _: None) -> None:
        self._on_drawn = on_drawn
        self._typesetter: RemoteTypesetter | None = None
        self._asked: dict[EngravingRequest, Engraved] = {}
        self._remembered: dict[EngravingRequest, Engraved] = {}

    def prepare(self, request: EngravingRequest) -> None:
        """Have the file read and mended, before the bars or the fingers are known."""
        if can_start_early(request) and request.is_files_own:
            self._remote().open(request.source)

    def start(self, request: EngravingRequest) -> None:
        """Have it laid out while the caller does something else. This waits for `prepare`."""
        if not request.source.is_pages and request.is_files_own:
            with self._unless_it_fails():
                self._remote().lay_out(request)

    def engrave(self, request: EngravingRequest, score: Score | None = None) -> Engraved:
        """`score` is what the request's source holds, if the caller has read it already."""
        if not self._recall(request):
            self._asked[request] = self._proofread(request, score) or self._drawn_whole(request)
        return self._asked[request]

    @contextmanager
    def aside(self, requests: Sequence[EngravingRequest]) -> Iterator[None]:
        """Have short pieces, such as exercises, drawn by a second process during the block.

        `engrave` then gives each at once.
        """
        if not (new := [each for each in requests if not self._recall(each)]):
            yield
            return
        job = Job(_engrave_all, patience_seconds=PATIENCE_SECONDS, quiet=True)
        try:
            job.ask(new)
            yield
            with suppress(JobDied, JobFault, HardbarsError):  # `engrave` will try again
                self._asked.update(zip(new, job.answer(), strict=True))
        finally:
            job.kill()

    def rest(self) -> None:
        """End the process, and forget what has not been asked for since the last rest."""
        self.close()
        self._remembered, self._asked = self._asked, {}

    def close(self) -> None:
        if self._typesetter:
            self._typesetter.kill()
        self._typesetter = None

    def _recall(self, request: EngravingRequest) -> bool:
        if request in self._remembered:
            self._asked[request] = self._remembered[request]
        return request in self._asked

    def _remote(self) -> RemoteTypesetter:
        self._typesetter = self._typesetter or RemoteTypesetter()
        return self._typesetter

    @contextmanager
    def _unless_it_fails(self) -> Iterator[None]:
        """Whatever cuts the block short, the process may still owe answers, and so must go."""
        try:
            yield
        except BaseException as error:
            self.close()
            if not isinstance(error, JobDied | JobFault | HardbarsError):
                raise

    def _proofread(self, request: EngravingRequest, score: Score | None) -> Engraved | None:
        if request.source.is_pages or not request.is_files_own:
            return None
        with self._unless_it_fails():
            typesetter = self._remote()
            typesetter.lay_out(request)
            from core.engraving.proofreader import proofread
            from core.readers.read import read_source

            score = score or read_source(request.source, request.overrides)
            systems = list(proofread(typesetter, request, score, self._on_drawn))
            redrawn = [system.redrawn_bars for system in systems if system.redrawn_bars]
            return Engraved(systems, redrawn_notice(request.source.path.name, redrawn))
        return None

    def _drawn_whole(self, request: EngravingRequest) -> Engraved:
        from core.engraving.printed_pages import start_engraving

        engraving, systems = start_engraving(request), list[System]()
        try:
            for system in engraving:
                if (system.excerpt, system.index) == (0, 0):
                    systems.clear()  # the engraver may have begun again, in another way
                systems.append(system)
                self._on_drawn(system)
        finally:
            engraving.cancel()
        return Engraved(systems, engraving.notice)


def _engrave_all(requests: Sequence[EngravingRequest]) -> list[Engraved]:
    from core.engraving.engraver import engrave  # only an engraver's process loads Verovio

    return [Engraved(list(engrave(request))) for request in requests]
