"""The moves from note to note along each line."""

from math import nan

import numpy as np

from core.features.context import statistics as stats
from core.features.context.intervals import QUALITIES, interval_name
from core.features.context.view import View
from core.features.families.declaration import TEXT, WHOLE_AND_PLAYERS, Family, Feature, Scope
from core.model.score import Floats, Ints

_WAYS = ("up", "down", "all")
_NAMED = (
    "augmented_1", "minor_2", "major_2", "augmented_2", "diminished_3", "minor_3", "major_3",
    "diminished_4", "perfect_4", "augmented_4", "diminished_5", "perfect_5", "augmented_5",
    "minor_6", "major_6", "augmented_6", "diminished_7", "minor_7", "major_7", "perfect_8",
    "minor_9", "major_9", "minor_10", "major_10", "perfect_11", "perfect_12", "perfect_15",
)  # fmt: skip
_NAMED_INDEX = np.full((16, len(QUALITIES)), len(_NAMED))
for _index, (_quality, _, _number) in enumerate(name.rpartition("_") for name in _NAMED):
    _NAMED_INDEX[int(_number) - 1, QUALITIES.index(_quality)] = _index

_SIZES = {
    "tone_or_semitone": (1, 2),
    "third": (3, 4),
    "sixth": (8, 9),
    "seventh": (10, 11),
    "arpeggiation": (0, 3, 4, 7, 10, 11, 12, 15, 16),
}
_WIDEST = 25
_SHAPES = ("leap_down", "third_down", "step_down", "repeat", "step_up", "third_up", "leap_up")
_EXTREMES = ("largest", "largest_up", "largest_down", "smallest_up", "smallest_down")
_PATTERN_LENGTHS = (2, 4, 8)
_NEAR_NOTES = 16
_PLAIN_NAMES = ("P1", "m2", "M2", "m3", "M3", "P4", "A4", "P5", "m6", "M6", "m7", "M7")


def _sizes(view: View) -> Ints:
    return np.abs(view.moves.semitones)


def _towards(view: View, direction: int) -> Ints:
    return view.moves.semitones[view.moves.semitones * direction > 0]


def _trimmed(values: Ints) -> tuple[float, ...]:
    whole, (centre, sd) = stats.mean(values), stats.spread(stats.trimmed(values))
    return centre, sd, whole - centre, stats.ratio(whole - centre, whole)


def _by_way(view: View, kind: Ints, count: int) -> Floats:
    """Kinds x _WAYS, as shares of all moves."""
    shares = stats.shares((view.moves.direction + 1) * count + kind, 3 * count)
    down, level, up = shares.reshape(3, count)
    return np.column_stack([up, down, up + down + level])


def _named(view: View) -> Floats:
    kind = _NAMED_INDEX[np.minimum(np.abs(view.moves.steps), 15), view.moves.quality]
    return _by_way(view, kind, len(_NAMED) + 1)[:, :2].ravel()


def _extreme_rows(view: View) -> list[int | None]:
    semitones = view.moves.semitones
    up, down = semitones, -semitones
    rows: list[int | None] = []
    for candidates, sign in ((np.abs(semitones), 1), (up, 1), (down, 1), (up, -1), (down, -1)):
        moving = np.flatnonzero(candidates > 0)
        rows.append(int(moving[(sign * candidates[moving]).argmax()]) if len(moving) else None)
    return rows


def _extreme_names(view: View) -> list[str | None]:
    moves = view.moves
    return [
        None if row is None else interval_name(int(moves.steps[row]), int(moves.quality[row]))
        for row in _extreme_rows(view)
    ]


def _mean_name(view: View) -> str:
    octaves, rest = divmod(round(stats.mean(_sizes(view))), 12)
    name = _PLAIN_NAMES[rest]
    return f"{name[0]}{int(name[1]) + 7 * octaves}"


def _size_shares(view: View) -> Floats:
    return stats.shares(_sizes(view), _WIDEST + 1)


def _size_groups(view: View) -> list[float]:
    shares = _size_shares(view)
    groups = [shares[list(sizes)].sum() for sizes in _SIZES.values()]
    return [*groups, shares[13:].sum(), stats.ratio(shares[3], shares[4])]


def _arcs(view: View) -> tuple[float, float]:
    moves = view.moves.take(view.moves.semitones != 0)
    count = np.count_nonzero(stats.changes(moves.line, moves.semitones > 0))
    return stats.ratio(len(moves), count), stats.ratio(np.abs(moves.semitones).sum(), count)


def _embellishments(view: View) -> float:
    line, length = view.lines.line, view.lines.duration_quarter
    brief = 3 * length[1:-1] <= np.minimum(length[:-2], length[2:]) + 1e-9
    return np.count_nonzero(brief & (line[:-2] == line[2:])) / len(line)


def _returns(view: View) -> float:
    key = view.lines.line * 1024 + view.lines.pitch_midi
    order = np.argsort(key, kind="stable")
    waits = np.diff(order)[np.diff(key[order]) == 0]
    return stats.mean(waits[waits <= _NEAR_NOTES])


