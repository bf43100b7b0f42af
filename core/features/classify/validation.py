"""Cross-validated balanced accuracy of a small model search.

Everything that is fitted sees a training fold alone: filling gaps, scaling, principal components
and the choice of models. No work has files on both sides of a split, inner or outer.
"""

import warnings
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from core.model.score import Floats, Ints

Candidate = tuple[int, int]  # a view, and a model

INNER_FOLDS = 3
COMPONENTS = 10
_MOST_DEVIATIONS = 3  # a rare interval would otherwise make its one piece an outlier
_ENSEMBLE = 3


def split(labels: Ints, groups: Ints, folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """The training and test rows of each fold."""
    count = min(folds, len(set(groups.tolist())), int(np.bincount(labels).max()))
    with warnings.catch_warnings(action="ignore"):  # that a small class misses some folds
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        return [fold for fold in splitter.split(labels, labels, groups) if len(fold[1])]


def balanced_accuracy(labels: Ints, predicted: Ints) -> float:
    """The mean recall of the classes, over the predictions of all folds together."""
    return float(
        np.mean([(predicted[labels == each] == each).mean() for each in set(labels.tolist())])
    )


def guessed(labels: Ints, groups: Ints, folds: int, seed: int) -> Ints:
    """What a model that sees no features predicts."""
    predicted = np.empty_like(labels)
    for train, test in split(labels, groups, folds, seed):
        dummy = DummyClassifier(strategy="stratified", random_state=seed + int(test[0]))
        predicted[test] = dummy.fit(train, labels[train]).predict(test)
    return predicted


def predictions(
    views: Sequence[Floats], labels: Ints, groups: Ints, folds: int, seed: int, reduce: bool
) -> Ints:
    """Each row's label, as predicted by models that never saw its work.

    `views` are choices of columns, with a row a label; each model is tried on each of them.
    """
    predicted = np.empty_like(labels)
    for train, test in split(labels, groups, folds, seed):
        seen = [view[train] for view in views]
        chosen = _search(seen, labels[train], groups[train], seed, reduce)
        votes = _votes(views, labels, train, test, reduce, chosen)
        predicted[test] = votes.sum(axis=0).argmax(axis=1)
    return predicted


def _search(
    views: Sequence[Floats], labels: Ints, groups: Ints, seed: int, reduce: bool
) -> list[Candidate]:
    """The best few candidates, which then vote as auto-sklearn's ensembles do."""
    candidates = list(product(range(len(views)), range(len(_MODELS))))
    predicted = np.empty((len(candidates), len(labels)), dtype=np.int64)
    for train, test in split(labels, groups, INNER_FOLDS, seed):
        predicted[:, test] = _votes(views, labels, train, test, reduce, candidates).argmax(axis=2)
    errors = [1 - balanced_accuracy(labels, each) for each in predicted]
    return [candidates[index] for index in np.argsort(errors, kind="stable")[:_ENSEMBLE]]


def _votes(
    views: Sequence[Floats],
    labels: Ints,
    train: Ints,
    test: Ints,
    reduce: bool,
    candidates: list[Candidate],
) -> Floats:
    """Candidates x test rows x classes: probabilities."""

    @cache
    def scaled(view: int) -> tuple[Floats, Floats]:
        seen, unseen = _standardised(views[view][train], views[view][test])
        return _components(seen, unseen, COMPONENTS) if reduce and seen.size else (seen, unseen)

    known = labels[train]
    votes = np.zeros((len(candidates), len(test), labels.max() + 1))
    for vote, (view, index) in zip(votes, candidates, strict=True):
        if len(set(known.tolist())) > 1 and scaled(view)[0].size:
            prepare, model = _MODELS[index]
            fitting, asked = prepare(*scaled(view), known)
            fitted = clone(model).fit(fitting, known)
            vote[:, fitted.classes_] = fitted.predict_proba(asked)
    return votes


def _standardised(seen: Floats, unseen: Floats) -> tuple[Floats, Floats]:
    """Gaps become the mean. Columns that are constant, copies or mostly gaps are left out."""
    useful = (np.fmax.reduce(seen) > np.fmin.reduce(seen)) & (np.isnan(seen).mean(axis=0) <= 0.5)
    first = {seen[:, column].tobytes(): column for column in np.flatnonzero(useful)[::-1]}
    columns = sorted(first.values())
    # Counts and shares have long tails, which a square root draws in.
    seen, unseen = (np.sign(x) * np.sqrt(np.abs(x)) for x in (seen[:, columns], unseen[:, columns]))
    centre, scale = np.nanmean(seen, axis=0), np.nanstd(seen, axis=0) + 1e-12
    seen, unseen = (
        np.nan_to_num((each - centre) / scale).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        for each in (seen, unseen)
    )
    return seen, unseen


def _components(seen: Floats, unseen: Floats, count: int) -> tuple[Floats, Floats]:
    """Principal components, scaled together to a total variance of 1."""
    centre = seen.mean(axis=0)
    seen, unseen = seen - centre, unseen - centre
    if len(seen) < seen.shape[1]:  # the rows' products are then the smaller matrix
        variances, vectors = np.linalg.eigh(seen @ seen.T)
        vectors = seen.T @ vectors / np.sqrt(np.maximum(variances, 1e-12))
    else:
        variances, vectors = np.linalg.eigh(seen.T @ seen)
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[-count:]
    axes = vectors[:, kept] / np.sqrt(variances[kept].sum() / len(seen))
    return seen @ axes, unseen @ axes


def _as_given(seen: Floats, unseen: Floats, labels: Ints) -> tuple[Floats, Floats]:
    return seen, unseen


def _rotated(seen: Floats, unseen: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """A ridge penalty is blind to rotation, so this changes nothing but the time to fit."""
    return _components(seen, unseen, len(seen))


def _most_telling(seen: Floats, unseen: Floats, labels: Ints) -> tuple[Floats, Floats]:
    with warnings.catch_warnings(action="ignore"):  # a column that is constant within classes
        strength = np.nan_to_num(f_classif(seen, labels)[0])
    columns = np.argsort(-strength, kind="stable")[: max(seen.shape[1] // 10, COMPONENTS // 2)]
    return _rotated(seen[:, columns], unseen[:, columns], labels)


def _logistic(strength: float) -> Any:
    return LogisticRegression(C=strength, class_weight="balanced", max_iter=1000)


_MODELS = (
    (_rotated, _logistic(100)),
    (_rotated, _logistic(3)),
    (_most_telling, _logistic(10)),
    (
        _as_given,
        ExtraTreesClassifier(100, min_samples_leaf=2, class_weight="balanced", random_state=0),
    ),
)
