"""Checks that what is drawn matches what is analysed, over whole folders of scores.

python -m tests.benchmarks.drawn [PATH ...]
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from core.engraving.batch import BatchEngraver
from core.engraving.system import EngravingRequest, Style
from core.readers.find import find_scores
from core.readers.read import read_score
from core.readers.source import load_source
from core.support.errors import HardbarsError
from tests.support import DATA


def compare(path):
    """The style drawn, the bars without exactly one rectangle, and the notes without a head."""
    score = read_score(path)
    systems = BatchEngraver().systems(EngravingRequest(load_source(path)))
    boxes = [box for system in systems for box in system.boxes]
    drawn = Counter()
    for box in boxes:
        first = max(np.searchsorted(score.bars.written_id, box.written_id, "right") - 1, 0)
        drawn.update(range(first, first + box.bars))
    bad_bars = [bar for bar in range(len(score.bars)) if drawn[bar] != 1]
    heads = {head.written_id for box in boxes for head in box.heads}
    # Kern spells tremolos out note by note, and they are rightly drawn abbreviated.
    abbreviated = b"*tremolo" in path.read_bytes()
    lost = set() if abbreviated else set(score.played.written_id.tolist()) - heads
    return systems[0].style, bad_bars, lost


def main():
    tally = Counter()
    for path in find_scores([Path(name) for name in sys.argv[1:]] or [DATA / "henle"]):
        try:
            style, bad_bars, lost = compare(path)
        except HardbarsError as error:
            print(error, flush=True)
            tally[path.suffix, "refused"] += 1
            continue
        if bad_bars or lost or (style is not Style.WRITTEN and path.suffix != ".mid"):
            name = f"{path.parent.name}/{path.name}"
            print(f"{name}: {style.value}, bars {bad_bars[:8]}, {len(lost)} notes lost", flush=True)
        tally[path.suffix, "differs" if bad_bars or lost else style.value] += 1
    for (suffix, outcome), count in sorted(tally.items()):
        print(f"{suffix:10}{outcome:20}{count}")


if __name__ == "__main__":
    main()