def _successions(view: View) -> Floats:
    shape, line = np.clip(view.moves.steps, -3, 3) + 3, view.moves.line
    return stats.shares((shape[:-1] * 7 + shape[1:])[line[:-1] == line[1:]], 49)


def _after_leaps(view: View) -> list[float]:
    steps, line = view.moves.steps, view.moves.line
    leaps = (np.abs(steps[:-1]) > 2) & (line[:-1] == line[1:])
    onward = (steps[1:] * np.sign(steps[:-1]))[leaps]
    return [stats.mean(onward == -1), stats.mean(onward < -1), stats.mean(onward > 0)]


# fmt: off
MELODY = Family(
    "melody", "The intervals between successive notes of a line.",
    (*WHOLE_AND_PLAYERS, Scope.INSTRUMENT),
    (
        Feature("intervals", "intervals", "How many there are. Times a share, this gives a count.",
                lambda v: len(v.moves)),
        Feature("signed", "semitones", "Their size, negative when falling.",
                lambda v: stats.moments(v.moves.semitones), stats.MOMENTS),
        Feature("size", "semitones", "Their size, up or down.",
                lambda v: stats.moments(_sizes(v)), stats.MOMENTS),
        Feature("rising", "semitones", "The size of the rising ones.",
                lambda v: (*stats.spread(_towards(v, 1)), _towards(v, 1).sum()),
                (*stats.SPREAD, "sum")),
        Feature("falling", "semitones", "The size of the falling ones, which is negative.",
                lambda v: (*stats.spread(_towards(v, -1)), _towards(v, -1).sum()),
                (*stats.SPREAD, "sum")),
        Feature("trimmed_signed", "semitones",
                "Without the lowest and highest tenth; then the whole mean minus this mean, and "
                "that over the whole mean.",
                lambda v: _trimmed(v.moves.semitones), (*stats.SPREAD, "shift", "shift_ratio")),
        Feature("trimmed_size", "semitones", "The same, up or down.",
                lambda v: _trimmed(_sizes(v)), (*stats.SPREAD, "shift", "shift_ratio")),
        Feature("extreme", "semitones", "The size of the largest and smallest moves.",
                lambda v: [nan if row is None else abs(v.moves.semitones[row])
                           for row in _extreme_rows(v)], _EXTREMES),
        Feature("extreme_name", TEXT, "Their names, such as M6 or m-3.", _extreme_names, _EXTREMES),
        Feature("mean_name", TEXT, "The mean size, as a name.", _mean_name),
        Feature("direction", "share", "The intervals that fall, repeat a pitch or rise.",
                lambda v: stats.shares(np.sign(v.moves.semitones) + 1, 3),
                ("down", "repeat", "up")),
        Feature("rising_share", "share", "The rising ones among those that move.",
                lambda v: stats.mean(v.moves.semitones[v.moves.semitones != 0] > 0)),
        Feature("kind", "share", "Steps are seconds, and leaps are thirds or more, as spelled.",
                lambda v: _by_way(v, np.minimum(np.abs(v.moves.steps), 2), 3)[1:].ravel(),
                stats.crossed(("step", "leap"), _WAYS)),
        Feature("reach", "share", "The intervals within and beyond an octave.",
                lambda v: _by_way(v, (_sizes(v) > 12).astype(np.int64), 2).ravel(),
                stats.crossed(("within_octave", "beyond_octave"), _WAYS)),
        Feature("quality", "share", "The intervals of each quality.",
                lambda v: _by_way(v, v.moves.quality, len(QUALITIES)).ravel(),
                stats.crossed(QUALITIES, _WAYS)),
        Feature("interval", "share", "Each spelled interval, in each direction.",
                _named, stats.crossed((*_NAMED, "other"), _WAYS[:2])),
        Feature("semitones", "share", "The intervals of each size.",
                _size_shares, stats.numbered(_WIDEST + 1, open_end=True)),
        Feature("peaks", "peaks", "Of the sizes in semitones.",
                lambda v: stats.peaks(stats.shares(_sizes(v), 128)), stats.PEAKS),
        Feature("sized", "share", "Groups of sizes in semitones; and minor over major thirds.",
                _size_groups, (*_SIZES, "over_octave", "minor_to_major_third")),
        Feature("arc", "mean", "The intervals and semitones between changes of direction.",
                _arcs, ("intervals", "semitones")),
        Feature("embellishments", "share", "Notes between two at least three times as long.",
                _embellishments),
        Feature("return", "notes", "How soon a pitch comes back, if it does within 16 notes.",
                _returns),
        Feature("succession", "share", "Each pair of moves. Here a leap is over a third.",
                _successions, stats.crossed(_SHAPES, _SHAPES, "_then_")),
        Feature("after_leap", "share", "What follows a leap of a fourth or more.",
                _after_leaps, ("step_back", "leap_back", "onward")),
        Feature("recurrence", "share", "Runs of so many moves whose shape repeats another run's.",
                lambda v: stats.recurring(v.moves.steps, v.moves.line, _PATTERN_LENGTHS),
                tuple(map(str, _PATTERN_LENGTHS))),
    ),
    lambda v: len(v.moves) > 0,
)
# fmt: on
