"""Plays a score's repeat signs, endings and jumps out.

A closing sign goes back to the last opening sign, or else to the end of the last repeat.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.model.score import Bars, Ints, Marking, Pedal, Score

MOST_PLAYS = 16  # of one section, whatever the file asks for
_SLACK_QUARTER = 1e-6


@dataclass(frozen=True)
class _Ending:
    passes: int  # as Bars.ending_passes
    bars: range
    plays: int  # as Bars.repeat_plays, of its last bar


def performance_order(score: Score) -> Ints:
    """Bar positions as they are played, with any da capo, dal segno or coda."""
    return np.array(score.route, dtype=np.int64) if score.route else playing_order(score.bars)


def playing_order(bars: Bars) -> Ints:
    """Bar positions by the repeat signs alone. Every bar is there, at most MOST_PLAYS times."""
    order: list[int] = []
    start = position = 0
    spent = 0  # the passes of a last ending, whose bracket may run on into the next section
    while position < len(bars):
        if bars.repeat_start[position]:
            order += range(start, position)
            start = position
        if bars.ending_passes[position] != spent:
            spent = 0
        endings = [] if spent else _endings(bars, position)
        if len(endings) > 1 or (endings and endings[0].plays):
            order += _passes(range(start, position), endings)
            start = position = endings[-1].bars.stop
            spent = 0 if endings[-1].plays else endings[-1].passes
        elif endings:
            position = endings[0].bars.stop  # a lone bracket, such as "last time only"
        else:
            position += 1
            if plays := int(bars.repeat_plays[position - 1]):
                order += [*range(start, position)] * min(max(plays, 1), MOST_PLAYS)
                start = position
    order += range(start, len(bars))
    return np.array(order, dtype=np.int64)


def _endings(bars: Bars, position: int) -> list[_Ending]:
    """The alternative endings that follow one another from `position`."""
    endings: list[_Ending] = []
    taken = 0
    while position < len(bars) and (passes := int(bars.ending_passes[position])):
        if passes & taken:
            break
        if endings and bars.repeat_start[position]:
            return [*endings, _Ending(passes, range(position, position), 0)]
        stop = _ending_stop(bars, position)
        endings.append(_Ending(passes, range(position, stop), int(bars.repeat_plays[stop - 1])))
        taken |= passes
        position = stop
    return endings


def _ending_stop(bars: Bars, first: int) -> int:
    def run(stop: int, passes: int) -> int:
        while (
            stop < len(bars)
            and bars.ending_passes[stop] == passes
            and not (bars.repeat_plays[stop - 1] or bars.repeat_start[stop])
        ):
            stop += 1
        return stop

    passes = int(bars.ending_passes[first])
    bracket = run(first + 1, passes)
    # Engravers often draw the bracket of a long first ending over its first bar alone.
    sign = run(bracket, 0)
    leads_on = sign < len(bars) and bars.repeat_plays[sign - 1] and bars.ending_passes[sign]
    return sign if leads_on and passes & 1 else bracket


def _passes(body: range, endings: list[_Ending]) -> list[int]:
    count = max(max(ending.passes.bit_length(), ending.plays) for ending in endings)
    if len(endings) == 1:
        count = max(count, endings[0].passes.bit_length() + 1)  # the last pass has no bracket
    order: list[int] = []
    for turn in range(min(count, MOST_PLAYS)):
        order += body
        order += next((ending.bars for ending in endings if ending.passes >> turn & 1), ())
    for ending in endings:
        if not ending.passes % (1 << MOST_PLAYS):
            order += ending.bars
    return order


def unfolded(score: Score) -> Score:
    """The score as it is played. Bars keep their printed numbers and lose their repeat signs."""
    order = performance_order(score)
    return score if np.array_equal(order, np.arange(len(score.bars))) else spliced(score, order)


def spliced(score: Score, order: Ints) -> Score:
    """A score made of the bars at these positions. A note is cut short at a jump."""
    bars, notes, tempo = score.bars, score.notes, score.tempo
    runs = np.split(order, np.flatnonzero(np.diff(order) != 1) + 1)
    firsts, lasts = np.array([(run[0], run[-1]) for run in runs]).T
    starts, ends = bars.start_quarter[firsts], bars.end_quarter[lasts]
    shifts = np.cumsum(ends - starts) - ends
    spans = list(zip(starts, ends, shifts, strict=True))
    run_bars = lasts - firsts + 1
    bar_shifts = np.cumsum(run_bars) - lasts - 1

    by_bar = np.argsort(notes.bar, kind="stable")
    bounds = np.searchsorted(notes.bar[by_bar], [firsts, lasts + 1]).T
    picked = notes.take(np.concatenate([by_bar[low:high] for low, high in bounds]))
    run = np.repeat(np.arange(len(runs)), bounds[:, 1] - bounds[:, 0])
    room = np.maximum(ends[run] - picked.onset_quarter, 0)
    overhangs = picked.duration_quarter > room + _SLACK_QUARTER
    picked = replace(
        picked,
        onset_quarter=picked.onset_quarter + shifts[run],
        duration_quarter=np.where(overhangs, room, picked.duration_quarter),
        bar=picked.bar + bar_shifts[run],
    )

    changes = tempo.onset_quarter
    steps = [
        np.append(start, changes[(changes > start) & (changes < end)])
        for start, end in zip(starts, ends, strict=True)
    ]
    step_onsets = np.concatenate([step + shift for step, shift in zip(steps, shifts, strict=True)])

    def moved(markings: tuple[Marking, ...]) -> tuple[Marking, ...]:
        at = np.array([marking.onset_quarter for marking in markings]) + _SLACK_QUARTER
        return tuple(
            replace(markings[row], onset_quarter=float(markings[row].onset_quarter + shift))
            for start, end, shift in spans
            for row in np.flatnonzero((at >= start) & (at < end))
        )

    down, up = (
        np.concatenate([np.clip(edge, start, end) + shift for start, end, shift in spans])
        for edge in (score.pedal.down_quarter, score.pedal.up_quarter)
    )
    no_signs = np.zeros(len(order), dtype=np.int64)
    return replace(
        score,
        bars=replace(
            bars.take(order),
            start_quarter=bars.start_quarter[order] + np.repeat(shifts, run_bars),
            repeat_start=no_signs.astype(bool),
            repeat_plays=no_signs,
            ending_passes=no_signs,
        ),
        notes=picked.take(np.lexsort((picked.pitch_midi, picked.onset_quarter))),
        tempo=replace(
            tempo, onset_quarter=step_onsets, qpm=tempo.qpm_at(np.concatenate(steps)), changes=()
        ),
        pedal=Pedal(down, up).take(up > down + _SLACK_QUARTER),
        route=(),
        bends=(),
        dynamics=moved(score.dynamics),
        lyrics=moved(score.lyrics),
        harmonies=moved(score.harmonies),
    )
