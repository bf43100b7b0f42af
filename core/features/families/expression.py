"""Loudness, written and played, and the setting of words."""

import re
from functools import lru_cache
from math import nan

import numpy as np

from core.features.context import statistics as stats
from core.features.context.view import View
from core.features.families.declaration import WHOLE_AND_PLAYERS, Family, Feature, Scope
from core.model.score import Floats, Marking

_LEVELS = {
    "pppp": 12, "ppp": 24, "pp": 36, "p": 49, "mp": 62, "mf": 75, "f": 88, "ff": 101, "fff": 112,
    "ffff": 116,
}  # fmt: skip
_LIKE = {"dolce": "p", "dolcissimo": "pp", "sotto voce": "p", "mezza voce": "mp", "pf": "mf"}
_DROP = re.compile(r"s?f+z?(p+)")
_SIGNS = {
    "accent": re.compile(r"s?f+z|sf+|rf|rinf|f+p"),
    "crescendo": re.compile("cresc"),
    "diminuendo": re.compile("decresc|dim|smorz|morendo|calando"),
}
_SCOPES = (Scope.SCORE, Scope.OUTER, Scope.PART)


def _level(text: str) -> int | None:
    """The level that a mark leaves in force, if it sets one."""
    if drop := _DROP.fullmatch(text):
        text = drop[1]
    return _LEVELS.get(_LIKE.get(text, re.sub(r"^(p{4}|f{4})[pf]+$", r"\1", text)))


def _own(view: View, markings: tuple[Marking, ...]) -> list[Marking]:
    parts = {instrument.part for instrument in view.instruments}
    return [marking for marking in markings if marking.part in parts]


@lru_cache(maxsize=1)
def _levels(view: View) -> tuple[Floats, Floats]:
    """The successive distinct levels and the beats that each lasts. Parts are averaged."""
    excerpt = view.excerpt
    marks = [mark for mark in _own(view, excerpt.work.score.dynamics) if _level(mark.text)]
    # In "pp dolce", the letters set the level.
    marks.sort(key=lambda mark: (mark.onset_quarter, mark.text not in _LIKE))
    latest = {(mark.onset_quarter, mark.part): mark for mark in marks}
    marks = excerpt.in_force([*latest.values()])
    onsets, moment = np.unique([mark.onset_quarter for mark in marks], return_inverse=True)
    levels = np.bincount(moment, [_level(mark.text) or 0 for mark in marks]) / np.bincount(moment)
    changed = stats.changes(levels)
    bars = view.score.bars
    counted = np.cumsum(bars.length_quarter / excerpt.beat_quarter)
    edges = np.append(0, bars.end_quarter), np.append(0, counted)
    beats = np.interp([*onsets[changed], excerpt.end_quarter], *edges)
    return levels[changed], np.diff(beats)


def _change(view: View) -> tuple[float, float]:
    levels, beats = _levels(view)
    if not len(levels):
        return nan, nan
    rates = np.abs(np.diff(levels)) / np.maximum(beats[:-1], 1e-3)
    return stats.mean(rates), stats.ratio(rates.sum(), view.excerpt.bar_beats.sum())


def _level_shares(view: View) -> Floats:
    levels, beats = _levels(view)
    steps = np.array([*_LEVELS.values()])
    return stats.shares(np.digitize(levels, (steps[1:] + steps[:-1]) / 2), len(steps), beats)


def _signs(view: View) -> list[float]:
    texts = [mark.text for mark in _own(view, view.score.dynamics)]
    counts = [sum(bool(sign.match(text)) for text in texts) for sign in _SIGNS.values()]
    return [count / len(view.score.bars) for count in (len(texts), *counts)]


def _velocity_changes(view: View) -> float:
    velocity, origin = view.notes.velocity_midi[view.lines.row], view.moves.origin
    return stats.mean(np.abs(velocity[origin + 1] - velocity[origin]))


def _velocity_within_strands(view: View) -> float:
    velocity, line = view.notes.velocity_midi[view.strands.row], view.strands.line
    strands = np.split(velocity, np.flatnonzero(stats.changes(line))[1:])
    return stats.mean(np.array([stats.spread(each)[1] for each in strands if len(each) > 1]))


@lru_cache(maxsize=1)
def _singers(view: View) -> View:
    parts = {lyric.part for lyric in _own(view, view.score.lyrics)}
    instruments = tuple(instrument for instrument in view.instruments if instrument.part in parts)
    return View(view.excerpt, view.written.take(np.isin(view.written.part, [*parts])), instruments)


def _syllables(view: View) -> int:
    return len(_own(view, view.score.lyrics))


def _tessitura(view: View) -> float:
    lines = _singers(view).lines
    last = np.cumsum(np.bincount(lines.line)) - 1
    return stats.mean(lines.pitch_midi - lines.pitch_midi[last][lines.line])


# fmt: off
DYNAMICS = Family(
    "dynamics", "Written dynamics, as levels from 12 (pppp) to 116 (ffff).", _SCOPES,
    (
        Feature("level", "level", "The successive distinct levels.",
                lambda v: stats.extent(_levels(v)[0]), stats.EXTENT),
        Feature("weighted_level", "level", "Their mean, weighted by the beats that each lasts.",
                lambda v: stats.mean(*_levels(v))),
        Feature("time", "share", "The beats spent nearest to each level.",
                _level_shares, (*_LEVELS,)),
        Feature("change", "levels a beat",
                "Each change over the beats since the one before: the mean, and the sum over all "
                "beats.", _change, ("gradient", "abruptness")),
        Feature("signs", "signs a bar", "All marks, and those of three kinds.",
                _signs, ("all", *_SIGNS)),
    ),
    lambda v: bool(_own(v, v.excerpt.work.score.dynamics)),
)

VELOCITY = Family(
    "velocity", "Played dynamics, where the file gives each note a MIDI velocity.",
    WHOLE_AND_PLAYERS,
    (
        Feature("level", "velocity", "The velocities.",
                lambda v: stats.extent(v.notes.velocity_midi), stats.EXTENT),
        Feature("range", "velocity", "From the softest to the loudest.",
                lambda v: np.ptp(v.notes.velocity_midi)),
        Feature("strand_sd", "velocity", "The mean of each strand's standard deviation.",
                _velocity_within_strands),
        Feature("change", "velocity", "The mean change from note to note in a line.",
                _velocity_changes),
    ),
    lambda v: len(v.notes) > 0 and bool(v.notes.velocity_midi.all()),
)

LYRICS = Family(
    "lyrics", "The parts that have words; the first verse only.", _SCOPES,
    (
        Feature("syllables", "syllables", "How many are sung.", _syllables),
        Feature("notes_per_syllable", "notes", "1 is syllabic, and more is melismatic.",
                lambda v: len(_singers(v).lines) / _syllables(v)),
        Feature("sung_bars", "share", "The bars in which any of these parts sounds.",
                lambda v: stats.mean(_singers(v).sounding_bars.max(axis=0))),
        Feature("tessitura", "semitones", "The mean pitch above each line's last note.",
                _tessitura),
    ),
    lambda v: _syllables(v) > 0,
)
# fmt: on
