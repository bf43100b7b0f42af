"""Whole commands by the clock: `analyze` beside Python's imports, `export` beside MuseScore."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.benchmarks.window import SCORES, compile_sources
from tests.support import DATA, ROOT

HARDBARS = [sys.executable, ROOT / "main.py"]


def race(rounds, *commands):
    """The median time of each, run in turns."""
    times = [[] for _ in commands]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"HARDBARS_HOME": folder, "QT_QPA_PLATFORM": "offscreen"}
        for _ in range(rounds):
            for command, own in zip(commands, times, strict=True):
                start = time.perf_counter()
                subprocess.run(
                    command, cwd=folder, env=environment, capture_output=True, check=True
                )
                own.append(time.perf_counter() - start)
    return map(median, times)


def main():
    compile_sources()
    imports = [sys.executable, "-c", "import numpy, lxml.etree"]
    for name, path in SCORES.items():
        base, ours = race(11, imports, [*HARDBARS, "analyze", path])
        print(f"analyze {name:20}{ours:6.2f} s, {ours / base:.1f}x the imports' {base:.2f} s")
    by_size = sorted((DATA / "asap/scores").iterdir(), key=lambda path: path.stat().st_size)
    middle = len(by_size) // 2
    for path in (*by_size[middle - 1 : middle + 2], *by_size[-3:]):
        export = [*HARDBARS, "export", path, "-o", "ours.pdf"]
        ours, sheet = race(3, export, [*export, "--practice-sheet"])
        line = f"export  {path.stem:32}{ours:6.2f} s (practice sheet {sheet:.2f} s)"
        if musescore := shutil.which("mscore3"):
            (peer,) = race(3, [musescore, "-f", "-o", "theirs.pdf", path])
            line += f", {peer / ours:.1f}x faster than MuseScore's {peer:.2f} s"
        print(line, flush=True)


if __name__ == "__main__":
    main()
