"""Installs the project elsewhere, as users do. Its dependencies are borrowed, to save minutes."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from pypdf import PdfReader

from gui.window.desktop import register_on_linux
from tests.support import CASES, ROOT


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(os.name == "nt" or not shutil.which("git"), reason="needs git and POSIX paths")
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_does_the_main_job(tmp_path, way):
    if way == "git" and not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    alone = ["--no-deps", "--no-build-isolation", "--no-index"]
    source = f"git+{ROOT.as_uri()}" if way == "git" else ROOT
    run(*pip, "wheel", *alone, "--wheel-dir", tmp_path, source)
    home = tmp_path / "venv"
    venv.create(home)
    run(*pip, "--python", home / "bin/python", "install", *alone, *tmp_path.glob("*.whl"))
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    score = CASES / "worked-example.musicxml"
    where = run(home / "bin/python", "-c", "import hardbars; print(hardbars.__file__)", cwd=home)
    assert where.startswith(str(packages))
    report = json.loads(run(home / "bin/hardbars", "analyze", "--json", score, cwd=home))
    assert [bar["dm"]["notes"] for bar in report["bars"]] == [8, 6, 2, 0]
    run(home / "bin/hardbars", "export", score, "-o", "out.pdf", cwd=home)
    assert len(PdfReader(home / "out.pdf").pages) == 2


def test_the_desktop_entry_quotes_the_programs_path(tmp_path):
    register_on_linux(tmp_path / 'My "apps" 100%/$Hardbars', ROOT / "packaging", tmp_path)
    entry = (tmp_path / "applications/hardbars.desktop").read_text()
    assert f'Exec="{tmp_path}/My \\\\"apps\\\\" 100%%/\\\\$Hardbars" %f\n' in entry
    assert (tmp_path / "mime/packages/hardbars.xml").is_file()
