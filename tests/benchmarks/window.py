"""The window's launch beside an empty PySide6 window's, its stalls, and its memory. Linux only.

xvfb-run -a -s "-screen 0 1280x720x24 -noreset" python -m tests.benchmarks.window
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.benchmarks.processes import megabytes
from tests.benchmarks.timing import chosen_scores, heading, row, run_parts
from tests.support import DATA, ROOT

ROUNDS = 5


def probe(options, *arguments, home=None, given="", watch_memory=False):
    """What the probe printed, when it was started, and the peak memory of all its processes."""
    with tempfile.TemporaryDirectory() as new_home, tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "tests.benchmarks.window_probe", *map(str, arguments)]
        environment = {"HARDBARS_HOME": home or new_home, "COUNT_CPU": "1" * options.cpu}
        start, peak = 0 if options.cpu else time.time(), 0
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=output,
            text=True,
        )
        with process.stdin:
            process.stdin.write(given)
        while watch_memory and process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.25)
        if process.wait():
            sys.exit(f"The probe failed at: {' '.join(command[3:])}")
        output.seek(0)
        return json.load(output), start, peak


def launch(options):
    def since_start(*arguments, **more):
        times, start, _ = probe(options, *arguments, **more)
        return [moment - start for moment in times.values()]

    columns = "Score", "Empty window", "First music", "First heat", "Music, again", "Heat, again"
    heading("Launch: with an empty cache, and on a score that was opened before", *columns)
    for name, path in chosen_scores(options).items():
        with tempfile.TemporaryDirectory() as home:
            probe(options, "settle", path, home=home)
            rounds = [
                since_start("empty")
                + since_start("launch", path)
                + since_start("launch", path, home=home)
                for _ in range(ROUNDS)
            ]
        empty, *others = map(median, zip(*rounds, strict=True))
        row(name, f"{empty:.2f} s", *(f"{each / empty:.1f}x" for each in others))


def use(options):
    results = {
        name: probe(options, "use", path, watch_memory=True)
        for name, path in chosen_scores(options).items()
        if name in ("MusicXML, smallest", "MusicXML, largest", "kern, largest") or options.only
    }
    heading("A turn of the event loop in ms, median / worst", "While", *results)
    for deed in next(iter(results.values()))[0]:
        turns = ([1000 * each for each in found[deed]] for found, _, _ in results.values())
        row(deed, *(f"{median(each):.0f} / {max(each):.0f}" if each else "" for each in turns))
    row("Peak memory", *(f"{peak:.0f} MB" for _, _, peak in results.values()))


def many(options):
    paths = sorted((DATA / "syllabus/scores").rglob("*.mxl"))[:200]
    paths += paths[:10]  # like for like, since memory also follows the score on show
    states, _, _ = probe(options, "many", paths[0], given="\n".join(map(str, paths)))
    title = "Opening 200 scores in a row, then the first ten again: the most over ten of them"
    heading(title, "From score", "Memory", "Threads", "Processes")
    for first in (0, 100, 200):
        memory, threads, processes = map(max, zip(*states[first : first + 10], strict=True))
        row(str(first + 1), f"{memory:.0f} MB", str(threads), str(processes))


if __name__ == "__main__":
    run_parts(__doc__, (launch, use, many))
