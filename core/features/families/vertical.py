"""What sounds together, weighted by how long it does."""

import numpy as np

from core.features.context import statistics as stats
from core.features.context.slices import CHORD_TYPES, chord_tables, held_quarters
from core.features.context.view import View
from core.features.families.declaration import WHOLE, Family, Feature, Scope
from core.model.score import Floats

_WIDEST = 48
_DISSONANT = [1, 2, 6, 10, 11]
_INTERVAL_GROUPS = {
    "perfect": [0, 5, 7],
    "thirds": [3, 4],
    "sixths": [8, 9],
    "sevenths": [10, 11],
    "dissonant": _DISSONANT,
}
_CHORD_GROUPS = {
    "standard_triads": ("minor_triad", "major_triad"),
    "diminished_or_augmented": ("diminished_triad", "augmented_triad"),
    "sevenths": tuple(name for name in CHORD_TYPES if name.endswith("seventh")),
    "non_standard": ("other_three", "other_four", "five_or_more"),
}


def _intervals(view: View, count: int, octave: int = 1 << 20) -> Floats:
    quarters = view.slices.interval_quarters
    return stats.shares(np.arange(len(quarters)) % octave, count, quarters)


def _interval_groups(view: View) -> list[float]:
    shares = _intervals(view, 12, octave=12)
    groups = [shares[group].sum() for group in _INTERVAL_GROUPS.values()]
    return [*groups, stats.ratio(groups[-1], np.delete(shares, _DISSONANT).sum())]


def _chords(view: View) -> Floats:
    kinds = chord_tables()[0][view.slices.class_set]
    return stats.shares(kinds, len(CHORD_TYPES), view.slices.heard_quarters)


def _chord_groups(view: View) -> list[float]:
    share = dict(zip(CHORD_TYPES, _chords(view), strict=True))
    groups = [sum(share[name] for name in group) for group in _CHORD_GROUPS.values()]
    return [*groups, stats.ratio(share["minor_triad"], share["major_triad"])]


def _inversions(view: View) -> Floats:
    slices = view.slices
    root = chord_tables()[1][slices.class_set]
    position = np.digitize((slices.bass - root) % 12, [1, 5, 9])
    return stats.shares(position, 4, slices.quarters * (root >= 0))


def _root_moves(view: View) -> Floats:
    root = chord_tables()[1][view.slices.class_set]
    moves = np.diff(root[root >= 0]) % 12
    return stats.shares(moves[moves > 0] - 1, 11)


def _harmonic_rhythm(view: View) -> tuple[float, float]:
    sets, quarters = held_quarters(view.slices.class_set, view.slices.quarters)
    return stats.spread(quarters[(sets > 0) & (not view.score.is_live)])


def _over_time(view: View, values: stats.Column) -> tuple[float, float]:
    return stats.weighted_spread(values, view.slices.heard_quarters)


def _strokes(view: View) -> Floats:
    return stats.shares(stats.run_lengths(view.is_attack) - 1, 6)


def _spans(view: View) -> tuple[float, ...]:
    first, size = np.flatnonzero(view.is_attack), stats.run_lengths(view.is_attack)
    spans = (view.notes.pitch_midi[first + size - 1] - view.notes.pitch_midi[first])[size > 1]
    return *stats.spread(spans), stats.most(spans), stats.mean(spans == 12)


# fmt: off
VERTICAL = Family(
    "vertical", "Intervals and chords, weighted by the time for which they sound.",
    (Scope.SCORE, Scope.HAND),
    (
        Feature("semitones", "share", "The distances between all pairs of sounding notes.",
                lambda v: _intervals(v, _WIDEST + 1), stats.numbered(_WIDEST + 1, open_end=True),
                WHOLE),
        Feature("class", "share", "The same, within an octave.",
                lambda v: _intervals(v, 12, octave=12), stats.numbered(12)),
        Feature("class_peaks", "peaks", "Of those classes.",
                lambda v: stats.peaks(_intervals(v, 12, octave=12)), stats.PEAKS),
        Feature("group", "share",
                "Groups of classes. Seconds, sevenths and the tritone are dissonant; the last "
                "value is those over the rest.",
                _interval_groups, (*_INTERVAL_GROUPS, "dissonance_ratio")),
        Feature("pitches", "pitches", "How many sound at once, silence aside.",
                lambda v: _over_time(v, v.slices.pitch_count), stats.SPREAD),
        Feature("classes", "pitch classes", "How many sound at once, silence aside.",
                lambda v: _over_time(v, np.bitwise_count(v.slices.class_set)), stats.SPREAD),
        Feature("width", "semitones", "From the lowest to the highest sounding note.",
                lambda v: _over_time(v, v.slices.top - v.slices.bass), stats.SPREAD),
        Feature("chord", "share", "The sonorities of each type.", _chords, CHORD_TYPES),
        Feature("chord_peaks", "peaks", "Of those types.",
                lambda v: stats.peaks(_chords(v)), stats.PEAKS),
        Feature("chord_group", "share", "Groups of types; and minor over major triads.",
                _chord_groups, (*_CHORD_GROUPS, "minor_to_major")),
        Feature("bass", "share", "The lowest note of the triads and sevenths that have a root.",
                _inversions, ("root", "third", "fifth", "seventh")),
        Feature("root_move", "share", "The semitones up from one such root to the next.",
                _root_moves, stats.numbered(11, first=1), WHOLE),
        Feature("held", "quarters", "How long a set of pitch classes lasts.",
                _harmonic_rhythm, stats.SPREAD),
        Feature("struck", "share", "The attacks of so many notes.",
                _strokes, stats.numbered(6, first=1, open_end=True)),
        Feature("span", "semitones", "The width of the chords struck, and the share of octaves.",
                _spans, (*stats.SPREAD, "max", "octaves")),
    ),
)
# fmt: on
