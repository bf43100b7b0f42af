"""No command costs the user a file by a slip."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from pypdf import PdfReader, PdfWriter

from tests.support import CASES, ROOT, hardbars

EXAMPLE = CASES / "worked-example.musicxml"
HERS = {
    "export": ("notes.docx", b"PK my notes"),
    "render": ("song.mid", (CASES / "held-chord.mid").read_bytes()),
    "features": ("labels.csv", b"file,label\nsong.mid,Bach\n"),
    "convert": ("song.musicxml", (CASES / "repeat.musicxml").read_bytes()),
}


@pytest.mark.parametrize("command", HERS)
def test_a_typed_name_replaces_her_file_only_by_force_and_its_own_freely(tmp_path, command):
    name, content = HERS[command]
    (target := tmp_path / name).write_bytes(content)
    refused = hardbars(command, EXAMPLE, "-o", target)
    assert (refused.returncode, target.read_bytes()) == (1, content)
    assert "--force" in refused.stderr
    assert hardbars(command, EXAMPLE, "-o", target, "--force").returncode == 0
    assert hardbars(command, EXAMPLE, "-o", target).returncode == 0


@pytest.mark.parametrize(
    ("command", "name"),
    [("render", "a.wav"), ("features", "a.parquet"), ("features", "a.arff"), ("convert", "a.mxl")],
)
def test_each_kind_of_its_own_output_is_known(tmp_path, command, name):
    assert [hardbars(command, EXAMPLE, "-o", tmp_path / name).returncode for _ in "12"] == [0, 0]


def test_not_even_force_replaces_the_score(tmp_path):
    score = shutil.copy(EXAMPLE, tmp_path)
    assert hardbars("convert", score, "-o", score, "--force").returncode == 1
    assert (tmp_path / EXAMPLE.name).read_bytes() == EXAMPLE.read_bytes()


def test_a_chosen_name_never_replaces_her_pdf_nor_one_that_she_has_pencilled_on(tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "song.musicxml")
    (tmp_path / "song.pdf").write_bytes(b"%PDF-1.4 hers")
    for _ in range(2):
        assert hardbars("export", tmp_path, "-o", tmp_path, "--force").returncode == 0
    pencilled = PdfWriter(tmp_path / "song (2).pdf", incremental=True)
    pencilled.pages[0].rotate(90)
    pencilled.write(tmp_path / "song (2).pdf")
    hardbars("export", tmp_path, "-o", tmp_path)
    assert (tmp_path / "song.pdf").read_bytes() == b"%PDF-1.4 hers"
    assert sorted(p.stem for p in tmp_path.glob("*.pdf")) == ["song", "song (2)", "song (3)"]


@pytest.mark.parametrize(
    ("command", "name"), [("export", "worked-example.pdf"), ("render", "worked-example.wav")]
)
def test_a_closing_slash_means_a_folder(tmp_path, command, name):
    hardbars(command, EXAMPLE, "-o", f"{tmp_path}/new/")
    assert [path.name for path in (tmp_path / "new").iterdir()] == [name]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_latin_1_name_is_exported_under_a_readable_title(tmp_path):
    shutil.copy(EXAMPLE, tmp_path / os.fsdecode(b"Pr\xe9lude.musicxml"))
    assert hardbars("export", tmp_path, "-o", tmp_path / "out").returncode == 0
    (pdf,) = (tmp_path / "out").iterdir()
    assert PdfReader(pdf).metadata.title == "Prélude"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives a process no warning")
def test_a_terminated_render_leaves_nothing(tmp_path):
    (score := tmp_path / "long.krn").write_text("**kern\n" + "=\n1c\n" * 4000 + "*-\n")
    command = [sys.executable, ROOT / "main.py", "render", score, "-o", tmp_path / "long.wav"]
    with subprocess.Popen(command) as render:
        while render.poll() is None and not any(tmp_path.glob(".hardbars-*")):
            time.sleep(0.01)
        render.terminate()
    assert (render.returncode, list(tmp_path.iterdir())) == (143, [score])
