"""Having an installed MuseScore export its own files, which nothing else reads reliably."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from core.errors import HardbarsError
from core.readers import limits
from core.readers.archive import open_archive
from core.readers.markup import parse_xml

_EXPORT_IT = "open it in MuseScore, choose File > Export > MusicXML, and open that file here"
# The newest first: it reads the files of all earlier versions, and they do not read its own.
_COMMANDS = (
    *("mscore4portable", "musescore4", "mscore4", "MuseScore4", "org.musescore.MuseScore"),
    *("musescore", "mscore", "musescore3", "mscore3", "MuseScore3"),
)


def export_musicxml(data: bytes, suffix: str) -> bytes:
    _check(data, suffix)
    if (program := find_musescore()) is None:
        raise HardbarsError(f"MuseScore is not installed here, so {_EXPORT_IT}")
    with tempfile.TemporaryDirectory(prefix="hardbars-") as folder:
        original, exported = Path(folder, f"score{suffix}"), Path(folder, "score.musicxml")
        try:
            original.write_bytes(data)
            subprocess.run(
                [program, "-f", "-o", exported, original],
                stdin=subprocess.DEVNULL,
                capture_output=True,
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


def _check(data: bytes, suffix: str) -> None:
    """MuseScore has no limits of its own, and makes an empty score of some damaged files."""
    if suffix == ".mscz":
        with open_archive(data) as archive:
            if not any(name.lower().endswith(".mscx") for name in archive.namelist()):
                raise HardbarsError("its zip archive holds no MuseScore score")
    elif parse_xml(data).tag != "museScore":
        raise HardbarsError("it is XML but not a MuseScore score")


def _environment() -> dict[str, str]:
    # Our own Qt's plugins would crash MuseScore's Qt, and so would a frozen build's libraries.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("QT_")}
    if getattr(sys, "frozen", False):
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.get("LD_LIBRARY_PATH_ORIG"):
            environment["LD_LIBRARY_PATH"] = original
    if sys.platform == "linux":
        environment["QT_QPA_PLATFORM"] = environment["MU_QT_QPA_PLATFORM"] = "offscreen"
    return environment
