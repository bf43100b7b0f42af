"""The share of bars in which a hand is given an impossible span, over all the corpora.

A span is impossible if it is wider than a tenth and not marked to be rolled. The count is made
here by a plain loop, so that it owes nothing to the rules that it judges.
"""

import sys
from collections import Counter
from contextlib import suppress
from itertools import groupby

from core.model.reach import FINGERS, OCTAVE, WIDEST_CHORD
from core.model.score import Hand, NoteFlag
from core.readers.find import find_scores
from core.readers.hands.assign import left_by_staff
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.support import DATA

STRUCK, HELD, NEEDLESS = KINDS = ("struck at once", "struck or held", "struck, other hand free")
LEGATO_QUARTER = 0.2  # by which a note may overlap the next without being held under it


def impossible_bars(notes, left):
    """For each of KINDS, the bars that have such a span."""
    firm = ~notes.has(NoteFlag.GRACE | NoteFlag.ROLLED)
    end = notes.onset_quarter + notes.duration_quarter - LEGATO_QUARTER
    columns = (notes.onset_quarter, notes.bar, end, notes.pitch_midi, left)
    rows = zip(*(column[firm].tolist() for column in columns), strict=True)
    found, down = {kind: set() for kind in KINDS}, []
    for (onset, bar), group in groupby(rows, key=lambda row: row[:2]):
        new = [row[2:] for row in group]
        down = [key for key in down if key[0] > onset] + new
        if span([pitch for _, pitch, _ in down]) <= WIDEST_CHORD:
            continue
        for is_left in (False, True):
            struck = [pitch for _, pitch, side in new if side == is_left]
            if struck and span([p for _, p, side in down if side == is_left]) > WIDEST_CHORD:
                found[HELD].add(bar)
            if span(struck) > WIDEST_CHORD:
                found[STRUCK].add(bar)
                outer = min(struck) if is_left else max(struck)
                other = {pitch for _, pitch, side in down if side != is_left}
                other |= {pitch for pitch in struck if abs(pitch - outer) > WIDEST_CHORD}
                if span(other) <= OCTAVE and len(other) <= FINGERS:
                    found[NEEDLESS].add(bar)
    return found


def span(pitches):
    return max(pitches) - min(pitches) if pitches else 0


def main():
    counts, files, bars = Counter(), 0, 0
    for path in find_scores([DATA / folder for folder in sys.argv[1:]] or [DATA]):
        with suppress(HardbarsError):
            score = read_score(path)
            notes = score.notes.take(score.notes.hand != Hand.NONE)
            files, bars = files + 1, bars + len(score.bars)
            for stage, left in enumerate((left_by_staff(score, notes), notes.hand == Hand.LEFT)):
                for kind, found in impossible_bars(notes, left).items():
                    counts[kind, stage] += len(found)
    print(f"{files} files, {bars} bars\n{'wider than a tenth':26}{'by staff':>10}{'passed on':>10}")
    for kind in KINDS:
        print(f"{kind:26}{counts[kind, 0] / bars:10.2%}{counts[kind, 1] / bars:10.2%}")


if __name__ == "__main__":
    main()
