"""Having an installed MuseScore export its own files, which nothing else reads reliably."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from core.readers import limits
from core.readers.archive import unpack_musescore
from core.readers.markup import number, parse_xml
from core.support.errors import HardbarsError
from core.support.programs import outside_environment

_EXPORT_IT = "open it in MuseScore, choose File > Export > MusicXML, and open that file here"
# The newest first: it reads the files of all earlier versions, and they do not read its own.
_COMMANDS = (
    *("mscore4portable", "musescore4", "mscore4", "MuseScore4", "org.musescore.MuseScore"),
    *("musescore", "mscore", "musescore3", "mscore3", "MuseScore3"),
)


def export_musicxml(data: bytes, suffix: str) -> bytes:
    # Forcing gets past the ill-filled bars of many real files. But it would also make
    # MuseScore 3 guess at a file from MuseScore 4.
    force = ["-f"] if _major_version(data, suffix) < 4 else []
    if (program := find_musescore()) is None:
        raise HardbarsError(f"MuseScore is not installed here, so {_EXPORT_IT}")
    with tempfile.TemporaryDirectory(prefix="hardbars-") as folder:
        original, exported = Path(folder, f"score{suffix}"), Path(folder, "score.musicxml")
        try:
            original.write_bytes(data)
            subprocess.run(
                [program, "-o", str(exported), *force, str(original)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=_environment(),
                timeout=limits.CONVERSION_SECONDS,
                check=True,
            )
            limits.check_size(exported.stat().st_size, limits.MAX_UNPACKED_BYTES, "converts to")
            return exported.read_bytes()
        except subprocess.TimeoutExpired:
            raise HardbarsError(f"MuseScore took too long to convert it, so {_EXPORT_IT}") from None
        except (OSError, subprocess.CalledProcessError) as error:
            raise HardbarsError(
                "the MuseScore installed here could not convert it (it may be damaged, or from "
                f"a later version), so {_EXPORT_IT}"
            ) from error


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
    ]
    installed = [str(path) for top, pattern in places for path in sorted(top.glob(pattern))[::-1]]
    return next(filter(None, map(shutil.which, [*installed, *_COMMANDS])), None)


def _major_version(data: bytes, suffix: str) -> int:
    """Also checks the file: MuseScore has no limits, and makes an empty score of some damage."""
    root = parse_xml(unpack_musescore(data) if suffix == ".mscz" else data)
    if root.tag != "museScore":
        raise HardbarsError("it is XML but not a MuseScore score")
    return int(number(root.get("version"), 0))


def _environment() -> dict[str, str]:
    environment = outside_environment()
    if sys.platform == "linux":
        environment["QT_QPA_PLATFORM"] = environment["MU_QT_QPA_PLATFORM"] = "offscreen"
    return environment
