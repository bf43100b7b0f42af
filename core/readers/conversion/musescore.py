"""Having an installed MuseScore export its own files, which nothing else reads reliably."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from core.readers.archive import unpack_musescore
from core.support import limits
from core.support.errors import HardbarsError
from core.support.markup import number, parse_xml
from core.support.programs import outside_environment, run_program

_EXPORT_IT = "open it in MuseScore, choose File > Export > MusicXML, and open that file here"
_FLATPAK = "org.musescore.MuseScore"
# The newest first: it reads the files of all earlier versions, and they do not read its own.
_COMMANDS = (
    *("mscore4portable", "musescore4", "mscore4", "MuseScore4", _FLATPAK),
    *("musescore", "mscore", "musescore3", "mscore3", "MuseScore3"),
)


def export_musicxml(data: bytes, suffix: str) -> bytes:
    version = _major_version(data, suffix)
    if (program := find_musescore()) is None:
        raise HardbarsError(f"MuseScore is not installed here, so {_EXPORT_IT}")
    failure = HardbarsError(
        "the MuseScore installed here could not convert it (it may be damaged, or from "
        f"a later version), so {_EXPORT_IT}"
    )
    try:
        with _working_folder(program) as folder:
            original, exported = Path(folder, f"score{suffix}"), Path(folder, "score.musicxml")
            original.write_bytes(data)
            # Without -f, MuseScore refuses the ill-filled bars of many real files.
            command = [program, "-o", str(exported), "-f", str(original)]
            run_program(command, _environment(), limits.CONVERSION_SECONDS)
            limits.check_size(exported.stat().st_size, limits.MAX_UNPACKED_BYTES, "converts to")
            musicxml = exported.read_bytes()
    except TimeoutError:
        raise HardbarsError(f"MuseScore took too long to convert it, so {_EXPORT_IT}") from None
    except OSError as error:
        raise failure from error
    # MuseScore 4.7 can abort after it has written a good file, so the file is judged and not the
    # exit status. And -f makes MuseScore 3 guess at a file from MuseScore 4.
    exporter = re.search(rb"<software>MuseScore\D*(\d+)", musicxml)
    if not musicxml.rstrip().endswith(b"</score-partwise>") or (
        exporter and int(exporter[1]) < version
    ):
        raise failure
    return musicxml


def find_musescore() -> str | None:
    """The program that HARDBARS_MUSESCORE names, else the newest in the usual places."""
    if chosen := os.environ.get("HARDBARS_MUSESCORE"):
        return shutil.which(chosen)
    home = Path.home()
    places = [
        (Path("/Applications"), "MuseScore*.app/Contents/MacOS/mscore"),
        (home / "Applications", "MuseScore*.app/Contents/MacOS/mscore"),
        (Path(os.environ.get("PROGRAMFILES", "/nonexistent")), "MuseScore*/bin/MuseScore?.exe"),
        (home / "Applications", "MuseScore*.AppImage"),
        (home / ".local/bin", "MuseScore*.AppImage"),
        (home / ".local/share/flatpak/exports/bin", _FLATPAK),
        (Path("/var/lib/flatpak/exports/bin"), _FLATPAK),
    ]
    installed = [str(path) for top, pattern in places for path in sorted(top.glob(pattern))[::-1]]
    return next(filter(None, map(shutil.which, [*installed, *_COMMANDS])), None)


def _major_version(data: bytes, suffix: str) -> int:
    """Also checks the file: MuseScore has no limits, and makes an empty score of some damage."""
    root = parse_xml(unpack_musescore(data) if suffix == ".mscz" else data)
    if root.tag != "museScore":
        raise HardbarsError("it is XML but not a MuseScore score")
    return int(number(root.get("version"), 0))


def _working_folder(program: str) -> tempfile.TemporaryDirectory[str]:
    """A Flatpak has a temporary folder of its own, and cannot see the system's."""
    parent = None
    if Path(program).name == _FLATPAK:
        parent = Path.home() / ".var/app" / _FLATPAK / "cache"
        parent.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix="hardbars-", dir=parent, ignore_cleanup_errors=True)


def _environment() -> dict[str, str]:
    environment = outside_environment()
    if sys.platform == "linux":
        environment["QT_QPA_PLATFORM"] = environment["MU_QT_QPA_PLATFORM"] = "offscreen"
    return environment
