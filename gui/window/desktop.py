"""Dealings with the user's desktop: showing a file, and making a downloaded build known."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QFile, QSettings, QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices

from core.readers.suffixes import SUFFIXES
from core.support.errors import HardbarsError
from core.support.folders import package_folder
from core.support.programs import outside_environment


def show_outside(path: Path) -> None:
    """Open a file or folder in the program that the user has for it."""
    if opener := shutil.which("xdg-open"):
        subprocess.Popen([opener, path], env=outside_environment())
    else:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def register() -> None:
    """Add a menu entry and "Open with" choices, for this user. macOS reads them from the bundle."""
    program = Path(sys.executable)
    if sys.platform == "win32":
        _register_on_windows(program)
    else:
        share = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        register_on_linux(program, package_folder("resources") / "desktop", Path(share))


def register_on_linux(program: Path, templates: Path, share: Path) -> None:
    # The desktop entry format escapes once for the shell-like quoting, and again for the string.
    quoted = re.sub(r'(["`$\\])', r"\\\1", str(program)).replace("\\", "\\\\").replace("%", "%%")
    entry = (templates / "hardbars.desktop").read_bytes()
    files = {
        "applications/hardbars.desktop": entry.replace(
            b"Exec=hardbars", os.fsencode(f'Exec="{quoted}"')
        ),
        "mime/packages/hardbars.xml": (templates / "hardbars-mime.xml").read_bytes(),
        "icons/hicolor/scalable/apps/hardbars.svg": (
            package_folder("resources") / "hardbars.svg"
        ).read_bytes(),
    }
    try:
        for name, content in files.items():
            (share / name).parent.mkdir(parents=True, exist_ok=True)
            (share / name).write_bytes(content)
    except OSError as error:
        raise HardbarsError(f"Cannot write to {share}: {error.strerror}.") from error
    for tool, folder in (("mime", "mime"), ("desktop", "applications")):
        if found := shutil.which(f"update-{tool}-database"):
            subprocess.run([found, share / folder], env=outside_environment(), check=False)


def _register_on_windows(program: Path) -> None:
    classes = QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)
    classes.setValue("Hardbars.Score/.", "Score")
    classes.setValue("Hardbars.Score/shell/open/command/.", f'"{program}" "%1"')
    for suffix in SUFFIXES:
        classes.setValue(f"{suffix}/OpenWithProgids/Hardbars.Score", "")
    menu = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation)
    QFile.link(str(program), f"{menu}/Hardbars.lnk")
