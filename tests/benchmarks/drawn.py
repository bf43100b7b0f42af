"""Reads the finished pages of whole folders of scores, and compares them with the Score.

python -m tests.benchmarks.drawn [--every N] [PATH ...]
"""

import argparse
from collections import Counter
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from core.engraving import own_notation, proofreader, typesetter
from core.engraving.check import PageCheck
from core.engraving.engraver import engrave
from core.engraving.mei import transposing_staves
from core.engraving.misreading import Fault
from core.engraving.sight_reading import sight_read
from core.engraving.svg import to_system
from core.engraving.system import EngravingRequest, Style
from core.readers.find import find_scores
from core.readers.formats import Format
from core.readers.read import read_source
from core.readers.source import load_source
from core.support.errors import HardbarsError
from core.support.job import Job, JobDied, JobFault
from tests.support import DATA


def read_pages(request):
    """The systems as they are handed out, and all that a pianist would misread in them."""
    readings, transposing = {}, set()

    def reading_first(page, names, style):
        bars = sight_read(page, names)
        system = to_system(page, names, style)
        readings[id(system.ink)] = bars, system  # kept, so that no other takes its id
        return system

    def noting(mei):
        transposing.update(transposing_staves(mei))
        return transposing

    with (
        chdir("."),
        patch.object(proofreader, "to_system", reading_first),
        patch.object(own_notation, "to_system", reading_first),
        patch.object(typesetter, "transposing_staves", noting),
    ):
        systems = list(engrave(request))
    score = read_source(request.source, request.overrides)
    checks = {
        Style.WRITTEN: PageCheck(score, score.notes, transposing),
        Style.GRAND_STAFF: PageCheck(score, score.played),
    }
    found, start = [], 0
    for system in systems:
        if check := checks.get(system.style):
            is_last = system is systems[-1] or not system.boxes
            stop = len(score.bars) if is_last else check.position(system.boxes[-1].written_id) + 1
            found += check.misreadings(readings[id(system.ink)][0], range(start, stop))
            start = stop
    if request.source.content.format is Format.MIDI:  # whose timing is rounded on purpose
        found = [each for each in found if each.fault is not Fault.TIME]
    return systems, found


def outcome(request):
    """How the file is drawn, and how many notes of each kind would be misread."""
    systems, found = read_pages(request)
    redrawn = [system.redrawn_bars for system in systems if system.redrawn_bars]
    way = "Some lines redrawn" if redrawn else systems[0].style.value
    faults = Counter(each.fault.name + " (other part)" * (not each.is_played) for each in found)
    return way, dict(faults), redrawn or sorted({each.bar for each in found})


class Reader:
    """Keeps Verovio's crashes in a process of their own, and goes on as the engraver would."""

    def __init__(self):
        self._job = None

    def outcome(self, path):
        request = EngravingRequest(load_source(path.absolute()))
        for attempt in (request, replace(request, other_breaks=True)):
            try:
                return self._ask(attempt)
            except (JobDied, JobFault):
                continue
            except HardbarsError:
                break
        return self._ask(replace(request, style=Style.GRAND_STAFF))

    def _ask(self, request):
        if not (self._job and self._job.is_alive):
            from tests.benchmarks.drawn import outcome  # by a name that the process can import

            self._job = Job(outcome, patience_seconds=300, quiet=True)
        self._job.ask(request)
        return self._job.answer()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[DATA])
    parser.add_argument("--every", type=int, default=1, help="take one file in N, in sorted order")
    options = parser.parse_args()
    tally, reader = Counter(), Reader()
    for path in find_scores(options.paths)[:: options.every]:
        try:
            way, faults, bars = reader.outcome(path)
        except (HardbarsError, JobDied, JobFault) as error:
            way, faults, bars = "Not drawn", {}, [repr(error)]
        if faults or bars or (way != Style.WRITTEN.value and path.suffix != ".mid"):
            print(f"{path.parent.name}/{path.name}: {way} {faults} {bars[:8]}", flush=True)
        tally[path.suffix, way, "differs" if faults else ""] += 1
    for (suffix, way, differs), count in sorted(tally.items()):
        print(f"{suffix:10}{way:20}{differs:9}{count}")


if __name__ == "__main__":
    main()
