"""The analysis alone, in CPU time: against music21's parse, and at a new tempo."""

from functools import partial

from core.difficulty.analysis import analyse
from core.difficulty.reasons import each_reason
from core.readers.find import find_scores
from core.readers.read import read_score
from tests.benchmarks.reading import cpu_seconds
from tests.support import DATA


def main():
    from music21 import converter

    scores = {path: read_score(path) for path in find_scores([DATA / "asap" / "scores"])}
    largest = max(scores, key=lambda path: len(scores[path].notes))
    analysis = analyse(scores[largest])
    sample = list(scores)[::16]
    ours = sum(cpu_seconds(lambda path: analyse(scores[path]).passages, path) for path in sample)
    parse = partial(converter.parse, forceSource=True, storePickle=False)
    theirs = sum(cpu_seconds(parse, path) for path in sample)
    print(f"analysis and passages, {len(sample)} files: {ours / theirs:.1%} of music21's parse")
    print(f"{largest.stem}, {len(scores[largest].notes)} notes:")
    for name, work in {
        "a new tempo, with passages": lambda _: analysis.at_tempo(0.8).passages,
        "all reasons for eight bars": lambda _: list(each_reason(analysis, 100, 107)),
    }.items():
        print(f"  {name}: {1000 * cpu_seconds(work, largest):.1f} ms")


if __name__ == "__main__":
    main()
