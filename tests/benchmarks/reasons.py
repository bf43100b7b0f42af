"""Recounts the reasons of every listed passage in the Henle corpus, and times what they cost.

It also recounts all the reasons for each piece's hardest passage and for its middle bar, as the
Advice tab would give them, and writes every exercise of that passage.
"""

import time
from collections import Counter
from contextlib import contextmanager

from core.difficulty.analysis import analyse
from core.difficulty.reasons import each_reason
from core.readers.find import find_scores
from core.readers.read import read_score, read_source
from core.remedies.advice import Adviser
from core.technique.figures import FIGURE_NAMED, find_figures
from tests.core.difficulty.recount.claims import false_claims
from tests.support import DATA

SECONDS = Counter()


@contextmanager
def timing(name):
    started = time.process_time()
    yield
    SECONDS[name] += time.process_time() - started


def measure(path, counts):
    with timing("reading"):
        score = read_score(path)
    with timing("rating, with figures and fingering"):
        analysis = analyse(score)
    with timing("figures alone"):
        find_figures(score, analysis.workload.strokes).masks  # noqa: B018
    with timing("fingering around printed fingers"):
        analysis.fingering  # noqa: B018
    with timing("passages and reasons"):
        passages = analysis.passages
    with timing("advice"):
        advice = [Adviser(analysis).steps(passage) for passage in passages]

    said = [reason for passage in passages for reason in passage.explanation.reasons]
    for first, last in [*(passage.bars for passage in passages[:1]), [len(score.bars) // 2] * 2]:
        said += each_reason(analysis, first, last)
    for reason in said:
        if false := false_claims(score, reason):
            counts["reasons with a false claim"] += 1
            print(f"{path.name}, {reason.where.bars}: {reason.text}: {false}")
    for step in (step for steps in advice[:1] for step in steps if step.exercise):
        counts["exercises written and read back"] += (
            len(read_source(step.exercise.source).played) > 0
        )
    topics = [passage.explanation.reasons[0].topic for passage in passages]
    counts.update(
        {
            "files": 1,
            "files with a passage": bool(passages),
            "reasons recounted": len(said),
            "passages": len(passages),
            "passages led by a figure": sum(topic.key in FIGURE_NAMED for topic in topics),
            "passages led by a figure or an event": sum(not topic.is_general for topic in topics),
            "passages with two or three steps": sum(len(steps) in (2, 3) for steps in advice),
            "passages with an exercise": sum(any(s.exercise for s in steps) for steps in advice),
        }
    )


def main():
    counts = Counter({"reasons with a false claim": 0})
    for path in find_scores([DATA / "henle"]):
        measure(path, counts)
    for name, count in counts.items():
        share = f"{count / counts['passages']:8.1%}" if name.startswith("passages ") else ""
        print(f"{name:40}{count:7}{share}")
    for name, seconds in SECONDS.items():
        print(f"{name:40}{1000 * seconds / counts['files']:7.1f} ms a file")


if __name__ == "__main__":
    main()
