"""The cost of feature tables, against musif's native families on the same files.

    python -m tests.benchmarks.features --musif VENV/bin/python
    python -m tests.benchmarks.features --scaling

Memory is the sum of the peaks of a command's processes, as Linux reports them.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.readers.find import find_scores
from tests.support import CASES, DATA, ROOT

PEERS = Path(__file__).with_name("features_peers.py")
SOURCES = {
    "MusicXML": ("asap/scores", "*.mxl"),
    "MIDI": ("asap/midi", "*.mid"),
    "kern": ("henle/scores", "*.krn"),
    "MusicXML, short duos": ("josquin-larue", "*.xml"),
}


@dataclass(frozen=True)
class Cost:
    cpu: float
    clock: float
    megabytes: float
    output: str


def measure(*command):
    peaks = {}
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(map(str, command), stdout=output, stderr=subprocess.DEVNULL)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(OSError, IndexError):  # a process may end while it is looked at
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
                for pid in (process.pid, *children.split()):
                    status = Path(f"/proc/{pid}/status").read_text()
                    peaks[pid] = int(status.split("VmHWM:")[1].split()[0]) / 1024
            time.sleep(0.02)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        output.seek(0)
        if not (text := output.read()):
            sys.exit(f"{command[:3]} failed with status {process.returncode}")
    cpu = ended[2].ru_utime + ended[2].ru_stime
    return Cost(cpu, time.perf_counter() - start, sum(peaks.values()), text)


def ours(scratch, *arguments):
    table = scratch / "table.csv"
    # An installed program, as musif is, has its bytecode compiled already.
    bytecode = ("env", "PYTHONDONTWRITEBYTECODE=", f"PYTHONPYCACHEPREFIX={scratch}")
    command = (*bytecode, sys.executable, ROOT / "main.py", "features", "-o", table)
    if not table.exists():
        measure(*command, CASES)
    return measure(*command, *arguments)


def sample(folder, pattern):
    """The files in the middle of the smallest, middle and largest thirds."""
    files = sorted((DATA / folder).rglob(pattern), key=lambda path: (path.stat().st_size, path))
    return [files[len(files) * sixth // 6] for sixth in (1, 3, 5)]


def extraction_seconds(paths):
    # Only now, so that NumPy starts without its threads, as it does in the command.
    from core.features.tables.extraction import describe_file
    from core.features.tables.settings import load_settings

    recipe = load_settings(None, {}).recipe
    for name in ("worked-example.musicxml", "two-hands.krn", "held-chord.mid"):
        describe_file(CASES / name, recipe)  # imports are not timed
    start = time.process_time()
    for path in paths:
        describe_file(path, recipe).encode()
    return time.process_time() - start


def cached_seconds(paths, scratch):
    from core.features.tables.collection import export_features

    for _ in range(2):  # the first fills the cache, if the command's run has not
        start = time.process_time()
        export_features(paths, scratch / "table.csv", lambda *_: None)
    return time.process_time() - start


def against_musif(python, scratch):
    samples = {name: sample(*source) for name, source in SOURCES.items()}
    files = [path for paths in samples.values() for path in paths]
    # musif's cache would take files of one base name for each other.
    assert len({path.name for path in files}) == len(files)
    musif = measure(python, PEERS, "cost", "-", *files)
    measure(python, PEERS, "cost", scratch / "musif", *files)
    musif_cached = measure(python, PEERS, "cost", scratch / "musif", *files)
    fresh, cached = (ours(scratch, "--jobs", 1, *files) for _ in range(2))

    def row(name, theirs, mine):
        print(f"{name:42}{theirs:9.2f}{mine:10.3f}{theirs / mine:8.1f}x")

    print(f"{'CPU seconds':42}{'musif':>9}{'Hardbars':>10}{'ratio':>9}")
    seconds = dict(zip(files, json.loads(musif.output), strict=True))
    for name, paths in samples.items():
        row(f"{name}, without imports", sum(map(seconds.get, paths)), extraction_seconds(paths))
    theirs = sum(json.loads(musif_cached.output))
    row("Cached, without imports", theirs, cached_seconds(files, scratch))
    row(f"All {len(files)} files, the whole command", musif.cpu, fresh.cpu)
    row("The same, cached", musif_cached.cpu, cached.cpu)
    row("Peak memory, MB", musif.megabytes, fresh.megabytes)


def scaling(scratch):
    scores = find_scores([DATA / "asap/scores"])[::3]
    one, two = (ours(scratch, "--no-cache", "--jobs", n, *scores) for n in (1, 2))
    for name, cost in (("One worker", one), ("Two workers", two)):
        print(f"{name:12}{cost.clock:6.1f} s by the clock, {cost.cpu:.1f} s of CPU")
    print(f"Speed-up    {one.clock / two.clock:6.2f}x, at a load of {os.getloadavg()[0]:.1f}")
    files = find_scores([DATA])
    for paths in (files[::40], files[::4]):
        cost = ours(scratch, "--no-cache", "--jobs", 1, *paths)
        print(f"{len(paths):5,} files {cost.megabytes:6.0f} MB, {cost.cpu:.0f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--musif", metavar="PYTHON", help="an interpreter that has musif")
    choice.add_argument("--scaling", action="store_true", help="two workers; memory on many files")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HARDBARS_HOME=folder, OPENBLAS_NUM_THREADS="1")
        if arguments.musif:
            against_musif(arguments.musif, Path(folder))
        else:
            scaling(Path(folder))


if __name__ == "__main__":
    main()
