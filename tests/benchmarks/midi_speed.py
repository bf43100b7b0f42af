"""Reading and analysing MIDI against music21's parse alone, in CPU time."""

import time

from music21 import converter

from core.difficulty.analysis import analyse
from core.readers.read import read_score
from tests.benchmarks.midi_corpus import ASAP


def cpu_seconds(work, path):
    started = time.process_time()
    work(path)
    return time.process_time() - started


def ours(path):
    analyse(read_score(path))


def theirs(path):
    converter.parse(path, forceSource=True, storePickle=False)


def main():
    print("folder        files  music21 s  ours s  times faster  least")
    for folder, every in (("midi", 13), ("performances", 4)):
        paths = sorted((ASAP / folder).iterdir())[::every]
        ours(paths[0])  # imports
        times = [(cpu_seconds(theirs, path), cpu_seconds(ours, path)) for path in paths]
        slow, fast = map(sum, zip(*times, strict=True))
        least = min(a / b for a, b in times)
        print(f"{folder:13}{len(paths):6}{slow:11.2f}{fast:8.2f}{slow / fast:14.0f}{least:7.0f}")


if __name__ == "__main__":
    main()
