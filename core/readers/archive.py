"""Taking the score out of a compressed MusicXML or MuseScore file."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from core.support import limits
from core.support.errors import HardbarsError
from core.support.markup import parse_xml

_CONTAINER = "META-INF/container.xml"


@contextmanager
def open_archive(data: bytes, most_bytes: int = limits.MAX_UNPACKED_BYTES) -> Iterator[ZipFile]:
    """A zip archive whose unpacked size is within the limit."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            unpacked = sum(member.file_size for member in members)
            limits.check_size(unpacked, most_bytes, "unpacks to")
            if any(member.flag_bits & 1 for member in members):
                raise HardbarsError("it is protected by a password")
            # zipfile puts no bound on what the other methods unpack at one go.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise HardbarsError("it is compressed by a method that score files do not use")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise HardbarsError("its zip archive is damaged or cut short") from error


def unpack_score(data: bytes) -> bytes:
    with open_archive(data) as archive:
        return unpack(archive, _score_name(archive))


def unpack_musescore(data: bytes) -> bytes:
    with open_archive(data) as archive:
        if not (names := [name for name in archive.namelist() if name.lower().endswith(".mscx")]):
            raise HardbarsError("its zip archive holds no MuseScore score")
        return unpack(archive, min(names, key=lambda name: name.count("/")))


def unpack(archive: ZipFile, name: str) -> bytes:
    # Asking for the stated size stops a member that lies about it from filling the memory.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _score_name(archive: ZipFile) -> str:
    names = [name for name in archive.namelist() if "/._" not in f"/{name}"]
    for container in (name for name in names if name.endswith(_CONTAINER)):
        for entry in parse_xml(unpack(archive, container)).iter("{*}rootfile"):
            if (name := container.removesuffix(_CONTAINER) + entry.get("full-path", "")) in names:
                return name
    # Archivers disagree on how to spell a name outside ASCII, so the container can miss.
    for name in names:
        if name.lower().endswith((".xml", ".musicxml")) and "META-INF" not in name:
            return name
    raise HardbarsError("its zip archive holds no MusicXML score")
