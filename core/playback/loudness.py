"""How hard each key is struck, from the written dynamics."""

import re

import numpy as np

from core.model.score import Floats, Hand, Ints, Marking, Score

_LEVELS = {"ppp": 34, "pp": 44, "p": 56, "mp": 66, "mf": 76, "pf": 80, "f": 90, "ff": 104}
_LEVELS |= {"fff": 116, "sotto voce": 48, "mezza voce": 60}
_UNMARKED = _LEVELS["mf"]
_SWELLS = {"cresc": 1, "decresc": -1, "dim": -1, "smorz": -1, "morendo": -1, "calando": -1}
_SWELLS |= {"<": 1, ">": -1}
_SWELL = 16  # how far a crescendo goes when it leads to no louder sign
_SWELL_QUARTERS = 8.0  # and how long it takes then
_LONGEST_SWELL_QUARTERS = 32.0
_ACCENT = re.compile(r"rinf|(?:[sr]f+z?|f+z|f+(?=p))(?P<then>p*)")
_STRESS = 24
_OTHER_PARTS = 0.85  # they accompany the learner
_SLACK_QUARTER = 1e-6


def velocities(score: Score) -> Ints:
    """For each of `score.notes`. The file's own velocity wins, unless it gives all the same."""
    notes = score.notes
    result = np.zeros(len(notes))
    # A pianist's two staves may be two parts, with the signs written in only one of them.
    others = [(part,) for part in range(len(score.parts)) if part not in score.played_parts]
    for parts in (score.played_parts, *others):
        rows = np.isin(notes.part, parts)
        signs = [sign for sign in score.dynamics if sign.part in parts]
        signs.sort(key=lambda sign: (sign.onset_quarter, sign.text in _SWELLS))
        result[rows] = _follow(signs, notes.onset_quarter[rows] + _SLACK_QUARTER)
    given = notes.velocity_midi
    if len(given) and given.min() < given.max():
        result = np.where(given > 0, given, result)
    result[notes.hand == Hand.NONE] *= _OTHER_PARTS
    return np.clip(np.rint(result), 1, 127).astype(np.int64)


def _follow(signs: list[Marking], onsets: Floats) -> Floats:
    steps = [(sign.onset_quarter, level) for sign in signs if (level := _level(sign.text))]
    corners = [(-1.0, float(_UNMARKED))]
    passed = 0
    for sign in signs:
        at = sign.onset_quarter
        if level := _level(sign.text):
            passed += 1
            _move(corners, at, at, level)
        elif direction := _SWELLS.get(sign.text):
            now = _value(corners, at)
            until, goal = steps[passed] if passed < len(steps) else (np.inf, now)
            if (goal - now) * direction <= 0 or until - at > _LONGEST_SWELL_QUARTERS:
                until = min(until, at + _SWELL_QUARTERS)
                # Many hairpins in a row must not drift far from the sign in force.
                written = steps[passed - 1][1] if passed else _UNMARKED
                goal = float(np.clip(now + direction * _SWELL, written - _SWELL, written + _SWELL))
            _move(corners, at, until, goal)
    levels = np.interp(onsets, *np.transpose(corners))
    for sign in signs:
        if _ACCENT.fullmatch(sign.text):
            start, stop = onsets.searchsorted(sign.onset_quarter + np.array([0, 1e-3]))
            levels[start:stop] = np.maximum(levels[start:stop] + _STRESS, _LEVELS["f"])
    return np.asarray(levels)


def _level(text: str) -> float | None:
    """The loudness that a sign leaves in force: that of "p", for "sfp"."""
    if accent := _ACCENT.fullmatch(text):
        text = accent["then"] or ""
    return _LEVELS.get(text[:3] if len(set(text)) == 1 else text)


def _value(corners: list[tuple[float, float]], quarter: float) -> float:
    quarters, levels = zip(*corners[-2:], strict=True)
    return float(np.interp(quarter, quarters, levels))


def _move(corners: list[tuple[float, float]], start: float, end: float, goal: float) -> None:
    """Go to `goal` between two moments, giving up any swell that is still under way."""
    now = _value(corners, start)
    if corners[-1][0] > start:
        corners.pop()
    corners += [(start, now), (max(start, end), goal)]
