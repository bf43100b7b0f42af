"""Other formats as MusicXML. Each file is converted once, and the result kept by its content."""

import gc
import hashlib
from contextlib import suppress

from core.support import limits
from core.support.cache import versioned_folder
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.job import Job, JobDied, JobFault, JobTimedOut

_LARGE_BYTES = 50_000  # after more, a converter would sit on hundreds of megabytes

idle_converters: list[Job] = []  # kept for the next file, as their libraries are slow to load


def converted(data: bytes, suffix: str) -> bytes:
    """A cache that cannot be read or written costs only time. An error is a bare cause."""
    cached = versioned_folder("converted") / f"{hashlib.sha256(data).hexdigest()}.musicxml"
    with suppress(OSError):
        return cached.read_bytes()
    if suffix in (".abc", ".mei", ".krn"):
        musicxml = _in_another_process(data, suffix)
    else:
        from core.readers.conversion.musescore import export_musicxml

        musicxml = export_musicxml(data, suffix)
    with suppress(HardbarsError), replacing(cached) as scratch:
        scratch.write_bytes(musicxml)
    return musicxml


def _in_another_process(data: bytes, suffix: str) -> bytes:
    """The libraries are slow and cannot be interrupted, but a process can be killed."""
    try:
        job = idle_converters.pop()
    except IndexError:
        job = Job(_convert, patience_seconds=limits.CONVERSION_SECONDS, quiet=True)
    job.ask(data, suffix)
    try:
        return bytes(job.answer())
    except JobTimedOut:
        seconds = f"{limits.CONVERSION_SECONDS:g} seconds"
        raise HardbarsError(f"converting it took longer than the limit of {seconds}") from None
    except (JobDied, JobFault) as error:
        raise HardbarsError("its converter crashed") from error
    finally:
        if len(data) > _LARGE_BYTES:
            job.kill()
        elif job.is_alive:
            idle_converters.append(job)


def _convert(data: bytes, suffix: str) -> bytes:
    gc.collect()  # the last file's music
    if suffix == ".abc":
        from core.readers.conversion.from_abc import abc_to_musicxml

        return abc_to_musicxml(data)
    from core.readers.conversion import converter21

    return converter21.from_mei(data) if suffix == ".mei" else converter21.from_kern(data)
