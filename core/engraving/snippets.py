"""Engraves many short pieces of our own making, such as exercises, in one process."""

from functools import lru_cache

from core.engraving.process import PATIENCE_SECONDS
from core.engraving.system import EngravingRequest, System
from core.readers.source import Source
from core.support.errors import HardbarsError
from core.support.job import Job, JobDied, JobFault


@lru_cache(maxsize=1)  # a preview is made up again for each option that changes
def engrave_snippets(sources: tuple[Source, ...], large: bool) -> dict[Source, list[System]]:
    if not sources:
        return {}
    job = Job(_engrave_each, patience_seconds=PATIENCE_SECONDS, quiet=True)
    try:
        job.ask(sources, large)
        return dict(zip(sources, job.answer(), strict=True))
    except (JobDied, JobFault):
        raise HardbarsError("The exercises could not be drawn.") from None
    finally:
        job.kill()


def _engrave_each(sources: tuple[Source, ...], large: bool) -> list[list[System]]:
    from core.engraving.engraver import engrave  # only the engraver's process loads Verovio

    return [list(engrave(EngravingRequest(source, large=large))) for source in sources]
