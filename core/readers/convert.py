"""MEI, ABC and MuseScore files as MusicXML, converted once and kept by their content."""

import hashlib
from contextlib import suppress

from core.errors import HardbarsError
from core.files import replacing
from core.folders import cache_folder
from core.readers import limits

_VERSION = 1  # raise it when a conversion changes, so that earlier ones are not used


def to_musicxml(data: bytes, suffix: str) -> bytes:
    cached = (
        cache_folder() / "converted" / f"{hashlib.sha256(data).hexdigest()}-{_VERSION}.musicxml"
    )
    with suppress(OSError):
        return cached.read_bytes()
    if suffix in (".mscz", ".mscx"):
        from core.readers.musescore import export_musicxml

        converted = export_musicxml(data, suffix)
    else:
        limits.check_size(len(data), limits.MAX_CONVERTED_BYTES)
        converted = _through_music21(data, suffix)
    # A cache that cannot be written costs only time.
    with suppress(OSError, HardbarsError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as scratch:
            scratch.write_bytes(converted)
    return converted


def _through_music21(data: bytes, suffix: str) -> bytes:
    import music21

    from core.readers.markup import decode

    score = music21.converter.parseData(decode(data), format=suffix[1:])
    return music21.musicxml.m21ToXml.GeneralObjectExporter(score).parse()
