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


_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg")


_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")


_OTHER_EDITORS = {".sib": "Sibelius", ".mus": "Finale", ".musx": "Finale", ".dorico": "Dorico"}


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
    raise HardbarsError("it is not a MusicXML, MuseScore, MIDI, kern, MEI or ABC file")


def _refuse_unreadable(data: bytes, suffix: str) -> None:
    is_pdf = suffix == ".pdf" or data.startswith(b"%PDF")
    if is_pdf or suffix in _PICTURES or data.startswith(_PICTURE_STARTS):
        raise HardbarsError(
            f"{'a PDF' if is_pdf else 'an image'} holds a picture of the music and not its notes, "
            "so find the piece as MusicXML, or scan it with a music recognition program such as "
            "Audiveris and open the MusicXML that it exports"
        )
    if editor := _OTHER_EDITORS.get(suffix):
        raise HardbarsError(f"only {editor} reads its own files, so export MusicXML from there")
