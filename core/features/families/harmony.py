"""Harmony, from the Roman numerals that an analyst has written into the score."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from core.features.context import statistics as stats
from core.features.context.numerals import AUGMENTED_SIXTHS, DEGREES, Label, read_label
from core.features.context.view import View
from core.features.families.declaration import WHOLE, Family, Feature
from core.model.score import Floats

_ALTERED = ("flat_2", "flat_3", "flat_6", "flat_7", "sharp_4", "sharp_6", "sharp_7")
_ROOTS = (*stats.numbered(7, first=1), *_ALTERED)
_SIXTHS = ("italian", "german", "french")
_TRIADS = ("major", "minor", "diminished", "augmented")
_TYPES = (
    *_TRIADS, "dominant_seventh", "minor_seventh", "major_seventh", "minor_major_seventh",
    "half_diminished_seventh", "diminished_seventh", "augmented_seventh", *_SIXTHS,
)  # fmt: skip
_FUNCTIONS = ("tonic", "dominant", "subdominant", "mediant", "neapolitan", "subtonic", "other")
_FUNCTION_OF = {
    "1": "tonic", "2": "subdominant", "3": "mediant", "4": "subdominant", "5": "dominant",
    "6": "subdominant", "7": "dominant", "flat_2": "neapolitan", "flat_3": "mediant",
    "flat_6": "subdominant", "flat_7": "subtonic", "sharp_6": "subdominant", "sharp_7": "dominant",
} | dict.fromkeys(_SIXTHS, "dominant")  # fmt: skip
_INVERSIONS = {"": "root", "7": "root", "6": "first", "65": "first", "64": "second", "43": "second"}
_POSITIONS = ("root", "first", "second", "third")
_CHANGES = ("none", "suspension", "added_ninth", "other_addition", "other_change")
_CADENCES = ("PAC", "IAC", "HC", "DC", "EC", "PC")
_MODES = ("major", "minor")
_KEYS = (*stats.crossed(_ROOTS, _MODES), "other")
_KEY_GROUPS = ("tonic", "dominant", "subdominant", "relative", "other")


def _root(numeral: str) -> str:
    if numeral in AUGMENTED_SIXTHS:
        return _SIXTHS[AUGMENTED_SIXTHS.index(numeral)]
    degree = numeral.lstrip("b#")
    signs = numeral.removesuffix(degree).replace("b", "flat_").replace("#", "sharp_")
    return f"{signs}{DEGREES.index(degree.upper()) + 1}"


def _mode(numeral: str) -> str:
    return _MODES[numeral.islower()]


def _triad(label: Label) -> str:
    forms = {"o": "diminished", "%": "diminished", "+": "augmented", "+M": "augmented"}
    return forms.get(label.form, _mode(label.numeral))


def _type(label: Label) -> str:
    if label.numeral in AUGMENTED_SIXTHS:
        return _root(label.numeral)
    triad = _triad(label)
    if label.figure in ("", "6", "64") and label.form != "%":
        return triad
    if label.form == "M":
        return "major_seventh" if triad == "major" else "minor_major_seventh"
    if label.form == "%":
        return "half_diminished_seventh"
    return "dominant_seventh" if triad == "major" else f"{triad}_seventh"


def _function(label: Label) -> str:
    if label.numeral == "VII":  # a major chord there stands a tone below a minor tonic
        return "subtonic"
    return _FUNCTION_OF.get(_root(label.numeral), "other")


def _change(label: Label) -> str:
    if label.changes in ("", "4", "6", "64"):
        return "suspension" if label.changes else "none"
    if re.search(r"\+[b#]*9", label.changes):
        return "added_ninth"
    return "other_addition" if "+" in label.changes else "other_change"


def _chords(view: View) -> list[Label]:
    return [label for label in view.excerpt.labels[1] if label.numeral]


def _tally(names: list[str], bins: Sequence[str], weights: Floats | None = None) -> Floats:
    """A name that is not among the bins counts as the last of them."""
    index = {name: position for position, name in enumerate(bins)}
    found = np.array([index.get(name, len(bins)) for name in names], dtype=np.int64)
    return stats.shares(found, len(bins), weights)


def _by_chord(
    name: str, meaning: str, kind: Callable[[Label], str], bins: tuple[str, ...]
) -> Feature:
    def shares(view: View) -> Floats:
        return _tally([kind(chord) for chord in _chords(view)], bins)

    return Feature(name, "share", meaning, shares, bins)


def _key_name(view: View, label: Label) -> str:
    """The local key's degree of the global key, so that "V/V" is the second degree."""
    home = view.excerpt.home(label)
    local = home.modulated(label.local)
    above = local.fifths - home.fifths
    sharps = (above + 1 + 3 * home.is_minor) // 7
    return f"{'sharp_' * sharps}{'flat_' * -sharps}{above * 4 % 7 + 1}_{_MODES[local.is_minor]}"


