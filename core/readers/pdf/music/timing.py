"""The metre and the rhythm of each bar of a piece."""

import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from core.model.metre import Metre
from core.readers.pdf.music.lengths import TRIPLET, Context
from core.readers.pdf.music.measure import Measure
from core.readers.pdf.music.rhythm import Rhythm, time_bar
from core.readers.pdf.transcription import Doubt
from core.support.cancellation import check_cancelled

_BARS_ASKED, _FEWEST_ASKED, _CHORDS_ASKED = 16, 5, 240
_SAME = 1e-3
_DOUBTFUL_STEP, _DOUBTFUL_BAR, _DOUBTFUL_SCAN = 0.99, 1.5, 1.8  # costs of a rhythm
_USUAL_METRES = [Metre(*pair) for pair in ((4, 4), (3, 4), (2, 4), (3, 8), (9, 8), (12, 8), (5, 4))]


def add_rhythms(measures: list[Measure]) -> None:
    _add_metres(measures)
    for index, measure in enumerate(measures):
        before = measures[index - 1] if index and measure.title is None else None
        after = measures[index + 1] if index + 1 < len(measures) else None
        bar, full = measure.bar, measure.metre.bar_quarter
        missing = before.metre.bar_quarter - before.rhythm.length if before else 0.0
        opens = before is None or bar.starts_repeat or before.bar.is_closed or bool(bar.metre)
        closes = (
            after is None or after.title is not None or bar.is_closed or after.bar.starts_repeat
        )
        measure.rhythm = _rhythm(measure, measure.metre, opens or closes, before)
        length = measure.rhythm.length
        completes = before is not None and not before.is_upbeat and abs(length - missing) < _SAME
        if length > full + _SAME:
            measure.doubts.add(Doubt.TOO_LONG)
        elif length < full - _SAME:
            measure.is_upbeat = before is None or completes
            if before and completes:
                before.doubts.discard(Doubt.TOO_SHORT)
            elif not (opens or closes):
                measure.doubts.add(Doubt.TOO_SHORT)
        if _is_guessed(measure) and not measure.doubts and not completes:
            measure.doubts.add(Doubt.RHYTHM)
    _fill_last_bars(measures)


def _is_guessed(measure: Measure) -> bool:
    rhythm = measure.rhythm
    if measure.system.page.is_scan:
        return rhythm.cost > _DOUBTFUL_SCAN
    # A notation program's symbols are exact, so a length that had to be changed is a bad sign.
    is_changed = any(
        abs(timing.length - chord.length * timing.ratio) > _SAME and not chord.is_shared
        for chord, timing in rhythm.timings.items()
    )
    return is_changed or rhythm.strain > _DOUBTFUL_BAR or rhythm.worst > _DOUBTFUL_STEP


def _fill_last_bars(measures: list[Measure]) -> None:
    """A piece with no upbeat ends on a whole bar, even where its last rests are not printed."""
    has_upbeat = False
    for measure, after in zip(measures, [*measures[1:], None], strict=True):
        has_upbeat = measure.is_upbeat or (has_upbeat and measure.title is None)
        if (after is None or after.title is not None) and not has_upbeat:
            length = max(measure.rhythm.length, measure.metre.bar_quarter)
            measure.rhythm = replace(measure.rhythm, length=length)


def _rhythm(
    measure: Measure, metre: Metre | None, may_be_short: bool, before: Measure | None = None
) -> Rhythm:
    check_cancelled()
    system = measure.system
    triplets = sum(t.ratio == TRIPLET for t in before.rhythm.timings.values()) if before else 0
    lacking = max(round(before.metre.bar_quarter - before.rhythm.length, 4), 0) if before else 0
    context = Context(metre, system.page.is_scan, may_be_short, triplets >= 6, lacking)
    return time_bar(measure.bar, system.space, context)


def _add_metres(measures: list[Measure]) -> None:
    """From each printed or corrected metre to the next."""
    given = {
        index: correction.metre
        for index, measure in enumerate(measures)
        for _, correction in measure.corrections
        if correction.metre
    }
    starts = [i for i, m in enumerate(measures) if i in given or m.bar.metre or m.title is not None]
    metre = None
    for first, stop in pairwise([*starts, len(measures)]):
        printed = measures[first].bar.metre
        if first in given:
            metre = given[first]
        elif printed and not measures[first].system.page.is_scan:
            metre = printed
        else:
            metre = _fitting_metre(measures[first:stop], [m for m in (printed, metre) if m])
        for measure in measures[first:stop]:
            measure.metre = metre


def _fitting_metre(measures: list[Measure], likely: list[Metre]) -> Metre:
    """The first of the `likely` metres, unless the bars' own lengths say otherwise."""
    asked = (measures[1:] or measures)[:_BARS_ASKED]
    while len(asked) > _FEWEST_ASKED and sum(len(m.bar.chords) for m in asked) > _CHORDS_ASKED:
        asked.remove(max(asked, key=lambda measure: len(measure.bar.chords)))
    if likely and 2 * sum(_rhythm(m, likely[0], False).cost < 1.2 for m in asked) > len(asked):
        return likely[0]
    rhythms = [_rhythm(measure, None, True) for measure in asked]
    lengths = Counter(round(rhythm.length, 3) for rhythm in rhythms if rhythm.timings)
    usual = [m for m in _USUAL_METRES if lengths[m.bar_quarter] or lengths[m.bar_quarter * 1.5]]
    usual = [m for m in usual if m.beats != 5 or 2 * lengths[5] > len(asked)]
    usual.sort(key=lambda metre: -lengths[metre.bar_quarter])
    metre, least = _USUAL_METRES[0], math.inf
    for candidate in dict.fromkeys([*likely, *usual, metre]):
        misfit = 0.0 if candidate in likely[:1] else 1.5 if candidate in likely else 3.0
        for measure in asked:
            if misfit < least:  # a wrong metre is slow to fit, so it is given up early
                misfit += min(_rhythm(measure, candidate, False).cost, 3.0)
        if misfit < least:
            metre, least = candidate, misfit
    if metre == Metre(3, 4) and metre not in likely:
        onsets = Counter(
            round(timing.onset, 3)
            for rhythm in rhythms
            for chord, timing in rhythm.timings.items()
            if chord.group is None or _opens_beam(chord.group, timing.onset, rhythm)
        )
        return Metre(6, 8) if onsets[1.5] > onsets[1.0] + onsets[2.0] else metre
    return metre


def _opens_beam(group: int, onset: float, rhythm: Rhythm) -> bool:
    return all(t.onset >= onset for chord, t in rhythm.timings.items() if chord.group == group)
