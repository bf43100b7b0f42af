"""Fits the weights to editors' fingers, by the likelihood of those that they printed.

Notes without a finger are summed out. The gradient is then the difference between what the model
expects with the printed fingers fixed and what it expects without them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from core.model.player import Reach
from core.model.reach import FINGERS
from core.model.score import Bools, Ints, Score, Table
from core.technique.fingering import rules
from core.technique.fingering.context import (
    MOVE_CODES,
    SHAPE_CODES,
    Context,
    Feature,
    describe,
    find_features,
)
from core.technique.fingering.grips import find_grips, previous
from core.technique.fingering.hand import CHOICES
from core.technique.fingering.network import (
    OUTPUTS,
    PAIRS,
    Singles,
    Weights,
    between_choices,
    edge_fingers,
    learnt_costs,
)

_HIDDEN = 64
_EPOCHS = 14
_WINDOW = 32  # grips
_NEAR = 8  # grips: those further from a printed finger teach nothing
_BATCH = 24  # windows
_RATE = 0.01
_DECAY = 0.4
_FEATURE_DROPOUT = 0.15
_HIDDEN_DROPOUT = 0.2
_SEED = 0
_UNLIKELY = 25.0  # a cost whose odds are still far from the smallest float


@dataclass(frozen=True, eq=False)
class Examples(Table):
    """A row a grip, for the grips near a printed finger."""

    features: Ints
    moves: Ints
    skips: Ints
    shapes: Ints
    size: Ints
    edges: Singles
    opens: Bools
    chord_costs: Singles
    move_costs: Singles
    is_allowed: Bools  # by choice: it agrees with the printed fingers


def examples_of(score: Score) -> Examples:
    grips = find_grips(score, Reach(), 1.0)
    context = describe(grips)
    chord_costs = rules.chord_costs(grips, *rules.chord_spans(grips), is_strict=False)
    exists = chord_costs < rules.NO_SUCH_CHOICE
    is_allowed = (rules.disobeyed(grips, score.played.finger) == 0) & exists
    is_marked = is_allowed.any(axis=1) & (is_allowed != exists).any(axis=1)
    is_near = np.convolve(is_marked, np.ones(2 * _NEAR + 1))[_NEAR:-_NEAR] > 0
    examples = Examples(
        *(context.features, context.moves, context.skips, context.shapes),
        size=grips.size,
        edges=edge_fingers(grips),
        opens=grips.opens | ~previous(is_near),
        chord_costs=chord_costs,
        move_costs=rules.move_costs(grips, is_strict=False),
        is_allowed=is_allowed | ~is_marked[:, None],
    )
    return examples.take(is_near)


def fit_weights(scores: Sequence[Score]) -> Weights:
    """Train on the printed fingers. The same scores always give the same weights."""
    columns = zip(*(vars(examples_of(score)).values() for score in scores), strict=True)
    smoothing = _smoothing(find_features(find_grips(scores[0], Reach(), 1.0)))
    examples = Examples(*map(np.concatenate, columns))
    random = np.random.default_rng(_SEED)
    weights = Weights(
        features=random.normal(0, 0.05, (smoothing.shape[0], _HIDDEN)).astype(np.float32),
        outputs=random.normal(0, 0.02, (_HIDDEN, OUTPUTS)).astype(np.float32),
        moves=np.zeros((MOVE_CODES, PAIRS), np.float32),
        skips=np.zeros((MOVE_CODES, PAIRS), np.float32),
        shapes=np.zeros((SHAPE_CODES, CHOICES), np.float32),
    )
    batches = [rows for _ in range(_EPOCHS) for rows in _batches(len(examples), random)]
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in weights.arrays()]
    for step, rows in enumerate(batches, 1):
        gradient = _smoothed(
            _gradient(_smoothed(weights, smoothing), examples.take(rows), random), smoothing
        )
        rate = _RATE * min(step / 20, 1 - (step - 1) / len(batches))
        for array, slope, (mean, square) in zip(
            weights.arrays(), gradient.arrays(), moments, strict=True
        ):  # Adam, with weight decay
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            array -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 0.05) + _DECAY * array)
    return _smoothed(weights, smoothing)


def _smoothing(features: list[Feature]) -> sparse.csr_array:
    """A symmetric matrix that lets each code of an ordered feature learn from its neighbours."""
    blocks = []
    for feature in features:
        apart = np.subtract.outer(np.arange(feature.size), np.arange(feature.size))
        shared = 0.4 * ((apart == 0) + np.exp(-(apart**2) / 8) * (abs(apart) <= 5))
        blocks.append(shared if feature.is_ordered else np.eye(feature.size))
    matrix = sparse.csr_array(sparse.block_diag(blocks), dtype=np.float32)
    matrix.eliminate_zeros()
    return matrix


def _smoothed(weights: Weights, smoothing: sparse.csr_array) -> Weights:
    return replace(weights, features=smoothing @ weights.features)


def _batches(count: int, random: np.random.Generator) -> list[Ints]:
    """One pass over the examples. A batch has its windows' first grips, then their second..."""
    starts = random.permutation(np.arange(0, count, _WINDOW)) + random.integers(_WINDOW)
    return [
        (np.arange(_WINDOW)[:, None] + some).ravel() % count
        for some in np.array_split(starts, max(len(starts) // _BATCH, 1))
    ]


def _gradient(weights: Weights, batch: Examples, random: np.random.Generator) -> Weights:
    count, width = len(batch), len(batch) // _WINDOW
    features = _indicator(batch.features, len(weights.features))
    features.data *= _kept(random, features.data.shape, _FEATURE_DROPOUT)
    total = features @ weights.features
    gate = (total > 0) * _kept(random, total.shape, _HIDDEN_DROPOUT)
    hidden = total * gate
    context = Context(batch.features, batch.moves, batch.skips, batch.shapes)
    costs = learnt_costs(weights, context, hidden, batch.size, batch.edges)
    costs.moves[:, 0] += batch.move_costs

    has_move = ~batch.opens & (np.arange(count) >= width)
    has_skip = has_move & np.roll(has_move, width)
    edges = batch.edges
    last = np.roll(edges, width, axis=0) * has_move[:, None, None, None]
    before = np.roll(edges, 2 * width, axis=0) * has_skip[:, None, None, None]
    choices = costs.choices + batch.chord_costs
    odds = np.exp(np.maximum(choices.min(axis=1, keepdims=True) - choices, -_UNLIKELY))
    odds *= batch.chord_costs < rules.NO_SUCH_CHOICE
    moves = _odds(between_choices(costs.moves, last, edges)) * odds[:, None]
    skips = _odds(between_choices(costs.skips, before, edges))
    free = _marginals(moves, skips)
    fixed = _marginals(moves * batch.is_allowed[:, None], skips)

    by_move, by_skip = (fixed[0] - free[0])[:, None], (fixed[1] - free[1])[:, None]
    by_choice = by_move.sum(axis=(1, 2))
    move_pairs = (last.swapaxes(-1, -2) @ by_move @ edges).reshape(count, -1)
    skip_pairs = (before.swapaxes(-1, -2) @ by_skip @ edges).reshape(count, -1)
    by_size = np.zeros((count, FINGERS + 1, CHOICES), np.float32)
    by_size[np.arange(count), batch.size] = by_choice
    by_finger = np.einsum("necf,nc->nef", edges, by_choice).reshape(count, -1)
    output = np.hstack([move_pairs, skip_pairs, by_finger, by_size.reshape(count, -1)])
    return Weights(
        features=features.T @ (output @ weights.outputs.T * gate),
        outputs=hidden.T @ output,
        moves=_indicator(batch.moves.reshape(-1, 1), MOVE_CODES).T @ move_pairs.reshape(-1, PAIRS),
        skips=_indicator(batch.skips.reshape(-1, 1), MOVE_CODES).T @ skip_pairs.reshape(-1, PAIRS),
        shapes=_indicator(batch.shapes, SHAPE_CODES).T @ by_choice,
    )


def _kept(random: np.random.Generator, shape: tuple[int, ...], dropout: float) -> Singles:
    return (random.random(shape, np.float32) >= dropout).astype(np.float32) / (1 - dropout)


def _indicator(codes: Ints, count: int) -> sparse.csr_array:
    starts = np.arange(0, codes.size + 1, codes.shape[1])
    ones = np.ones(codes.size, np.float32)
    return sparse.csr_array((ones, codes.ravel(), starts), shape=(len(codes), count))


def _odds(costs: Singles) -> np.ndarray:
    return np.asarray(np.exp(-costs), dtype=np.float64)


def _marginals(moves: np.ndarray, skips: np.ndarray) -> tuple[Singles, Singles]:
    """The probability of each pair of choices one and two grips apart, by forward-backward."""
    shape = (_WINDOW, -1, CHOICES, CHOICES)
    moves, skips = moves.reshape(shape), skips.reshape(shape)
    forward, scaled = np.ones((_WINDOW + 1, *moves.shape[1:])), np.empty_like(moves)
    for step in range(_WINDOW):
        reached = forward[step].swapaxes(1, 2) @ skips[step] * moves[step]
        scale = 1 / np.einsum("nab->n", reached)[:, None, None]
        forward[step + 1], scaled[step] = reached * scale, moves[step] * scale
    by_move, by_skip = np.empty((2, *moves.shape), np.float32)
    backward = np.ones(moves.shape[1:])
    for step in reversed(range(_WINDOW)):
        by_move[step] = forward[step + 1] * backward
        onward = scaled[step] * backward
        by_skip[step] = forward[step] @ onward * skips[step]
        backward = skips[step] @ onward.swapaxes(1, 2)
    return by_move.reshape(-1, CHOICES, CHOICES), by_skip.reshape(-1, CHOICES, CHOICES)