def _key_group(view: View, label: Label) -> str:
    name = _key_name(view, label)
    if name == ("3_major" if view.excerpt.home(label).is_minor else "6_minor"):
        return "relative"
    return {"1": "tonic", "5": "dominant", "4": "subdominant"}.get(name.partition("_")[0], "other")


def _by_key(view: View, kind: Callable[[View, Label], str], bins: tuple[str, ...]) -> Floats:
    """Each bin's share of the time, then of the sections."""
    onsets, labels = view.excerpt.labels
    first = np.flatnonzero(stats.changes(np.array([label.local for label in labels])))
    names = [kind(view, labels[row]) for row in first]
    lengths = np.diff(onsets[first], append=view.excerpt.end_quarter)
    return np.concatenate([_tally(names, bins, lengths), _tally(names, bins)])


def _cadences(view: View) -> list[int]:
    marked = [read_label(marking.text).cadence for marking in view.score.harmonies]
    return [marked.count(cadence) for cadence in _CADENCES]


# fmt: off
HARMONY = Family(
    "harmony", "Roman numerals in the DCML standard, where the score has them. None is inferred.",
    WHOLE,
    (
        Feature("chords", "labels", "The labels that name a chord. Times a share, this is a count.",
                lambda v: len(_chords(v))),
        Feature("per_bar", "labels", "Those labels in a bar.",
                lambda v: len(_chords(v)) / len(v.score.bars)),
        Feature("per_beat", "labels", "Those labels in a beat.",
                lambda v: stats.ratio(len(_chords(v)), v.excerpt.bar_beats.sum())),
        _by_chord("numeral", "The chords on each degree, as written: V/V is on the fifth.",
                  lambda c: _root(c.numeral), (*_ROOTS, *_SIXTHS, "other")),
        _by_chord("triad", "The same, by the quality of the triad; sevenths are merged with it.",
                  lambda c: f"{_root(c.numeral)}_{_triad(c)}",
                  (*stats.crossed(_ROOTS, _TRIADS), "other")),
        _by_chord("type", "The chords of each type.", _type, _TYPES),
        _by_chord("function", "The chords of each function.", _function, _FUNCTIONS),
        _by_chord("function_mode", "The same, by the case of the numeral.",
                  lambda c: f"{_function(c)}_{_mode(c.numeral)}",
                  stats.crossed(_FUNCTIONS, _MODES)),
        _by_chord("inversion", "The chords in each position.",
                  lambda c: _INVERSIONS.get(c.figure, "third"), _POSITIONS),
        _by_chord("change", "Suspensions (4, 6 or 64), added notes and other changes.",
                  _change, _CHANGES),
        Feature("applied", "share", "The chords that are borrowed from another key, as V/V is.",
                lambda v: stats.mean(np.array([chord.is_applied for chord in _chords(v)]))),
        Feature("key", "share", "The time and the sections in each local key.",
                lambda v: _by_key(v, _key_name, _KEYS), stats.crossed(("time", "sections"), _KEYS)),
        Feature("key_group", "share", "The same, in groups.",
                lambda v: _by_key(v, _key_group, _KEY_GROUPS),
                stats.crossed(("time", "sections"), _KEY_GROUPS)),
        Feature("cadences", "cadences", "The cadences marked, by type.",
                _cadences, tuple(cadence.lower() for cadence in _CADENCES)),
    ),
    lambda v: len(v.excerpt.labels[1]) > 0,
)
# fmt: on
