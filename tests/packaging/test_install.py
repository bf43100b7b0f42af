"""Installs the project as users do: into an empty environment, with only what it declares."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from gui.window.desktop import register_on_linux
from tests.support import CASES, ROOT


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.install
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX paths")
def test_an_installed_copy_does_every_kind_of_work(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    home = tmp_path / "venv"
    venv.create(home, with_pip=True)
    # Most of the libraries' modules are never imported, and compiling them takes a minute.
    install = [home / "bin/pip", "install", "--no-compile", "--disable-pip-version-check"]
    run(*install, ROOT)
    where = run(home / "bin/python", "-c", "import hardbars; print(hardbars.__file__)")
    assert where.startswith(str(home))
    run(sys.executable, ROOT / "packaging" / "check.py", home / "bin/hardbars")

    if shutil.which("git") and (ROOT / ".git").exists():
        run(*install, "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}")
        run(home / "bin/hardbars", "export", CASES / "worked-example.musicxml", "-o", "out.pdf")
    shutil.rmtree(home)  # pytest would keep its gigabyte for three runs


def test_the_desktop_entry_quotes_the_programs_path(tmp_path):
    register_on_linux(tmp_path / 'My "apps" 100%/$Hardbars', ROOT / "packaging", tmp_path)
    entry = (tmp_path / "applications/hardbars.desktop").read_text()
    assert f'Exec="{tmp_path}/My \\\\"apps\\\\" 100%%/\\\\$Hardbars" %f\n' in entry
    assert (tmp_path / "mime/packages/hardbars.xml").is_file()
