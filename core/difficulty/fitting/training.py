"""Fits the Hardbars model and the paper's three models."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from scipy import optimize, sparse, special
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from core.difficulty import paper
from core.difficulty.demands import DEMANDS, IS_TEXTURE
from core.difficulty.fitting.corpus import LabelledBars, MeasuredFile, Work
from core.difficulty.henle import HARDEST
from core.difficulty.model import (
    POOLING_POWER,
    WORK_SHARPNESS,
    Model,
    bar_level,
    damped,
    piece_level,
    piece_logs,
    uncertainty,
)
from core.difficulty.paper import Linear, PaperModels
from core.model.score import Floats

_COVERAGE = 0.8  # of the likely range

# Settings, chosen on the development works. An error of one level in one work costs 1.
_TYPICAL_BAR_COST = 0.25  # a work's typical bar is one level from the work's level
_BIAS_COST = 0.4  # for each work, that all works of its level are one level out together
_MARKED_PIECE_COST = 80.0  # every bar of a marked piece is called wrongly
_WEIGHT_COST = 6.0  # a demand's weight is 1 above its least
# A demand's scale, over its mean amount in the bars that have it.
_RATE_SCALE, _TEXTURE_SCALE = 5.0, 2.5
_LEAST_MEAN = 0.12
_MARK_SLOPE = 1.6  # log odds of a mark, for a bar one standard deviation harder than its piece
# Wrong tempos in the training scores would teach the model that tempo hardly matters.
_LEAST_POOLED_POWER = 0.84

# Texture also tells composers and periods apart, and would crowd out what the hands have to do.
_MOST_TEXTURE = 0.5

_MOST = np.minimum([d.most for d in DEMANDS], np.where(IS_TEXTURE, _MOST_TEXTURE, np.inf))
_LEAST = np.array([demand.least for demand in DEMANDS])
_COUNT = len(DEMANDS)
_PIECE_START = (1.6, 0.9, 0.1, 0.1)  # a guess is the demands' weights, followed by Model.piece


def fit_linear(features: Floats, levels: Floats) -> Linear:
    scaler = StandardScaler().fit(features)
    regression = LinearRegression().fit(scaler.transform(features), levels)
    weights = regression.coef_ / scaler.scale_
    return Linear(weights, float(regression.intercept_ - scaler.mean_ @ weights))


def fit_paper(works: Sequence[Work]) -> PaperModels:
    levels, dms = np.array([work.level for work in works]), [work.dm_bar for work in works]
    whole = fit_linear(np.array([dm.mean(axis=0) for dm in dms]), levels)
    limits = np.quantile(np.vstack(dms), 0.98, axis=0)
    return PaperModels(
        whole,
        fit_linear(np.array([paper.with_bar_statistics(dm, whole) for dm in dms]), levels),
        fit_linear(np.array([paper.with_bar_count(dm) for dm in dms]), levels),
        np.where(limits > 0, limits, 1.0),
    )


def fit_hardbars(works: Sequence[Work], marked: Sequence[LabelledBars]) -> Model:
    """Bounded least squares on the works' levels, their typical bars and the marked bars."""
    files = [file for work in works for file in work.files]
    total = sum(file.amounts.sum(axis=(0, 1)) for file in files)
    present = sum(np.count_nonzero(file.amounts, axis=(0, 1)) for file in files)
    means = np.where(present, total / np.maximum(present, 1), 1)
    # A floor, or one stray change of metre would count for as much as a page of them.
    scales = np.maximum(means, _LEAST_MEAN) * np.where(IS_TEXTURE, _TEXTURE_SCALE, _RATE_SCALE)
    levels, marks = _Levels(works, scales), [_Marks(piece, scales) for piece in marked]
    prior = np.sqrt(_WEIGHT_COST) * np.eye(_COUNT, _COUNT + len(_PIECE_START))

    @lru_cache(maxsize=1)  # the solver asks for the errors and their slopes one after the other
    def errors(*guess: float) -> tuple[Floats, Floats]:
        weights = np.array(guess[:_COUNT])
        parts = [levels.errors(np.array(guess)), *(piece.errors(weights) for piece in marks)]
        parts.append((np.sqrt(_WEIGHT_COST) * (weights - _LEAST), prior))
        values, slopes = zip(*parts, strict=True)
        return np.concatenate(values), np.vstack(slopes)

    best = optimize.least_squares(
        lambda guess: errors(*guess)[0],
        np.append(np.minimum(_LEAST + 0.3, _MOST), _PIECE_START),
        jac=lambda guess: errors(*guess)[1],
        bounds=(
            np.append(_LEAST, [-np.inf, _LEAST_POOLED_POWER, 0, 0]),
            np.append(_MOST, np.full(len(_PIECE_START), np.inf)),
        ),
        ftol=1e-5,
    ).x
    misses = levels.errors(best)[0][: len(works)]
    units = [uncertainty(w.level + m, w.tempo_origin) for w, m in zip(works, misses, strict=True)]
    margin = np.quantile(np.abs(misses) / units, _COVERAGE)
    # Misses on the training works are smaller than on new ones, by about this much.
    optimism = np.sqrt(1 + len(best) / len(works))
    return Model(scales, best[:_COUNT], best[_COUNT:], float(margin * optimism))


