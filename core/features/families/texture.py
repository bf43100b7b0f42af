"""How the lines share the music, and how they move against each other."""

from math import nan

import numpy as np

from core.features.context import statistics as stats
from core.features.context.lines import Lines, find_moves
from core.features.context.view import View
from core.features.families.declaration import WHOLE, Family, Feature
from core.model.score import Bools, Floats, Ints

_MOTIONS = ("parallel", "similar", "contrary", "oblique")
_SIZES = ("octave", "second", "third", "fourth", "fifth", "sixth", "seventh")
_TREATMENTS = ("suspension", "passing", "neighbour", "struck_together", "other")
_STRAND = ("notes", "duration", "leap", "range", "height", "velocity")
_IMITATION_LENGTHS = (4, 8)
_IS_DISSONANT = np.isin(np.arange(12), [1, 2, 5, 6, 10, 11])  # between two lines, a fourth is


def _sounding_lines(view: View) -> tuple[float, ...]:
    lines, slices = view.lines, view.slices
    first, stop = slices.first[lines.row], slices.stop[lines.row]
    origin = view.moves.origin
    stop[origin] = np.minimum(stop[origin], first[origin + 1])  # a line counts once
    edges = len(slices.edges_quarter)
    count = np.cumsum(np.bincount(first, None, edges) - np.bincount(stop, None, edges))[:-1]
    return *stats.weighted_spread(count, slices.quarters * (count > 0)), count.max()


def _strand_table(view: View) -> Floats:
    """Strands x _STRAND, from the highest strand down."""
    strands: Lines = view.strands
    first = np.flatnonzero(stats.changes(strands.line))
    attacks = np.bincount(strands.line)
    moves = find_moves(strands)
    velocity = view.notes.velocity_midi[strands.row]

    def mean(values: stats.Column) -> Floats:
        return np.asarray(np.add.reduceat(values, first) / attacks)

    travel = np.bincount(moves.line, np.abs(moves.semitones), len(first))
    pitch = strands.pitch_midi
    table = np.column_stack(
        [
            np.add.reduceat(strands.chord_size, first),
            mean(view.duration_seconds[strands.row]),
            travel / np.where(attacks > 1, attacks - 1, nan),
            np.maximum.reduceat(pitch, first) - np.minimum.reduceat(pitch, first),
            mean(pitch),
            mean(np.where(velocity > 0, velocity, nan)),
        ]
    )
    return table[np.argsort(-table[:, _STRAND.index("height")], kind="stable")]


def _strands(view: View) -> list[float]:
    table = _strand_table(view)
    means = [stats.mean(column) for column in table.T]
    velocity = table[:, -1]
    loudest = table[velocity.argmax()] if not np.isnan(velocity).any() else table[0] * nan
    picked = np.array([table[0], table[-1], loudest]) / np.where(means, means, nan)
    separation = -stats.mean(np.diff(table[:, _STRAND.index("height")]))
    return [*(stats.spread(column)[1] for column in table.T), *picked.ravel(), separation]


def _overlap(view: View) -> float:
    line, pitch = view.strands.line, view.strands.pitch_midi
    if not line.any():
        return nan
    first = np.flatnonzero(stats.changes(line))
    low, high = np.minimum.reduceat(pitch, first), np.maximum.reduceat(pitch, first)
    covering = np.searchsorted(np.sort(low), pitch, "right") - np.searchsorted(np.sort(high), pitch)
    return stats.mean(covering > 1)


def _motion(view: View) -> tuple[Bools, Ints]:
    """The rows at which a line moves, and for every row an index into _MOTIONS."""
    duets = view.duets
    upper, lower = duets.moved.T
    keeps_size = duets.steps == np.roll(duets.steps, 1)
    kind = np.where(upper * lower > 0, ~keeps_size, np.where(upper * lower < 0, 2, 3))
    return duets.follows & ((upper != 0) | (lower != 0)), kind


def _motions(view: View) -> Floats:
    moving, kind = _motion(view)
    return stats.shares(kind[moving], len(_MOTIONS))


def _arrivals(view: View) -> Floats:
    moving, kind = _motion(view)
    return stats.shares((kind * 7 + view.duets.steps % 7)[moving], 7 * len(_MOTIONS))


def _sizes(view: View, rows: Bools | slice = slice(None)) -> Floats:
    return stats.shares(view.duets.steps[rows] % 7, 7)


def _successions(view: View) -> Floats:
    size = view.duets.steps % 7
    return stats.shares((np.roll(size, 1) * 7 + size)[_motion(view)[0]], 49)


