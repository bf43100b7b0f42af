"""Reads and analyses every file of the corpora, and has music21 count the notes of a sample."""

import io
from contextlib import redirect_stderr, suppress

from music21 import converter, harmony
from music21.exceptions21 import Music21Exception

from core.difficulty.analysis import analyse
from core.model.score import NoteFlag
from core.readers.find import find_scores
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.support import DATA


def count_by_us(path):
    return int((~read_score(path).notes.has(NoteFlag.GRACE)).sum())


def count_by_music21(path):
    """Printed notes, without grace notes and tie continuations."""
    with redirect_stderr(io.StringIO()):
        score = converter.parse(path, forceSource=True, storePickle=False)
    return sum(
        not (note.tie and note.tie.type in ("stop", "continue"))
        for event in score.recurse().notes
        if not isinstance(event, harmony.Harmony)
        and not (event.duration.isGrace or event.style.hideObjectOnPrint)
        for note in (event.notes if event.isChord else [event])
    )


def main():
    paths = find_scores([DATA])
    refused = 0
    for path in paths:
        try:
            analyse(read_score(path))
        except HardbarsError as error:
            refused += 1
            print(error)
    print(f"{len(paths) - refused} of {len(paths)} files analysed\n")

    counts = {}
    for path in find_scores([DATA / "henle" / "scores"])[3::14]:
        with suppress(Music21Exception):  # it cannot read some of the kern
            counts[path.name] = count_by_us(path), count_by_music21(path)
    apart = {name: (a, b) for name, (a, b) in counts.items() if abs(a - b) > b / 100}
    print(f"{len(counts) - len(apart)} of {len(counts)} note counts are within 1% of music21's")
    for name, (ours, theirs) in apart.items():
        print(f"{name:40}{ours:6}{theirs:6}")


if __name__ == "__main__":
    main()
