"""Rhythm as it is written, in quarters and beats, whatever the tempo."""

import numpy as np

from core.features.context import statistics as stats
from core.features.context.lines import SLACK_QUARTER
from core.features.context.view import View
from core.features.families.declaration import WHOLE, WHOLE_AND_PLAYERS, Family, Feature
from core.features.families.timing import PULSE, PULSE_BINS, pulse, pulse_shares, pulse_summary
from core.model.score import Bools, Floats, Ints

_VALUES = {
    "32nd": 0.125, "16th": 0.25, "8th": 0.5, "dotted_8th": 0.75, "quarter": 1,
    "dotted_quarter": 1.5, "half": 2, "dotted_half": 3, "whole": 4, "dotted_whole": 6, "breve": 8,
    "dotted_breve": 12,
}  # fmt: skip
_LENGTHS = np.array([*_VALUES.values()])
_GROUPS = {
    "very_short": [0, 1],
    "short": [0, 1, 2],
    "medium": [2, 3, 4, 5, 6],
    "long": [6, 7, 8, 9, 10, 11],
    "very_long": [9, 10, 11],
    "dotted": [3, 5, 7, 9, 11],
}
_RATIOS = {
    "quarter": 1 / 4, "third": 1 / 3, "half": 1 / 2, "two_thirds": 2 / 3, "same": 1,
    "three_halves": 3 / 2, "double": 2, "triple": 3, "quadruple": 4,
}  # fmt: skip
_RATIO_OCTAVES = np.log2([*_RATIOS.values()])
_PLACES = ("downbeat", "beat", "half_beat", "third_of_beat", "quarter_of_beat", "other")
_PATTERN_LENGTHS = (4, 8)
_SHORTEST_REST = 0.1
_STANDARD_SECONDS = 0.5  # a quarter at 120


def _nearest(values: Floats, choices: Floats) -> Ints:
    return np.searchsorted((choices[1:] + choices[:-1]) / 2, values)


def _values(view: View) -> Ints:
    """For each note, the index of the nearest of _VALUES."""
    return _nearest(view.notes.duration_quarter, _LENGTHS)


def _value_shares(view: View) -> Floats:
    return stats.shares(_values(view), len(_VALUES))


def _value_groups(view: View) -> list[float]:
    shares = _value_shares(view)
    return [shares[group].sum() for group in _GROUPS.values()]


def _is_multiple(values: Floats, unit: float) -> Bools:
    return np.asarray(np.abs(values - np.round(values / unit) * unit) < 1e-3)


def is_tuplet(view: View) -> Bools:
    return ~_is_multiple(view.notes.duration_quarter, 1 / 32)


def _runs(view: View) -> tuple[float, ...]:
    values = _values(view)[view.lines.row]
    return stats.extent(stats.run_lengths(stats.changes(view.lines.line, values)))


