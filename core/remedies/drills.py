"""What goes on a practice sheet: the passages, and a ladder of tempos for each."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.difficulty.analysis import SLOWEST, Analysis
from core.difficulty.reasons import each_reason
from core.model import words
from core.model.annotation import Annotation, AnnotationKind
from core.model.bar_range import BarRange
from core.model.score import Score

_LADDER = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True)
class Rung:
    tempo: float  # a factor on the score's own
    metronome: str
    level: float


@dataclass(frozen=True)
class Drill:
    first: int
    last: int
    level: float
    reason: str
    ladder: tuple[Rung, ...]


def hard_passages(analysis: Analysis, annotations: Sequence[Annotation]) -> list[BarRange]:
    """The user's own hard passages, then those of the model's that the user has not judged."""
    own = _marked(annotations, AnnotationKind.HARD)
    judged = own + _marked(annotations, AnnotationKind.NOT_HARD)
    found = (passage.bars for passage in analysis.passages)
    return [*dict.fromkeys(own), *(bars for bars in found if not _mostly_within(*bars, judged))]


def worth_printing(analysis: Analysis, annotations: Sequence[Annotation]) -> list[BarRange]:
    """The hard passages, less any that only repeats another and has nothing written on it."""
    listed = [passage.bars for passage in analysis.passages]
    written_on = _marked(annotations, AnnotationKind.COMMENT) + _marked(
        annotations, AnnotationKind.HARD
    )
    repeats = {
        passage.bars
        for passage in analysis.passages
        if passage.repeats
        and _mostly_within(*passage.repeats, listed)
        and not any(map(passage.bars.overlaps, written_on))
    }
    return [bars for bars in hard_passages(analysis, annotations) if bars not in repeats]


def drills(analysis: Analysis, ranges: Sequence[BarRange]) -> list[Drill]:
    slowed = [analysis.at_tempo(max(analysis.tempo * step, SLOWEST)) for step in _LADDER]
    return [
        Drill(
            first,
            last,
            analysis.level_between(first, last),
            _reason(analysis, first, last),
            tuple(
                Rung(
                    each.tempo,
                    metronome_mark(each.score, first, each.tempo),
                    each.level_between(first, last),
                )
                for each in slowed
            ),
        )
        for first, last in ranges
    ]


def metronome_mark(score: Score, bar: int, tempo: float) -> str:
    """Such as "dotted quarter = 60"; empty for a recording, which has no beat to count."""
    if score.is_live:
        return ""
    bars = score.bars
    beat = bars.metres[bar].beat_quarter
    beat = beat if words.note_value(beat) else 1.0
    qpm = tempo * score.tempo.qpm_at(bars.start_quarter[bar])
    return f"{words.note_value(beat)} = {qpm / beat:.0f}"


def _marked(annotations: Sequence[Annotation], kind: AnnotationKind) -> list[BarRange]:
    return [mark.bars for mark in annotations if mark.kind is kind]


def _mostly_within(first: int, last: int, ranges: list[BarRange]) -> bool:
    inside = sum(any(a <= bar <= b for a, b in ranges) for bar in range(first, last + 1))
    return 2 * inside > last - first + 1


def _reason(analysis: Analysis, first: int, last: int) -> str:
    for passage in analysis.passages:
        if passage.bars == (first, last):
            return passage.reason
    return next((reason.text for reason in each_reason(analysis, first, last)), "")
