"""Which pitches are used: as they sound, and as degrees of a key."""

from collections.abc import Callable

import numpy as np

from core.features.context import statistics as stats
from core.features.context.view import View
from core.features.families.declaration import WHOLE, WHOLE_AND_PLAYERS, Family, Feature
from core.model.score import Bools, Floats, Ints
from core.model.tonality import Mode

_CLASSES = stats.numbered(12)
_ALTERATIONS = ("double_flat", "flat", "natural", "sharp", "double_sharp")
_DEGREES = (*stats.crossed(stats.numbered(7, first=1), _ALTERATIONS), "other")
_ALTERED = ("natural", "raised", "lowered", "doubly_altered")
_COMMON = 0.09


def _pitches(view: View) -> Floats:
    return stats.shares(view.notes.pitch_midi, 128)


def _classes(view: View) -> Floats:
    return stats.shares(view.notes.pitch_midi % 12, 12)


def _fifths(view: View) -> Floats:
    return _classes(view)[np.arange(12) * 7 % 12]


def _strong_fifths(view: View) -> tuple[int, int]:
    strong = "".join(".x"[int(share >= _COMMON)] for share in _fifths(view))
    gap = strong.index(".")  # twelve shares cannot all be that large
    runs = [len(run) for run in (strong[gap:] + strong[:gap]).split(".") if run]
    return max(runs, default=0), len(runs)


def _ends(view: View) -> tuple[int, ...]:
    pitches = view.notes.pitch_midi[view.is_attack]
    return pitches[0], pitches[-1], pitches[0] % 12, pitches[-1] % 12


def _classes_in_a_bar(view: View) -> tuple[float, float]:
    used = np.zeros((len(view.score.bars), 12), dtype=bool)
    used[view.notes.bar, view.notes.pitch_midi % 12] = True
    counts = used.sum(axis=1)
    return stats.spread(counts[counts > 0])


def _degrees(above_tonic: Ints, is_minor: Bools | bool) -> tuple[Ints, Ints]:
    """Each note's degree from 0, and its sharps against the major or natural minor scale."""
    return above_tonic * 4 % 7, (above_tonic + 1 + 3 * is_minor) // 7


def _home_degrees(view: View) -> tuple[Ints, Ints]:
    key = view.excerpt.key
    return _degrees(view.notes.spelling_fifths - key.tonic_fifths, key.mode is Mode.MINOR)


def _local_degrees(view: View) -> tuple[Ints, Ints]:
    onsets, labels = view.excerpt.labels
    tonics = [view.excerpt.home(label).modulated(label.local) for label in labels]
    label = np.maximum(np.searchsorted(onsets, view.notes.onset_quarter + 1e-6) - 1, 0)
    fifths = np.array([tonic.fifths for tonic in tonics])[label]
    is_minor = np.array([tonic.is_minor for tonic in tonics])[label]
    return _degrees(view.notes.spelling_fifths - fifths, is_minor)


def _degree_features(degrees: Callable[[View], tuple[Ints, Ints]]) -> tuple[Feature, ...]:
    def by_degree(view: View) -> Floats:
        degree, sharps = degrees(view)
        return stats.shares(np.where(np.abs(sharps) > 2, 35, degree * 5 + sharps + 2), 36)

    def by_alteration(view: View) -> Floats:
        sharps = degrees(view)[1]
        return stats.shares(np.where(np.abs(sharps) > 1, 3, sharps % 3), 4)

    return (
        Feature("degree", "share", "The notes on each degree, by alteration.", by_degree, _DEGREES),
        Feature("altered", "share", "The same, over all degrees.", by_alteration, _ALTERED),
    )


# fmt: off
PITCH = Family(
    "pitch", "The pitches struck, counted by note.", WHOLE_AND_PLAYERS,
    (
        Feature("height", "MIDI pitch", "Their distribution.",
                lambda v: stats.moments(v.notes.pitch_midi), stats.MOMENTS),
        Feature("register", "share", "The notes below G3, from there to C5, and above.",
                lambda v: stats.shares(np.digitize(v.notes.pitch_midi, [55, 73]), 3),
                ("bass", "middle", "high")),
        Feature("midi", "share", "The notes of each pitch.", _pitches, stats.numbered(128), WHOLE),
        Feature("peaks", "peaks", "Of the pitches.",
                lambda v: stats.peaks(_pitches(v)), stats.PEAKS),
        Feature("class", "share", "The notes of each pitch class, from C.", _classes, _CLASSES),
        Feature("class_peaks", "peaks", "Of the pitch classes, where common means 20%.",
                lambda v: stats.peaks(_classes(v), common=0.2), stats.PEAKS),
        Feature("class_from_top", "share", "The pitch classes, upward from the commonest.",
                lambda v: np.roll(_classes(v), -_classes(v).argmax()), _CLASSES, WHOLE),
        Feature("class_by_fifths", "share", "The pitch classes, by fifths from C.",
                _fifths, _CLASSES, WHOLE),
        Feature("strong_fifths", "count",
                "Runs by fifths of classes with 9% of the notes each: the longest, and how many.",
                _strong_fifths, ("longest", "runs")),
        Feature("spelling", "fifths", "The notes' places on the line of fifths, where C is 0.",
                lambda v: stats.spread(v.notes.spelling_fifths), stats.SPREAD),
        Feature("classes_in_a_bar", "pitch classes", "How many are struck in a bar with notes.",
                _classes_in_a_bar, stats.SPREAD),
        Feature("end", "pitch", "The lowest note of the first and of the last attack.",
                _ends, ("first", "last", "first_class", "last_class")),
    ),
)

SCALE = Family(
    "scale", "The notes as degrees of the key. Minor means the natural minor.", WHOLE_AND_PLAYERS,
    _degree_features(_home_degrees),
)

LOCAL_SCALE = Family(
    "local_scale", "As `scale`, in the local key of the score's Roman numerals.", WHOLE_AND_PLAYERS,
    _degree_features(_local_degrees),
    lambda v: len(v.notes) > 0 and len(v.excerpt.labels[1]) > 0,
)
# fmt: on
