"""The window's launch beside an empty PySide6 window's, its stalls, and its memory. Linux only.

xvfb-run -a -s "-screen 0 1280x720x24" python -m tests.benchmarks.window [launch | use | many]
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.benchmarks.processes import megabytes
from tests.support import DATA, ROOT

SCORES = {
    "MusicXML, smallest": DATA / "henle/scores/mikrokosmos/1.xml",
    "MusicXML, largest": DATA / "asap/scores/Beethoven_Piano_Sonatas_29-4.mxl",
    "kern, small": DATA / "henle/scores/nifc-chopin/028-1-BH-007.krn",
    "kern, largest": DATA / "henle/scores/nifc-chopin/046-1-BH.krn",
    "MIDI, small": DATA / "asap/midi/Bach_Prelude_bwv_846.mid",
    "MIDI, largest": DATA / "asap/midi/Beethoven_Piano_Sonatas_29-4.mid",
    "PDF": DATA / "pdf/vector/finale-petrucci-clairdelune.pdf",
}
ROUNDS = 7


def compile_sources():
    """As in any installed copy, also where the environment forbids writing bytecode."""
    for package in ("core", "gui"):
        compileall.compile_dir(ROOT / package, quiet=1)


def probe(*arguments, given="", watch_memory=False):
    """What the probe printed, when it was started, and the peak memory of all its processes."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "tests.benchmarks.window_probe", *map(str, arguments)]
        environment = os.environ | {"HARDBARS_HOME": home}
        start, peak = time.time(), 0
        process = subprocess.Popen(
            command, cwd=ROOT, env=environment, stdin=subprocess.PIPE, stdout=output, text=True
        )
        with process.stdin:
            process.stdin.write(given)
        while watch_memory and process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.25)
        process.wait()
        output.seek(0)
        return json.load(output), start, peak


def launch():
    print(f"{'Launch':22}{'empty':>8}{'music':>16}{'heat':>16}")
    for name, path in SCORES.items():
        empty, music, heat = [], [], []
        for _ in range(ROUNDS):
            times, start, _ = probe("empty")
            empty.append(times["music"] - start)
            times, start, _ = probe("launch", path)
            music.append(times["music"] - start)
            heat.append(times["heat"] - start)
        base = median(empty)
        cells = (f"{median(each):8.2f} s {median(each) / base:4.1f}x" for each in (music, heat))
        print(f"{name:22}{base:6.2f} s{''.join(cells)}", flush=True)


def use():
    print("A turn of the event loop in ms, median/worst, and the peak memory of all processes")
    for name, path in SCORES.items():
        turns, _, peak = probe("use", path, watch_memory=True)
        cells = (f"{key} {median(t) * 1e3:.0f}/{max(t) * 1e3:.0f}" for key, t in turns.items())
        print(f"{name:22}{'   '.join(cells)}   {peak:.0f} MB", flush=True)


def many():
    paths = sorted((DATA / "syllabus/scores").rglob("*.mxl"))[:200]
    paths += paths[:10]  # like for like, since memory also follows the score on show
    states, _, _ = probe("many", paths[0], given="\n".join(map(str, paths)))
    print("Opening 200 scores in a row, then the first ten again: the most over ten of them")
    for first in (0, 100, 200):
        memory, threads, processes = map(max, zip(*states[first : first + 10], strict=True))
        print(f"from {first + 1:3}: {memory:.0f} MB, {threads} threads, {processes} processes")


def main():
    compile_sources()
    for part in (launch, use, many):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()


if __name__ == "__main__":
    main()
