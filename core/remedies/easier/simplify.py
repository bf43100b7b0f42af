"""Working out an easier version. `version.easier_version` then writes it."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache

import numpy as np

from core.difficulty.analysis import Analysis, analyse, fastest_tempo
from core.difficulty.henle import EASIEST, HARDEST, SCALE
from core.editing.editable import open_editable
from core.editing.transposing import SAME_KEY, transposed
from core.model import words
from core.model.bar_range import BarRange
from core.model.overrides import Overrides
from core.model.score import Bools, Floats, Score
from core.readers.source import Source
from core.remedies.easier.arrangement import Arrangement
from core.remedies.easier.changes import changed_phrases
from core.remedies.easier.keys import find_key
from core.remedies.easier.phrases import find_phrases
from core.remedies.easier.request import Request, Simplification
from core.remedies.easier.search import easing_path
from core.remedies.easier.texture import Texture
from core.remedies.wide_chords import beyond_reach
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError

_NEAR_ENOUGH = 0.05  # levels are shown to one decimal


def simplify(source: Source, overrides: Overrides, request: Request) -> Simplification:
    """The gentlest rewrite that meets the request, or else the easiest that keeps the tune."""
    written = open_editable(source, overrides).score
    is_asked = _asked_bars(written, request)
    original = analyse(written, request.tempo)
    by, key = find_key(written, request.key, request.tempo) if request.key else (SAME_KEY, "")
    score = transposed(written, by) if key else written
    start = analyse(score, request.tempo) if key else original

    def level_of(rating: Analysis) -> float:
        return _mean(rating, rating.bar_levels, is_asked) if request.bars else rating.level

    target = _target(start, request, is_asked, level_of(start))
    texture = Texture(score, request.reach, request.tempo)
    phrases = _clipped(find_phrases(texture), is_asked)
    is_hard = may_ease = np.zeros_like(is_asked)
    if target is not None and (level_of(start) > target or request.reach):
        # A long piece is harder than its bars, which must then go somewhat below its target.
        surplus = max(level_of(start) - _mean(start, start.bar_levels, is_asked), 0)
        is_hard, may_ease = start.bar_levels > target, start.bar_levels > target - surplus
    arrangement = Arrangement(texture, request, is_asked, may_ease)
    path = [arrangement.unchanged()]
    if may_ease.any() and arrangement.positions:
        path = easing_path(arrangement, phrases, start, request, is_hard)

    @cache
    def rated(step: int) -> Analysis:
        check_cancelled()
        return analyse(arrangement.music(path[step])[1], request.tempo)

    step = _first_step(len(path), lambda step: level_of(rated(step)), target)
    rating, changed = rated(step), changed_phrases(arrangement, path[step], phrases, original, by)
    level = level_of(rating) if changed else level_of(start)
    shortfall = ""
    if target is not None and level > target + _NEAR_ENOUGH:
        tempo = fastest_tempo(rating, level_of, target)
        shortfall = _shortfall(rating, request, level, target, tempo)
    if wide := [each for each in beyond_reach(rating.score, request.reach) if is_asked[each.bar]]:
        where = words.bar_range(score.bars, wide[0].bar, wide[0].bar)
        shortfall += f" Still out of reach: {words.plural(len(wide), 'chord')}, from {where}."
    return Simplification(changed, level_of(original), level, target, shortfall.strip(), by, key)


def _asked_bars(score: Score, request: Request) -> Bools:
    if request.level is not None and not EASIEST <= request.level <= HARDEST:
        raise HardbarsError(f"The level must be from {SCALE}, not {request.level:g}.")
    if request.level is None and not (request.skill or request.reach or request.key):
        raise HardbarsError("Say what to make easier: give a level, a skill, a reach or a key.")
    if request.key and request.bars:
        raise HardbarsError("Only a whole piece can move to another key, not some of its bars.")
    is_asked = np.full(len(score.bars), not request.bars)
    for first, last in request.bars:
        if not 0 <= first <= last < len(score.bars):
            raise HardbarsError(f"The piece has no such bars: it has {len(score.bars)}.")
        is_asked[first : last + 1] = True
    return is_asked


def _mean(rating: Analysis, by_bar: Floats, is_asked: Bools) -> float:
    """Weighted as in `level_between`, over any set of bars."""
    shares = rating.bar_shares(0, len(is_asked) - 1)[is_asked]
    return float(np.average(by_bar[is_asked], weights=shares if shares.any() else None))


def _target(rating: Analysis, request: Request, is_asked: Bools, level: float) -> float | None:
    if request.level is None and request.skill:
        adds = rating.added_by(request.skill)
        return round(level - _mean(rating, adds, is_asked) / 2, 2)
    return request.level


def _clipped(phrases: list[BarRange], is_asked: Bools) -> list[BarRange]:
    """The parts of the phrases that are asked for. A short selection is one phrase."""
    edges = np.flatnonzero(np.diff(is_asked, prepend=False, append=False)).reshape(-1, 2).tolist()
    clipped = []
    for first, stop in edges:
        cuts = [each.first for each in phrases if first + 1 < each.first < stop - 1]
        firsts = [first, *cuts] if stop - first > 4 else [first]
        clipped += [BarRange(a, b - 1) for a, b in zip(firsts, [*firsts[1:], stop], strict=True)]
    return clipped


def _first_step(steps: int, level_at: Callable[[int], float], target: float | None) -> int:
    """The first step of the path that reaches the target, or else its last."""
    if target is None or steps == 1:
        return 0
    return bisect_left(range(steps - 1), True, key=lambda step: level_at(step) <= target)


def _shortfall(
    rating: Analysis, request: Request, level: float, target: float, tempo: float | None
) -> str:
    limit = "keeps the piece recognisable"
    if request.hold or request.skill:
        limit = "these choices allow"
    sentence = f"Level {target:.1f} cannot be reached: {level:.1f} is the easiest that {limit}."
    if tempo is None:
        return f"{sentence} No slower tempo would do the rest."
    mark = words.metronome_mark(rating.score, factor=tempo)
    return f"{sentence} Playing it at {tempo:.0%} of the tempo ({mark}) does the rest."
