"""MEI, ABC and MuseScore files as MusicXML, converted once and kept by their content."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from core.readers import limits
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.folders import cache_folder

_VERSION = 1  # raise it when a conversion changes, so that earlier ones are not used


def to_musicxml(data: bytes, suffix: str) -> bytes:
    """A cache that cannot be read or written costs only time."""
    name = f"{hashlib.sha256(data).hexdigest()}-{_VERSION}.musicxml"
    cached = cache_folder() / "converted" / name
    with suppress(OSError):
        return cached.read_bytes()
    # The window's reader and its engraver ask at the same moment, and one can wait for the other.
    with _holding(cached.with_suffix(".lock")):
        with suppress(OSError):
            return cached.read_bytes()
        converted = _convert(data, suffix)
        with suppress(HardbarsError), replacing(cached) as scratch:
            scratch.write_bytes(converted)
        return converted


def _convert(data: bytes, suffix: str) -> bytes:
    if suffix == ".abc":
        from core.readers.conversion.from_abc import abc_to_musicxml

        return abc_to_musicxml(data)
    if suffix == ".mei":
        from core.readers.conversion.from_mei import mei_to_musicxml

        return mei_to_musicxml(data)
    from core.readers.conversion.musescore import export_musicxml

    return export_musicxml(data, suffix)


@contextmanager
def _holding(lock: Path) -> Iterator[None]:
    """SQLite's is the one file lock in the standard library that works on every system."""
    with ExitStack() as stack:
        with suppress(OSError, sqlite3.Error):
            lock.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(lock, timeout=limits.CONVERSION_SECONDS)
            stack.enter_context(closing(database)).execute("BEGIN EXCLUSIVE")
        yield