def _is_dissonant(view: View) -> Bools:
    return np.asarray(_IS_DISSONANT[np.abs(view.duets.semitones) % 12])


def _treatments(view: View) -> Floats:
    duets = view.duets
    into = duets.moved * duets.follows[:, None]
    out = np.roll(into, -1, axis=0)
    by_step = duets.struck & (np.abs(into) <= 2) & (np.abs(out) <= 2)
    falls_late = ~duets.struck & (out < 0) & (out >= -2)
    kinds = [
        duets.struck.all(axis=1),
        (by_step & (into * out > 0)).any(axis=1) & ~falls_late.any(axis=1),
        (by_step & (into * out < 0)).any(axis=1) & ~falls_late.any(axis=1),
        falls_late.any(axis=1),
    ]
    kind = np.select(kinds, [3, 1, 2, 0], 4)
    return stats.shares(kind[_is_dissonant(view)], len(_TREATMENTS))


def _on_beat(view: View) -> Bools:
    return np.asarray((view.beat[view.duets.row] % 1 == 0) & (not view.score.is_live))


def _dissonance(view: View) -> list[float]:
    dissonant, on_beat = _is_dissonant(view), _on_beat(view)
    off_beat = ~on_beat & (not view.score.is_live)
    return [stats.mean(each) for each in (dissonant, dissonant[on_beat], dissonant[off_beat])]


def _attacks(view: View) -> Floats:
    upper, lower = view.duets.struck.T
    return stats.shares(upper + 2 * lower - 1, 3)


def _imitation(view: View) -> list[float]:
    moves = find_moves(view.strands)
    found = []
    for length in _IMITATION_LENGTHS:
        codes, line = stats.patterns(moves.steps, moves.line, length)
        order = np.argsort(codes, kind="stable")  # so the lines of one pattern stay in order
        opens = stats.changes(codes[order])
        first, count = np.flatnonzero(opens), stats.run_lengths(opens)
        found.append(stats.mean(line[order][first] != line[order][first + count - 1], count))
    return found


# fmt: off
TEXTURE = Family(
    "texture", "How many lines sound, and how the strands differ.", WHOLE,
    (
        Feature("lines", "lines", "How many sound at once, silence aside.",
                _sounding_lines, (*stats.SPREAD, "max")),
        Feature("strands", "strands", "How many there are.", lambda v: v.strands.line[-1] + 1),
        Feature("strand", "various",
                "Each strand has its notes, mean duration in seconds, mean leap, range, mean pitch "
                "and mean velocity. These are their standard deviations across strands; the "
                "highest, lowest and loudest strand's over the mean; and the mean distance in "
                "semitones between neighbours.",
                _strands,
                (*stats.crossed(("sd", "highest", "lowest", "loudest"), _STRAND), "separation")),
        Feature("overlap", "share", "The notes of a strand that lie in another's range.", _overlap),
    ),
)

COUNTERPOINT = Family(
    "counterpoint", "Each pair of strands, whenever either strikes a note while both sound.", WHOLE,
    (
        Feature("motion", "share", "How the two move.", _motions, _MOTIONS),
        Feature("arrival", "share",
                "The same, by the interval reached. Compound intervals count as simple, and "
                "unisons as octaves.", _arrivals, stats.crossed(_MOTIONS, _SIZES)),
        Feature("interval", "share", "The intervals between them.", _sizes, _SIZES),
        Feature("on_beat", "share", "The same, on beats.",
                lambda v: _sizes(v, _on_beat(v)), _SIZES),
        Feature("succession", "share", "Each interval, followed by each.",
                _successions, stats.crossed(_SIZES, _SIZES, "_to_")),
        Feature("dissonance", "share", "Seconds, fourths, tritones and sevenths.",
                _dissonance, ("all", "on_beat", "off_beat")),
        Feature("treatment", "share", "How those dissonances are reached and left.",
                _treatments, _TREATMENTS),
        Feature("attack", "share", "Which of the two strikes.",
                _attacks, ("upper", "lower", "both")),
        Feature("crossing", "share", "The moments at which the lower lies above the upper.",
                lambda v: stats.mean(v.duets.semitones < 0)),
        Feature("imitation", "share", "Runs of so many moves whose shape another strand has too.",
                _imitation, tuple(map(str, _IMITATION_LENGTHS))),
    ),
    lambda v: bool(v.strands.line.any()),
)
# fmt: on
