"""Has a finished Hardbars do each kind of its work, and checks what comes out.

python packaging/check.py dist/Hardbars/hardbars-cli

The program gets an empty PATH and a home of its own. Its inputs are two scores of the tests, and
what it makes of them itself. On Linux its window is opened too, which needs Xvfb.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import wave
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from PIL import ImageGrab

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
_PATIENCE_SECONDS = 180
_KEPT_VARIABLES = ("SYSTEMROOT", "LANG")
_SCALE = ("c", "d", "e", "f", "g", "a", "b", "cc", "dd", "cc", "b", "a", "g", "f", "e", "d")
# A plugin runs inside the program, so it can load the modules that only a click would.
_PLUGIN = """
import importlib, hardbars, resources

@hardbars.feature
def whole(score):
    for name in {modules}:
        importlib.import_module(name)
    from PySide6.QtCore import QCollator, QLocale
    if QCollator(QLocale("fr")).compare("\\u00e9tude", "Fugue") > 0:
        raise ValueError("Qt cannot sort accented names")
    return len(list((resources.manual_folder() / "docs").rglob("*.*")))
"""


class Program:
    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self.folder = path.absolute(), folder
        self.environment = {
            name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ
        }
        self.environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMP", "PATH"), str(folder))
        self.environment["HARDBARS_HOME"] = str(folder / "home")
        shutil.copy(CASES / "edits" / "ode-v1.musicxml", folder / "ode.musicxml")
        (folder / "scales").mkdir()
        rows = ["work_id,composer,level,path"]
        for n in range(12):
            level = 1 + n % 3
            (folder / f"scales/{n}.krn").write_text(_scales(45 * level + n, bars=8 + n % 4))
            rows.append(f"w{n},Composer {n % 2},{level},scales/{n}.krn")
        (folder / "levels.csv").write_text("\n".join(rows))

    def run(self, line: str) -> str:
        done = subprocess.run(
            [self.path, *line.split()],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_SECONDS,
        )
        assert done.returncode == 0, f"`{line}` failed:\n{done.stdout}{done.stderr}"
        return done.stdout

    def report(self, name: str) -> Any:
        return json.loads(self.run(f"analyze {name} --json --notes"))

    def pitches(self, name: str) -> list[int]:
        return [note["pitch"] for note in self.report(name)["notes"]]

    def text_of(self, pdf: str) -> str:
        with closing(pypdfium2.PdfDocument(self.folder / pdf)) as pages:
            return " ".join(page.get_textpage().get_text_range() for page in pages)


def _scales(qpm: int, bars: int) -> str:
    """Kern: slow notes over held chords, but for two bars of fast scales in octaves."""
    calm = ["1C 1G\t4c", ".\t4d", ".\t4e", ".\t4d"]
    fast = [f"{'.' if n else '1C 1G'}\t16{key} 16{key}{key[0]}" for n, key in enumerate(_SCALE)]
    lines = ["**kern\t**kern", "*clefF4\t*clefG2", "*M4/4\t*M4/4", f"*MM{qpm}\t*MM{qpm}"]
    for bar in range(1, bars + 1):
        lines += [f"={bar}\t={bar}", *(fast if bar in (5, 6) else calm)]
    return "\n".join([*lines, "==\t==", "*-\t*-", ""])


def modules_and_manual(program: Program) -> None:
    files = [path for package in ("core", "gui") for path in (ROOT / package).rglob("*.py")]
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in files]
    # Fitting the scan detector needs PyTorch, and is done from a checkout.
    modules = [name for name in names if "__" not in name and ".scan.training" not in name]
    (program.folder / "whole.py").write_text(_PLUGIN.format(modules=modules))
    program.run("features ode.musicxml -o whole.csv --families core --plugin whole.py --jobs 1")
    count = (program.folder / "whole.csv").read_text().split(",")[-1]
    assert int(count) == len(list((ROOT / "docs").rglob("*.*")))


def advice_and_practice_sheet(program: Program) -> None:
    assert program.report("scales/2.krn")["passages"][0]["advice"]
    program.run("export scales/2.krn --practice-sheet -o practice.pdf")
    assert "octave" in program.text_of("practice.pdf")


def fingering(program: Program) -> None:
    program.run("finger ode.musicxml --all -o fingered.mxl")
    assert all(note["finger"] for note in program.report("fingered.mxl")["notes"])


def easier_version(program: Program) -> None:
    program.run("simplify scales/2.krn --level 2 -o easier.musicxml")
    assert program.report("easier.musicxml")["level"] < program.report("scales/2.krn")["level"]


def conversion(program: Program) -> None:
    for name in ("two-hands.krn", "study.abc", "study.mei"):
        shutil.copy(CASES / name, program.folder)
        program.run(f"convert {name} -o converted.musicxml")
        assert program.pitches("converted.musicxml") == program.pitches(name)


def sound(program: Program) -> None:
    program.run("render ode.musicxml --bars 1-2 -o ode.wav")
    with wave.open(str(program.folder / "ode.wav")) as file:
        assert np.frombuffer(file.readframes(file.getnframes()), "<i2").max() > 500
    program.run("render ode.musicxml -o ode.mid")
    assert sorted(program.pitches("ode.mid")) == sorted(program.pitches("ode.musicxml"))


def pdf_and_scan(program: Program) -> None:
    program.run("export ode.musicxml --no-heat --no-summary -o ode.pdf")
    written = program.pitches("ode.musicxml")
    assert program.pitches("ode.pdf") == written
    with closing(pypdfium2.PdfDocument(program.folder / "ode.pdf")) as pages:
        pages[0].render(scale=300 / 72, grayscale=True).to_pil().save(program.folder / "scan.jpg")
    assert (Counter(program.pitches("scan.jpg")) & Counter(written)).total() > 0.8 * len(written)


def tables_and_classification(program: Program) -> None:
    program.run("features scales -o table.parquet --families core,timing")
    rows = (f"scales/{n}.krn,{'fast' if n % 3 else 'slow'}" for n in range(12))
    (program.folder / "labels.csv").write_text("\n".join(["path,label", *rows]))
    found = program.run("classify labels.csv --set table.parquet --folds 2 --jobs 1 --json")
    assert json.loads(found)["balanced_accuracy"] > 0.7
    program.run("features ode.musicxml -o music21.csv --families music21 --jobs 1")
    assert (program.folder / "music21.csv").read_text().count("music21.") > 100


def training(program: Program) -> None:
    assert "12 works" in program.run("train levels.csv --only difficulty -o model.json")
    program.run("evaluate levels.csv --only difficulty --splits 2 --plot plot.png")
    assert (program.folder / "plot.png").read_bytes().startswith(b"\x89PNG")


def window(program: Program) -> None:
    """A score shows its heat, and a folder is scanned into the library."""
    home = program.folder / "home"

    def summaries() -> int:
        for catalogue in (home / "cache").rglob("*.sqlite"):
            with closing(sqlite3.connect(catalogue)) as database:
                if database.execute(
                    "SELECT 1 FROM sqlite_master WHERE name='summaries'"
                ).fetchone():
                    return int(database.execute("SELECT count(*) FROM summaries").fetchone()[0])
        return 0

    def shows_heat() -> bool:
        red, _, blue = np.asarray(ImageGrab.grab(xdisplay=display), int).T
        return bool(np.mean(red > blue + 20) > 0.02)

    with _virtual_display() as display:
        _watch(program, display, "scales/2.krn", shows_heat)
        _watch(program, display, "scales", lambda: summaries() >= 12)
    for log in home.rglob("errors.log"):
        raise AssertionError(log.read_text())


def _watch(program: Program, display: str, path: str, is_done: Callable[[], bool]) -> None:
    environment = program.environment | {"DISPLAY": display}
    deadline = time.monotonic() + _PATIENCE_SECONDS
    command, log = [str(program.path), path], program.folder / "window.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=program.folder, env=environment, stderr=output) as process,
    ):
        try:
            while process.poll() is None and not is_done():
                assert time.monotonic() < deadline, f"it never showed {path}:\n{log.read_text()}"
                time.sleep(0.3)
            time.sleep(3)  # the panels and the piano load after the music
            assert process.poll() is None, f"the window on {path} closed:\n{log.read_text()}"
        finally:
            process.kill()


@contextmanager
def _virtual_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    command.append("-noreset")  # else it turns clients away for a moment after the last has left
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"  # Xvfb finds a free number
        finally:
            server.terminate()


def check(path: Path) -> None:
    """Raises AssertionError at the first kind of work that the program fails."""
    steps = [modules_and_manual, advice_and_practice_sheet, fingering, easier_version, conversion]
    steps += [sound, pdf_and_scan, tables_and_classification, training]
    if sys.platform == "linux" and shutil.which("Xvfb"):
        steps.append(window)
    else:
        print("Not checked: the window, which needs Linux and Xvfb")
    with tempfile.TemporaryDirectory() as folder:
        program = Program(path, Path(folder))
        for step in steps:
            step(program)
            print(f"Checked: {step.__name__.replace('_', ' ')}", flush=True)


if __name__ == "__main__":
    check(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
