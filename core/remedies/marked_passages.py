"""The passages to show and to print, once the user's marks are applied."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.difficulty.analysis import Analysis
from core.difficulty.passages import Kind, Passage, describe
from core.difficulty.recurrence import Recurrence
from core.model.annotation import Annotation, AnnotationKind
from core.model.bar_range import BarRange
from core.model.score import Bools, Ints, Score
from core.technique.figures.motion import SLACK_QUARTER

_OPENING_BARS = 4
_NEARLY_AS_HARD = 0.3  # levels


@dataclass(frozen=True, eq=False)
class Landing:
    """The notes just after some bars, on which their movement comes to rest."""

    bar: int
    notes: Ints  # rows of `Score.played`, all struck on that bar's first beat
    end_quarter: float  # where an excerpt that takes them in should stop


def shown_passages(analysis: Analysis, annotations: Sequence[Annotation]) -> tuple[Passage, ...]:
    """The bars marked hard, then the found passages less the bars that the user has judged.

    "Not hard" on any one place of a passage holds for its repeats too, since they are the same
    music. Every list, bracket and sheet should come from here.
    """
    own = dict.fromkeys(_marked(analysis, annotations, AnnotationKind.HARD))
    is_judged = _mask(analysis, [*own, *_marked(analysis, annotations, AnnotationKind.NOT_HARD)])
    shown = [describe_bars(analysis, bars, Kind.MARKED) for bars in own]
    shown += (_unjudged(analysis, passage, is_judged) for passage in analysis.passages)
    return tuple(filter(None, shown))


def sheet_passages(analysis: Analysis, annotations: Sequence[Annotation]) -> tuple[Passage, ...]:
    """What a practice sheet offers: those shown, then the other bars that have a comment.

    Where that leaves nothing, it offers the opening. Only a score without notes has no sheet.
    """
    offered = list(shown_passages(analysis, annotations))
    for bars in _marked(analysis, annotations, AnnotationKind.COMMENT):
        is_offered = _mask(analysis, [passage.bars for passage in offered])
        if not is_offered[bars.first : bars.last + 1].all():
            offered += filter(None, [describe_bars(analysis, bars, Kind.COMMENTED)])
    sounding = np.flatnonzero(analysis.hand_notes.any(axis=1))[:_OPENING_BARS].tolist()
    if not offered and sounding:
        opening = BarRange(sounding[0], sounding[-1])
        offered += filter(None, [describe_bars(analysis, opening, Kind.OPENING)])
    return tuple(offered)


def partial_repeats(
    analysis: Analysis, passages: Sequence[Passage], annotations: Sequence[Annotation]
) -> list[tuple[int, BarRange]]:
    """Hard runs that repeat some of a passage, but too little of it to be one of its places.

    Each comes with that passage's index. They get a bracket, and no entry in any list.
    """
    listed = [place for passage in passages for place in passage.places]
    is_free = ~_mask(analysis, [*listed, *_marked(analysis, annotations, AnnotationKind.NOT_HARD)])
    recurrence, found = Recurrence(analysis), []
    is_sounding = analysis.hand_notes.any(axis=1)
    for rank, passage in enumerate(passages):
        same = np.flatnonzero(recurrence.same_as_any(passage.bars) & is_free & is_sounding)
        is_apart = (np.diff(same) > 2) | ~is_free[same[:-1] + 1]  # one changed bar may lie between
        least = analysis.level_between(*passage.bars) - _NEARLY_AS_HARD
        for run in np.split(same, np.flatnonzero(is_apart) + 1):
            if len(run) > 1 and analysis.bar_levels[run].max() >= least:
                found.append((rank, bars := BarRange(int(run[0]), int(run[-1]))))
                is_free[bars.first : bars.last + 1] = False
    return found


def landing(score: Score, bars: BarRange) -> Landing | None:
    """None where the bars end at rest: on a long note, before a silence, or at a repeat sign."""
    notes, table, after = score.played, score.bars, bars.last + 1
    if after == len(table) or table.repeat_plays[bars.last]:
        return None
    barline, beat = table.start_quarter[after], table.pulse_quarter[bars.last]
    edges = [barline - beat - SLACK_QUARTER, barline - SLACK_QUARTER, barline + SLACK_QUARTER]
    start, first, stop = notes.onset_quarter.searchsorted(edges).tolist()
    ends = notes.onset_quarter[start:first] + notes.duration_quarter[start:first]
    leading = notes.hand[start:first][ends > barline - beat / 2 + SLACK_QUARTER]
    length = notes.duration_quarter[first:stop].max(initial=0)
    if not length or set(leading.tolist()).isdisjoint(notes.hand[first:stop].tolist()):
        return None
    end = min(barline + length, table.end_quarter[after], *notes.onset_quarter[stop : stop + 1])
    return Landing(after, np.arange(first, stop), float(end))


def _marked(
    analysis: Analysis, annotations: Sequence[Annotation], kind: AnnotationKind
) -> list[BarRange]:
    last = len(analysis.score.bars) - 1
    marks = (mark for mark in annotations if mark.kind is kind and mark.first <= last)
    return [BarRange(mark.first, min(mark.last, last)) for mark in marks]


def _mask(analysis: Analysis, ranges: Sequence[BarRange]) -> Bools:
    mask = np.zeros(len(analysis.score.bars), dtype=bool)
    for first, last in ranges:
        mask[first : last + 1] = True
    return mask


def describe_bars(analysis: Analysis, bars: BarRange, kind: Kind) -> Passage | None:
    """Worded at the score's own tempo, as the found passages are."""
    passage = describe(analysis.as_written, bars, kind)
    return passage and replace(passage, level=analysis.level_between(*bars))


def _unjudged(analysis: Analysis, passage: Passage, is_judged: Bools) -> Passage | None:
    """The passage's longest run of bars without a verdict; None if most of it has one."""
    judged = np.any([is_judged[first : last + 1] for first, last in passage.places], axis=0)
    if not judged.any():
        return passage
    if 2 * judged.sum() > len(judged):
        return None
    free = np.flatnonzero(~judged)
    run = max(np.split(free, np.flatnonzero(np.diff(free) > 1) + 1), key=len).tolist()
    bars, *again = (BarRange(first + run[0], first + run[-1]) for first, _ in passage.places)
    rest = describe_bars(analysis, bars, passage.kind)
    return rest and replace(rest, again=tuple(again))
