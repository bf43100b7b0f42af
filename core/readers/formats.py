"""Telling what a file holds, and unpacking or converting it for one of the readers."""

from dataclasses import dataclass, field
from enum import Enum

from core.readers import suffixes
from core.support.errors import HardbarsError


class Format(Enum):
    MUSICXML = "musicxml"
    KERN = "kern"
    MIDI = "midi"


@dataclass(frozen=True)
class Content:
    """A score in one of the formats that have a reader."""

    format: Format
    data: bytes = field(repr=False)


_PAGE_STARTS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff")
_OTHER_PICTURES = (".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg")
_OTHER_PICTURE_STARTS = (b"GIF8", b"II*\0", b"MM\0*")
_OTHER_EDITORS = {".sib": "Sibelius", ".mus": "Finale", ".musx": "Finale", ".dorico": "Dorico"}


def is_pages(data: bytes, suffix: str) -> bool:
    is_other = data.startswith((b"MThd", b"PK", b"<?xml", *_OTHER_PICTURE_STARTS))
    return data.startswith(_PAGE_STARTS) or (suffix in suffixes.PAGES and not is_other)


def identify(data: bytes, suffix: str) -> Content:
    """Downloads are often misnamed, so what a file begins with counts for more than its suffix."""
    if data.startswith(b"MThd") or data[8:12] == b"RMID":
        return Content(Format.MIDI, data)
    _refuse_unreadable(data, suffix)
    if data.startswith(b"PK") and suffix not in suffixes.MUSESCORE:
        from core.readers.archive import unpack_score

        return Content(Format.MUSICXML, unpack_score(data))
    if suffix in suffixes.MIDI:
        return Content(Format.MIDI, data)
    head = data[:2000].replace(b"\0", b"")
    if b"<score-partwise" in head or b"<score-timewise" in head:
        return Content(Format.MUSICXML, data)
    if b"music-encoding.org" in head and suffix in suffixes.MUSICXML:
        suffix = ".mei"
    if suffix in suffixes.CONVERTED:
        from core.readers.conversion.convert import converted

        return Content(Format.MUSICXML, converted(data, suffix))
    if suffix in suffixes.MUSICXML:
        return Content(Format.MUSICXML, data)
    if suffix in suffixes.KERN or b"**kern" in head:
        return Content(Format.KERN, data)
    raise HardbarsError("it is not a MusicXML, MuseScore, MIDI, kern, MEI, ABC or PDF file")


def _refuse_unreadable(data: bytes, suffix: str) -> None:
    if suffix in _OTHER_PICTURES or data.startswith(_OTHER_PICTURE_STARTS):
        raise HardbarsError("a picture of music must be a PDF, PNG or JPEG, so save it as one")
    if editor := _OTHER_EDITORS.get(suffix):
        raise HardbarsError(f"only {editor} reads its own files, so export MusicXML from there")
