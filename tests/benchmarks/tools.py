"""Each tool as a whole command and as a call of the Python API, beside a peer.

Where no other program does the job, the peer does the least that such a program would have to:
music21 only reads the score, and Poppler only draws the pages.
"""

import argparse
import sys
from functools import cache
from typing import NamedTuple

from tests.benchmarks.timing import HARDBARS, SCORES, heading, row, run, run_parts
from tests.support import DATA

SMALL, LARGE = DATA / "everyday/burgmuller-arabesque.mxl", SCORES["MusicXML, largest"]
KERN = SCORES["kern, small"], SCORES["kern, largest"]
MIDI = SCORES["MIDI, small"], SCORES["MIDI, largest"]
VECTOR = DATA / "pdf/vector/lilypond224-bwv-988-aria.pdf", SCORES["PDF, six pages"]
SCANS = DATA / "pdf/scans/chopin-mazurka06-4.pdf", DATA / "pdf/scans/beethoven-sonata01-1.pdf"
LESSON = sorted((DATA / "everyday").glob("*.mxl"))

# It prints the seconds that `work` took, without the imports.
_SCRIPT = """
import os, time
from tests.benchmarks.processes import cpu_seconds
{imports}
path = {path!r}
now = (lambda: cpu_seconds(os.getpid())) if {cpu} else time.perf_counter
start = now()
{work}
print(now() - start)
"""
_ADVICE = """analysis = hardbars.analyse(hardbars.read_score(path))
steps = [step for each in analysis.passages for step in hardbars.advise(analysis, each)]
"""
_EXERCISES = "[hardbars.save_exercise(step.exercise, 'a.mxl') for step in steps if step.exercise]"
_READ = "music21.converter.parse(path, forceSource=True, storePickle=False)"
_BOOKLET_IMPORTS = """
from contextlib import closing
from functools import partial
from pathlib import Path
from core.engraving.batch import BatchEngraver
from core.store.store import Store
from gui.cli.headless import start_qt
from gui.common.heat import HeatView
from gui.pdf.booklet import BookletEntry, make_booklet
from gui.pdf.options import PrintOptions
from gui.pdf.output import write_pdf
from gui.pdf.sheets import saved_sheet
start_qt()
"""
_BOOKLET = """loads = [partial(saved_sheet, Path(each), Store(), HeatView()) for each in path]
with closing(BatchEngraver()) as engraver:
    booklet = make_booklet([BookletEntry("", each) for each in loads], PrintOptions(), engraver)
    write_pdf(booklet, Path("a.pdf"))
assert not booklet.left_out
"""
_MUSESCORE_JOB = """
json.dump([{"in": each, "out": f"{n}.pdf"} for n, each in enumerate(path)], open("job.json", "w"))
subprocess.run(["mscore3", "-f", "-j", "job.json"], check=True, capture_output=True)
"""


class Script(NamedTuple):
    name: str
    imports: str
    work: str  # on `path`
    python: str = sys.executable


def program(name, words):
    """`words` is Python for its command line."""
    return Script(name, "import subprocess", f"subprocess.run([{words}], check=True)")


READS = Script("music21 reads it", "import music21", _READ)
REWRITES = Script("music21 converts it", "import music21", f"{_READ}.write('xml', 'a.xml')")
MUSESCORE = program("MuseScore converts it", "'mscore3', '-f', '-o', 'a.musicxml', path")
DRAWS = program("Poppler draws it", "'pdftoppm', '-r', '300', '-gray', path, 'page'")


class Case(NamedTuple):
    tool: str
    size: str
    path: object
    command: str  # its words, less the file; empty if no command does this
    call: str
    peer: Script


def cases(pianoplayer):
    def both(tool, paths, command, call, peer):
        sized = zip(("small", "large"), paths, strict=True)
        return [Case(tool, size, path, command, call, peer) for size, path in sized]

    def easier(tool, size, path, level):
        call = f"hardbars.simplify(path, 'a.mxl', level={level})"
        return Case(tool, size, path, f"simplify --level {level} -o a.mxl", call, READS)

    scores = SMALL, LARGE
    finger = "finger --all -o a.mxl", "hardbars.finger(path, 'a.mxl', every_note=True)"
    convert = "convert -o a.musicxml", "hardbars.convert(path, 'a.musicxml')"
    analyse = "analyze", "hardbars.analyse(hardbars.read_score(path)).passages"
    if pianoplayer:  # on the large score it would take ten minutes
        work = "pianoplayer.core.run_annotate(path, outputfile='a.xml', quiet=True)"
        peer = Script("pianoplayer", "import pianoplayer.core", work, pianoplayer)
        yield Case("Fingering", "small", SMALL, *finger, peer)
    yield from both("Fingering", scores, *finger, READS)
    yield from both("Figures and advice", scores, "analyze --json", _ADVICE, READS)
    yield from both("All exercises", scores, "", _ADVICE + _EXERCISES, READS)
    yield easier("Easier version", "small", SMALL, 1.5)
    yield easier("Easier version", "large", LARGE, 7)
    yield easier("Easier version of kern", "small", KERN[0], 2)
    yield easier("Easier version of kern", "large", KERN[1], 7)
    yield from both("Converting kern", KERN, *convert, REWRITES)
    yield from both("Converting MIDI", MIDI, *convert, MUSESCORE)
    yield from both("Reading a PDF", VECTOR, *analyse, DRAWS)
    yield from both("Reading a scan", SCANS, *analyse, DRAWS)


@cache
def timed(script, path, cpu):
    """The seconds of the whole process, and of its work alone."""
    named = list(map(str, path)) if isinstance(path, tuple) else str(path)
    code = _SCRIPT.format(imports=script.imports, work=script.work, path=named, cpu=cpu)
    whole, printed = run([script.python, "-c", code], cpu)
    return whole, float(printed.split()[-1])


def _beside(ours, theirs):
    return f"{ours:.2f} s, {theirs / ours:.{2 if theirs < 100 * ours else 3}g}x"


def tools(options):
    columns = "Tool", "Input", "Peer", "Its time", "Command", "API"
    heading("Our time, and how many times as fast as the peer that is", *columns)
    for case in cases(options.pianoplayer):
        if options.only not in case.tool:
            continue
        peer_whole, peer_work = timed(case.peer, case.path, options.cpu)
        command = ""
        if case.command:
            seconds, _ = run([*HARDBARS, *case.command.split(), case.path], options.cpu)
            command = _beside(seconds, peer_whole)
        _, call = timed(Script("", "import hardbars", case.call), case.path, options.cpu)
        cells = case.peer.name, f"{peer_whole:.1f} s", command, _beside(call, peer_work)
        row(case.tool, case.size, *cells)


def booklet(options):
    heading("A booklet, beside MuseScore's plain PDFs", "Pieces", "MuseScore", "Hardbars")
    for paths in (tuple(LESSON[:2]), tuple(LESSON)):
        _, peer = timed(Script("", "import json, subprocess", _MUSESCORE_JOB), paths, options.cpu)
        _, ours = timed(Script("", _BOOKLET_IMPORTS, _BOOKLET), paths, options.cpu)
        row(str(len(paths)), f"{peer:.1f} s", _beside(ours, peer))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--pianoplayer", metavar="PYTHON", help="an interpreter that has it")
    run_parts(__doc__, (tools, booklet), parser)
