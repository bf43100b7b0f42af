"""What the benchmarks of whole processes share: their scores, their options and their tables."""

import argparse
import compileall
import os
import resource
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.support import DATA, ROOT

HARDBARS = [sys.executable, ROOT / "main.py"]
SCORES = {
    "MusicXML, smallest": DATA / "henle/scores/mikrokosmos/1.xml",
    "MusicXML, largest": DATA / "asap/scores/Beethoven_Piano_Sonatas_29-4.mxl",
    "kern, small": DATA / "henle/scores/nifc-chopin/028-1-BH-007.krn",
    "kern, largest": DATA / "henle/scores/nifc-chopin/046-1-BH.krn",
    "MIDI, small": DATA / "asap/midi/Bach_Prelude_bwv_846.mid",
    "MIDI, largest": DATA / "asap/midi/Beethoven_Piano_Sonatas_29-4.mid",
    "PDF, six pages": DATA / "pdf/vector/finale-petrucci-clairdelune.pdf",
}


def run_parts(description, parts, parser=None):
    """Run those named on the command line, or else all. Each is given the options."""
    parser = parser or argparse.ArgumentParser()
    parser.description = description
    names = [part.__name__ for part in parts]
    parser.add_argument("parts", nargs="*", metavar=" | ".join(names))
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows whose name has this")
    options = parser.parse_args()
    if unknown := set(options.parts).difference(names):
        parser.error(f"there is no part {unknown.pop()}")
    # As in any installed copy, also where the environment forbids writing bytecode.
    for package in ("core", "gui", "resources", "tests/benchmarks"):
        compileall.compile_dir(ROOT / package, quiet=1)
    for part in parts:
        if part.__name__ in (options.parts or names):
            part(options)


def chosen_scores(options):
    return {name: path for name, path in SCORES.items() if options.only in name}


def run(command, cpu):
    """The seconds that it took with an empty cache, and what it printed."""

    def now():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime if cpu else time.perf_counter()

    with tempfile.TemporaryDirectory() as folder:
        environment = {"HARDBARS_HOME": folder, "QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": ROOT}
        environment = os.environ | environment | {"OPENBLAS_NUM_THREADS": "1"}
        start = now()
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        return now() - start, done.stdout


def race(rounds, cpu, *commands):
    """The median time of each, run in turns."""
    times = [[run(command, cpu)[0] for command in commands] for _ in range(rounds)]
    return map(median, zip(*times, strict=True))


def heading(title, *columns):
    """Tables are printed as docs/benchmarks.md has them."""
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)
