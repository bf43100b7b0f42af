"""Reading and analysis against music21's parse alone, and their growth with a score's length.

Times are CPU times, imports excluded. Every nth file of each folder is taken.
"""

import copy
import gc
import io
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, suppress
from pathlib import Path

from lxml import etree

from core.difficulty.analysis import analyse
from core.readers.find import find_scores
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_score
from core.readers.source import load_source
from tests.support import DATA, ROOT

SAMPLES = (
    ("MusicXML", "asap/scores", ".mxl", 8),
    ("kern", "henle/scores", ".krn", 12),
    ("MIDI", "asap/midi", ".mid", 13),
)


def cpu_seconds(work, path):
    gc.collect()
    started = time.process_time()
    work(path)
    return time.process_time() - started


def read_and_analyse(path):
    analyse(read_score(path))


def against_music21():
    from music21 import converter
    from music21.exceptions21 import Music21Exception

    def parse(path):
        with redirect_stderr(io.StringIO()):
            converter.parse(path, forceSource=True, storePickle=False)

    print("format    files  music21 s  ours s  times faster  least")
    for name, folder, suffix, every in SAMPLES:
        warm, *paths = [p for p in find_scores([DATA / folder]) if p.suffix == suffix][::every]
        read_and_analyse(warm)
        parse(warm)
        ours, theirs = [], []
        for path in paths:
            with suppress(Music21Exception):  # it cannot read some of the kern
                theirs.append(cpu_seconds(parse, path))
                ours.append(cpu_seconds(read_and_analyse, path))
        least = min(slow / fast for slow, fast in zip(theirs, ours, strict=True))
        slow, fast = sum(theirs), sum(ours)
        print(f"{name:9}{len(ours):6}{slow:11.2f}{fast:8.2f}{slow / fast:14.1f}{least:7.1f}")


def growth():
    sources = {path: load_source(path) for path in find_scores([DATA / "asap" / "scores"])}
    largest = max(
        sources, key=lambda path: len(musicxml_root(sources[path].content.data).findall(".//note"))
    )
    print(f"\n{largest.stem}\ncopies    notes  seconds  added MB")
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            root = musicxml_root(sources[largest].content.data)
            for part in root.iterfind("part"):
                part.extend([copy.deepcopy(bar) for bar in list(part) * (copies - 1)])
            path = Path(folder, "long.musicxml")
            path.write_bytes(etree.tostring(root))
            print(f"{copies:6}", end="", flush=True)
            subprocess.run([sys.executable, "-m", __spec__.name, path], cwd=ROOT, check=True)


def measure_alone(path):
    """In a process of its own, whose peak memory is this score's."""
    before = peak_megabytes()
    started = time.process_time()
    score = analyse(read_score(path)).score
    seconds = time.process_time() - started
    print(f"{len(score.notes):9}{seconds:9.2f}{peak_megabytes() - before:10.0f}")


def peak_megabytes():
    """From Linux's own count: getrusage would carry over the parent's peak."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1000


def main():
    against_music21()
    growth()


if __name__ == "__main__":
    measure_alone(Path(sys.argv[1])) if sys.argv[1:] else main()