def _dotted_figures(view: View) -> list[float]:
    lines, origin = view.lines, view.moves.origin[view.moves.joined]
    first, second = lines.row[origin], lines.row[origin + 1]
    length, bar = view.notes.duration_quarter, view.notes.bar
    same_beat = (bar[first] == bar[second]) & (view.beat[first] // 1 == view.beat[second] // 1)
    lengths = length[first][same_beat & (length[second] < length[first])]
    counts = [np.count_nonzero(_is_multiple(np.log2(lengths / dots), 1)) for dots in (1.5, 1.75)]
    return [stats.ratio(count, view.sounding_beats) for count in counts]


def _successions(view: View) -> Floats:
    length, origin = view.lines.duration_quarter, view.moves.origin[view.moves.joined]
    octaves = np.log2(length[origin + 1] / length[origin])
    return stats.shares(_nearest(octaves, _RATIO_OCTAVES), len(_RATIOS))


def _places(view: View) -> Floats:
    beat = view.beat[view.lines.row]
    fits = [beat == 0, *(_is_multiple(beat, unit) for unit in (1, 1 / 2, 1 / 3, 1 / 4))]
    return stats.shares(np.select(fits, range(5), 5), len(_PLACES))


def _syncopations(view: View) -> tuple[float, float]:
    lines = view.lines
    beat, bar = view.beat[lines.row], view.notes.bar[lines.row]
    ends = beat + lines.duration_quarter / view.excerpt.beat_quarter[bar]
    over_beat = (beat % 1 > 0) & (ends > np.ceil(beat) + 1e-3)
    over_barline = lines.end_quarter > view.score.bars.end_quarter[bar] + SLACK_QUARTER
    return stats.mean(over_beat), stats.mean(over_barline)


def _rests(lengths: Floats, out_of: float) -> tuple[float, ...]:
    rests = lengths[lengths >= _SHORTEST_REST]
    return stats.ratio(rests.sum(), out_of), *stats.extent(rests)


def _silences(view: View) -> tuple[float, ...]:
    slices = view.slices
    return _rests(slices.quarters[slices.pitch_count == 0], slices.quarters.sum())


def _line_rests(view: View) -> tuple[float, ...]:
    rests = view.moves.rest_quarter
    return _rests(rests, rests.sum() + view.lines.duration_quarter.sum())


def _recurrence(view: View) -> list[float]:
    lengths = np.round(view.lines.duration_quarter * 96).astype(np.int64)
    return stats.recurring(lengths, view.lines.line, _PATTERN_LENGTHS)


def _contrast(view: View) -> float:
    gaps = np.diff(view.attacks_quarter)
    return 200 * stats.mean(np.abs(np.diff(gaps)) / (gaps[1:] + gaps[:-1]))


def _pulse(view: View) -> Floats:
    histogram = pulse(view, view.attacks_quarter * _STANDARD_SECONDS)
    return np.concatenate([pulse_summary(histogram), pulse_shares(histogram)])


# fmt: off
RHYTHM = Family(
    "rhythm", "Written lengths, with ties added up. A live recording has none.", WHOLE_AND_PLAYERS,
    (
        Feature("duration", "quarters", "The lengths of the notes.",
                lambda v: stats.extent(v.notes.duration_quarter), stats.EXTENT),
        Feature("intensity", "quarters", "Their sum, over the beats of the bars that sound.",
                lambda v: stats.ratio(v.notes.duration_quarter.sum(), v.sounding_beats)),
        Feature("value", "share", "The notes nearest to each note value.",
                _value_shares, (*_VALUES,)),
        Feature("value_peaks", "peaks", "Of those values, where common means 15%.",
                lambda v: stats.peaks(_value_shares(v), common=0.15), stats.PEAKS),
        Feature("value_moments", "quarters", "Their distribution.",
                lambda v: stats.moments(_LENGTHS[_values(v)]), stats.MOMENTS),
        Feature("value_group", "share",
                "Up to a 16th, up to an 8th, an 8th to a half, from a half, from a dotted whole, "
                "and dotted.", _value_groups, (*_GROUPS,)),
        Feature("value_offset", "quarters", "How far a length is from the nearest value.",
                lambda v: stats.spread(np.abs(v.notes.duration_quarter - _LENGTHS[_values(v)])),
                stats.SPREAD),
        Feature("tuplets", "share", "The notes that are no whole number of 128ths long.",
                lambda v: stats.mean(is_tuplet(v))),
        Feature("run", "notes", "The runs of one value in a line.", _runs, stats.EXTENT),
        Feature("figures", "figures a beat",
                "A dotted or double-dotted note, then a shorter one in the same beat.",
                _dotted_figures, ("dotted", "double_dotted")),
        Feature("next_length", "share", "A note's length against that of the note just before.",
                _successions, (*_RATIOS,)),
        Feature("place", "share", "Where in the bar a line strikes.", _places, _PLACES),
        Feature("held_over", "share", "Notes held from off a beat over a beat, or over a barline.",
                _syncopations, ("beat", "barline")),
        Feature("contrast", "nPVI", "How much successive gaps between attacks differ, 0 to 200.",
                _contrast),
        Feature("recurrence", "share", "Runs of so many notes whose rhythm repeats another run's.",
                _recurrence, tuple(map(str, _PATTERN_LENGTHS))),
        Feature("silence", "quarters", "Rests of all the scope's lines at once, and their share.",
                _silences, ("share", *stats.EXTENT)),
        Feature("rest", "quarters", "Rests between the notes of a line, and their share.",
                _line_rests, ("share", *stats.EXTENT)),
        Feature("pulse", "pulse", "The beat histogram at 120 quarters a minute.",
                _pulse, (*PULSE, *PULSE_BINS), WHOLE),
    ),
    lambda v: len(v.notes) > 0 and not v.score.is_live,
)
# fmt: on
