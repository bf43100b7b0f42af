from dataclasses import replace
from types import SimpleNamespace

from core.model.annotation import Annotation, AnnotationKind
from core.model.bar_range import BarRange
from core.readers.read import read_score
from core.remedies.drills import hard_passages, metronome_mark, worth_printing
from tests.support import CASES

FOUND = SimpleNamespace(
    passages=[
        SimpleNamespace(bars=BarRange(first, last), repeats=repeats)
        for first, last, repeats in ((4, 7, None), (20, 23, (4, 7)), (30, 31, None))
    ]
)


def test_her_own_passages_come_first_and_replace_those_that_she_has_judged():
    marks = [Annotation(AnnotationKind.HARD, 5, 9), Annotation(AnnotationKind.NOT_HARD, 28, 31)]
    assert hard_passages(FOUND, marks) == [(5, 9), (20, 23)]


def test_a_repeat_is_printed_only_if_she_has_written_on_it():
    assert worth_printing(FOUND, []) == [(4, 7), (30, 31)]
    assert worth_printing(FOUND, [Annotation(AnnotationKind.REACH, 21, 21)]) == [(4, 7), (30, 31)]
    assert (20, 23) in worth_printing(
        FOUND, [Annotation(AnnotationKind.COMMENT, 21, 21, "Softer here")]
    )
    assert (20, 23) in worth_printing(FOUND, [Annotation(AnnotationKind.HARD, 20, 23)])


def test_the_metronome_counts_the_metres_beat_and_a_recording_has_none():
    score = read_score(CASES / "compound-time.krn")
    assert metronome_mark(score, 0, 0.5) == "dotted quarter = 30"
    assert metronome_mark(replace(score, is_live=True), 0, 0.5) == ""