def _features(file: MeasuredFile, scales: Floats) -> Floats:
    """Bars x demands: the efforts of both hands, at weight 1."""
    return np.asarray(damped(file.amounts, scales).sum(axis=1))


def _with_slope(level_of: Callable[[Floats], Floats], effort: Floats) -> tuple[Floats, Floats]:
    level = level_of(effort)
    return level, (level_of(effort + 1e-6) - level) / 1e-6


def _grouping(sizes: Sequence[int], values: Floats) -> sparse.csr_array:
    """The matrix that adds up consecutive groups of rows, each row times its value."""
    return sparse.csr_array((values, np.arange(len(values)), np.cumsum([0, *sizes])))


class _Levels:
    """How far the works' estimates and typical bars are from their levels.

    Least squares alone would pull both ends of the scale towards its middle, so an error that all
    the works of one level share counts again.
    """

    def __init__(self, works: Sequence[Work], scales: Floats) -> None:
        files = [file for work in works for file in work.files]
        self.truth = np.array([work.level for work in works])
        at_level = self.truth.round() == np.unique(self.truth.round())[:, None]
        self._to_biases = at_level * np.sqrt(_BIAS_COST / at_level.sum(axis=1, keepdims=True))
        self._files = [len(work.files) for work in works]
        self._bars = [len(file.bar_notes) for file in files]
        self._features = np.vstack([_features(file, scales) for file in files])
        self._shares = np.concatenate([file.bar_notes / file.bar_notes.sum() for file in files])
        self._typical = _grouping(self._bars, self._shares) @ self._features
        self._notes = [file.bar_notes.sum() for file in files]
        self._harmonies = [file.harmonies for file in files]

    def errors(self, guess: Floats) -> tuple[Floats, Floats]:
        """The errors, and their slopes in each weight."""
        weights, piece = guess[:_COUNT], guess[_COUNT:]
        pulls = self._shares * (self._features @ weights) ** (POOLING_POWER - 1)
        pulled = _grouping(self._bars, pulls) @ self._features
        powered = pulled @ weights
        logs = piece_logs(powered ** (1 / POOLING_POWER), self._notes, self._harmonies)
        effort = np.exp(logs @ piece)
        level, slope = _with_slope(piece_level, effort)
        slopes = np.hstack([piece[1] * pulled / powered[:, None], logs]) * (slope * effort)[:, None]

        odds = np.exp(WORK_SHARPNESS * level)
        work_odds = _grouping(self._files, np.ones(len(odds))) @ odds
        to_works = _grouping(self._files, odds / np.repeat(work_odds, self._files))
        typical, typical_slope = _with_slope(bar_level, self._typical @ weights)
        typical_slopes = np.pad(self._typical * typical_slope[:, None], ((0, 0), (0, len(piece))))
        # A work's typical bar is that of its hardest files, and a change may favour another file.
        lead = typical - np.repeat(to_works @ typical, self._files)
        typical_slopes += WORK_SHARPNESS * lead[:, None] * slopes
        cost = np.sqrt(_TYPICAL_BAR_COST)
        misses = np.log(work_odds) / WORK_SHARPNESS - self.truth
        counts = (self.truth < HARDEST) | (misses < 0)  # the hardest works may lie beyond the scale
        misses, slopes = misses * counts, (to_works @ slopes) * counts[:, None]
        typical_misses = cost * (to_works @ typical - self.truth)
        return (
            np.concatenate([misses, typical_misses, self._to_biases @ misses]),
            np.vstack([slopes, cost * (to_works @ typical_slopes), self._to_biases @ slopes]),
        )


class _Marks:
    """How badly the bars that stand out in one piece foretell the marked ones."""

    def __init__(self, piece: LabelledBars, scales: Floats) -> None:
        self._features = _features(piece.file, scales)[piece.bars]
        self._marks = piece.values

    def errors(self, weights: Floats) -> tuple[Floats, Floats]:
        level = 1 + self._features @ weights
        logs, slopes = np.log(level), self._features / level[:, None]
        spread = max(logs.std(), 1e-6)
        standard = (logs - logs.mean()) / spread
        slopes -= slopes.mean(axis=0)
        slopes = (slopes - np.outer(standard, standard @ slopes) / len(logs)) / spread
        chance = special.expit(special.logit(self._marks.mean()) + _MARK_SLOPE * standard)
        slopes *= (_MARK_SLOPE * chance * (1 - chance))[:, None]
        cost = np.sqrt(_MARKED_PIECE_COST / len(logs))
        return cost * (chance - self._marks), cost * np.pad(
            slopes, ((0, 0), (0, len(_PIECE_START)))
        )
