"""Sets Hardbars up in `.venv` with nothing but Python, then runs it or its tests.

python3 packaging/bootstrap.py run [FILE | FOLDER | COMMAND ...]
python3 packaging/bootstrap.py test [PYTEST OPTION ...]
python3 packaging/bootstrap.py build
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt loads from the system, and the Debian package that has it.
LIBRARIES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
# For each task: the extras that it needs, and what it runs.
TASKS = {
    "run": ("", [str(ROOT / "main.py")]),
    "test": ("[dev]", ["-m", "pytest"]),
    "build": ("[build]", [str(ROOT / "packaging" / "build.py")]),
}


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Hardbars needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    task, *rest = sys.argv[1:]
    extras, command = TASKS[task]
    if sys.platform == "linux":
        install_libraries()
    install_project(extras)
    try:
        return subprocess.call([PYTHON, *command, *rest], cwd=None if task == "run" else ROOT)
    except KeyboardInterrupt:
        return 130


def install_libraries() -> None:
    missing = [package for library, package in LIBRARIES.items() if not loads(library)]
    if missing and not apt_install(missing):
        say("Qt needs some system libraries. On Debian or Ubuntu, install them with:")
        say(f"  sudo apt-get install {' '.join(missing)}")


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def apt_install(packages: list[str]) -> bool:
    """Install them if that takes no password."""
    if not shutil.which("apt-get"):
        return False
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and not (shutil.which("sudo") and succeeds([*sudo, "true"])):
        return False
    say(f"Installing {' '.join(packages)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    succeeds([*apt, "update"])
    return succeeds([*apt, "install", "-y", "--no-install-recommends", *packages])


def install_project(extras: str) -> None:
    """Skipped where `.venv` was already filled from this pyproject.toml."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT) + extras.encode()
    stamp = VENV / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    say("Installing Hardbars into .venv. The first time, this takes a minute or two.")
    if not (PYTHON.exists() and PYTHON.with_stem("pip").exists()):
        make = [sys.executable, "-m", "venv", "--clear", str(VENV)]
        if not (succeeds(make) or (apt_install(["python3-venv"]) and succeeds(make))):
            sys.exit("Python cannot make a .venv. On Debian: sudo apt-get install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not succeeds([*pip, "--editable", f"{ROOT}{extras}"]):
        sys.exit("The installation failed, for the reason that pip gives above.")
    # pip compiles what it copies, but not an editable checkout.
    succeeds([str(PYTHON), "-m", "compileall", "-q", str(ROOT / "core"), str(ROOT / "gui")])
    stamp.touch()


def succeeds(command: list[str]) -> bool:
    # Standard output is kept for Hardbars itself, as in `run analyze --json`.
    return subprocess.call(command, stdout=sys.stderr) == 0


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
