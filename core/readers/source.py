"""A score file as MusicXML, kern or MIDI bytes, whatever it was saved as.

The readers and the engraver both start here, so they see the same bars and notes. MusicXML bar
i is the i-th measure of each part, and `Notes.written_id` is a note's place in `root.iter("note")`.
For kern it is `kern_note_id`. The engraver imports this module as it starts: keep NumPy out.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from lxml import etree

from core.readers import limits, suffixes
from core.readers.markup import Element, decode, parse_xml
from core.support.errors import HardbarsError


class Format(Enum):
    MUSICXML = "musicxml"
    KERN = "kern"
    MIDI = "midi"


@dataclass(frozen=True)
class Source:
    format: Format
    data: bytes


SUFFIXES = (*suffixes.MUSICXML, *suffixes.KERN, *suffixes.MIDI, *suffixes.CONVERTED)

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg")
_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
_OTHER_EDITORS = {".sib": "Sibelius", ".mus": "Finale", ".musx": "Finale", ".dorico": "Dorico"}


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn a bare cause, such as "it is empty", into the sentence that users see."""
    try:
        yield
    except HardbarsError as error:
        raise HardbarsError(f"Cannot read {path.name or path}: {error}.") from error


def load_source(path: Path) -> Source:
    """Check, unpack and convert a file. An error names it."""
    with naming(path):
        return _identify(_read(path), path.suffix.lower())


def musicxml_root(source: Source) -> Element:
    """A score-partwise tree without namespaces. An error is a bare cause: see `naming`."""
    limits.check_limit(source.data.count(b"<pitch>"), limits.MAX_NOTES, "notes")
    root = parse_xml(source.data)
    if root.tag == "score-timewise":
        _make_partwise(root)
    if root.tag == "opus":
        raise HardbarsError("it is a list of other scores (a MusicXML opus), so open one of those")
    if root.tag != "score-partwise":
        raise HardbarsError(f"it is XML but not a MusicXML score (it opens with <{root.tag}>)")
    return root


def kern_lines(source: Source) -> list[str]:
    """The lines as Verovio must be given them, so that its ids and `kern_note_id` agree."""
    limits.check_size(len(source.data), limits.MAX_KERN_BYTES)
    text = decode(source.data).replace("\r\n", "\n").replace("\r", "\n")
    # A field left empty stands for a null token.
    lines = [line.rstrip(" \t") for line in re.sub(r"\t[\t ]+", "\t", text).split("\n")]
    lines = ["." + line if line[0] == "\t" else line.lstrip(" ") for line in lines if line]
    return _run_together(lines) if sum(line.startswith("**") for line in lines) > 1 else lines


def kern_note_id(line: int, field: int, subtoken: int) -> int:
    """Pack the numbers of Verovio's `note-L12F2S3`. All count from 1; a lone note is subtoken 1."""
    return (line << 20) + (field << 8) + subtoken


def find_scores(paths: Iterable[Path]) -> list[Path]:
    """Files as given, and in place of each folder the score files under it, sorted."""
    found: list[Path] = []
    for path in paths:
        found += sorted(_walk(path)) if path.is_dir() else [path]
    return found


def _walk(top: Path) -> Iterator[Path]:
    seen = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in names:
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(folder, name)


def _read(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise HardbarsError("it is a folder" if path.is_dir() else "it is not a regular file")
        limits.check_size(status.st_size, limits.MAX_FILE_BYTES)
        data = path.read_bytes()
    except FileNotFoundError:
        raise HardbarsError("there is no such file") from None
    except OSError as error:
        raise HardbarsError((error.strerror or str(error)).lower()) from error
    if not data or data.isspace():
        raise HardbarsError("it is empty")
    return data


def _identify(data: bytes, suffix: str) -> Source:
    """Downloads are often misnamed, so what a file begins with counts for more than its suffix."""
    if data.startswith(b"MThd"):
        return Source(Format.MIDI, data)
    _refuse_unreadable(data, suffix)
    if data.startswith(b"PK") and suffix not in suffixes.MUSESCORE:
        from core.readers.archive import unpack_score

        return Source(Format.MUSICXML, unpack_score(data))
    if suffix in suffixes.MIDI:
        return Source(Format.MIDI, data)
    head = data[:2000].replace(b"\0", b"")
    if b"<score-partwise" in head or b"<score-timewise" in head:
        return Source(Format.MUSICXML, data)
    if b"music-encoding.org" in head and suffix in suffixes.MUSICXML:
        suffix = ".mei"
    if suffix in suffixes.CONVERTED:
        from core.readers.conversion.convert import to_musicxml

        return Source(Format.MUSICXML, to_musicxml(data, suffix))
    if suffix in suffixes.MUSICXML:
        return Source(Format.MUSICXML, data)
    if suffix in suffixes.KERN or b"**kern" in head:
        return Source(Format.KERN, data)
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


def _run_together(lines: list[str]) -> list[str]:
    """Verovio draws only the first movement of those that open and close their own spines."""
    kept: list[str] = []
    header = ""
    last = 0  # the latest line that is no comment
    for line in lines:
        if line == header and kept[last].count("\t") == header.count("\t"):
            if kept[last].startswith("*-"):
                del kept[last]
                last = min(last, len(kept) - 1)
        elif not line.startswith("!!!!SEGMENT"):
            if not line.startswith("!!"):
                last = len(kept)
                header = line if line.startswith("**") else header
            kept.append(line)
    return kept


def _make_partwise(root: Element) -> None:
    root.tag = "score-partwise"
    parts: dict[str, Element] = {}
    for measure in root.findall("measure"):
        root.remove(measure)
        for content in measure.findall("part"):
            name = str(content.attrib.pop("id", ""))
            if name not in parts:
                parts[name] = etree.SubElement(root, "part", id=name)
            content.tag = "measure"
            content.attrib.update(measure.attrib.items())
            parts[name].append(content)
