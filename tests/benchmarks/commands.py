"""Whole commands: `analyze` beside Python's imports, and `export` beside MuseScore 3."""

import shutil
import sys

from tests.benchmarks.timing import HARDBARS, chosen_scores, heading, race, row, run_parts
from tests.support import DATA


def analyze(options):
    imports = [sys.executable, "-c", "import numpy, lxml.etree"]
    heading("analyze", "Score", "Time", "The imports", "Times as long")
    for name, path in chosen_scores(options).items():
        if path.suffix != ".pdf":
            base, ours = race(7, options.cpu, imports, [*HARDBARS, "analyze", path])
            row(name, f"{ours:.2f} s", f"{base:.2f} s", f"{ours / base:.1f}")


def export(options):
    musescore = shutil.which("mscore3") or sys.exit("The peer, mscore3, is not installed.")
    by_size = sorted((DATA / "asap/scores").iterdir(), key=lambda path: path.stat().st_size)
    middle = len(by_size) // 2
    heading("export", "Score", "Annotated PDF", "MuseScore", "Times faster", "Practice sheet")
    for path in (*by_size[middle - 1 : middle + 2], *by_size[-3:]):
        if options.only not in path.stem:
            continue
        whole = [*HARDBARS, "export", path, "-o", "ours.pdf"]
        commands = whole, [*whole, "--practice-sheet"], [musescore, "-f", "-o", "theirs.pdf", path]
        ours, sheet, peer = race(1 if path in by_size[-3:] else 3, options.cpu, *commands)
        cells = f"{ours:.2f} s", f"{peer:.2f} s", f"{peer / ours:.1f}", f"{sheet:.2f} s"
        row(path.stem.replace("_", " "), *cells)


if __name__ == "__main__":
    run_parts(__doc__, (analyze, export))
