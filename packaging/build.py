"""Builds the download into dist/: a folder that needs no Python, and an archive of it.

The archive is made only once the folder has passed `check.py`.
"""

import ast
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from check import check
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from slimming import slim

ROOT = Path(__file__).resolve().parent.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
FOLDER = DIST / "Hardbars"
_LICENCE_WORDS = ("licen", "copying", "notice")


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    draw_icon(BUILD / "hardbars.png")
    spec = ROOT / "packaging" / "hardbars.spec"
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", str(spec)]
    subprocess.run(command, cwd=ROOT, check=True)
    product = DIST / "Hardbars.app" if sys.platform == "darwin" else FOLDER
    licences = product / ("Contents/Resources/licences" if sys.platform == "darwin" else "licences")
    collect_licences(licences)
    if sys.platform == "darwin":  # adding the licences broke the signature that PyInstaller made
        subprocess.run(["codesign", "--force", "--deep", "--sign", "-", product], check=True)
    elif sys.platform == "linux":
        slim(product)
    programs = product / "Contents/MacOS" if sys.platform == "darwin" else product
    check(programs / ("hardbars-cli.exe" if sys.platform == "win32" else "hardbars-cli"))
    kind = "zip" if sys.platform == "win32" else "gztar"
    name = DIST / archive_name()
    archive = Path(shutil.make_archive(str(name), kind, DIST, product.name))
    size = sum(path.lstat().st_size for path in product.rglob("*"))
    print(f"{product}: {size / 1e6:.0f} MB\n{archive}: {archive.stat().st_size / 1e6:.0f} MB")


def archive_name() -> str:
    """By this machine: a universal Python still makes a build for one kind of processor."""
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    return f"Hardbars-{system}-{platform.machine().lower()}"


def draw_icon(target: Path) -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "hardbars.svg")).render(painter)
    image.save(str(target))


def collect_licences(folder: Path) -> None:
    """The licence of each package and system library that has a file in the build."""
    folder.mkdir(exist_ok=True)
    shutil.copy(ROOT / "LICENSE", folder / "Hardbars.txt")
    shutil.copy(ROOT / "packaging" / "NOTICE.md", folder)
    for python in (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)):
        if (python / "LICENSE.txt").exists():
            shutil.copy(python / "LICENSE.txt", folder / "Python.txt")
    bundled = set(bundled_files())
    for package in distributions():
        files = [Path(str(file.locate())) for file in package.files or ()]
        if bundled.intersection(files) and package.name != "hardbars":
            about = package.metadata
            texts = [f"{package.name} {package.version}"]
            texts += about.get_all("License-Expression") or about.get_all("License") or []
            texts += [
                file.read_text(encoding="utf-8", errors="replace")
                for file in files
                if ".dist-info" in str(file) and any(w in file.name.lower() for w in _LICENCE_WORDS)
            ]
            (folder / f"{package.name}.txt").write_text("\n\n".join(texts), encoding="utf-8")
    if shutil.which("dpkg"):
        copy_debian_licences(bundled, folder)


def copy_debian_licences(bundled: set[Path], folder: Path) -> None:
    libraries = [f"*/{path.name}" for path in bundled if str(path).startswith(("/lib", "/usr/lib"))]
    found = subprocess.run(["dpkg", "-S", *libraries], capture_output=True, text=True, check=False)
    for package in {line.split(":")[0] for line in found.stdout.splitlines()}:
        if (terms := Path("/usr/share/doc", package, "copyright")).exists():
            shutil.copy(terms, folder / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses", dirs_exist_ok=True)


def bundled_files() -> Iterator[Path]:
    """Where each file of the build came from, by PyInstaller's own tables."""
    for table in ("PYZ-00.toc", "COLLECT-00.toc"):
        *_, entries = ast.literal_eval((BUILD / "hardbars" / table).read_text(encoding="utf-8"))
        yield from (Path(source) for _, source, _ in entries if source)


if __name__ == "__main__":
    main()
