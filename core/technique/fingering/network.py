"""The learnt part of the model: what editors prefer, as costs.

It is a conditional random field over each hand's grips. Tables and a network of one hidden layer
give a cost to each choice of fingers for a grip, and to each pair of choices one grip and two
grips apart. A cost is a negative logarithm of odds.
"""

import json
import re
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import resources
from core.model.reach import FINGERS
from core.model.score import Ints
from core.technique.fingering.context import Context
from core.technique.fingering.grips import Grips
from core.technique.fingering.hand import CHOICE_FINGERS, CHOICES

Singles = NDArray[np.float32]

SHIPPED = Path(resources.__file__).with_name("fingering.json")
PAIRS = FINGERS * FINGERS
PAIR_OUTPUTS = 4 * PAIRS  # moves and skips, of both edges
OUTPUTS = PAIR_OUTPUTS + 2 * FINGERS + (FINGERS + 1) * CHOICES
_FORMAT = 1
_BLOCK = 16  # rows
_UNIT = 1000  # weights are written as whole thousandths
_ONE_HOT = np.eye(FINGERS, dtype=np.float32)[CHOICE_FINGERS.transpose(0, 2, 1)]


@dataclass(frozen=True, eq=False)
class Weights:
    features: Singles  # a row a code of Context.features, a column a hidden unit
    outputs: Singles  # a row a hidden unit
    moves: Singles  # a row a code, a column a pair of fingers
    skips: Singles
    shapes: Singles  # a row a code, a column a choice

    def arrays(self) -> list[Singles]:
        return [getattr(self, each.name) for each in fields(self)]


@dataclass(frozen=True, eq=False)
class FingerCosts:
    """A row a grip. Pairs are by edge, earlier finger and later finger."""

    choices: Singles
    moves: Singles
    skips: Singles


def edge_fingers(grips: Grips) -> Singles:
    """By grip, edge, choice and finger: 1 where that choice puts that finger on that edge."""
    return np.asarray(_ONE_HOT[grips.size[:, None], grips.edge_slots])


def hidden_layer(weights: Weights, features: Ints) -> Singles:
    total = weights.features.take(features[:, 0], axis=0)
    for column in features.T[1:]:
        total += weights.features.take(column, axis=0)
    return np.maximum(total, 0, out=total)


def learnt_costs(
    weights: Weights, context: Context, hidden: Singles, size: Ints, edges: Singles
) -> FingerCosts:
    count = len(hidden)
    output = _product(hidden, weights.outputs)
    pairs, fingers, by_size = np.split(output, [PAIR_OUTPUTS, PAIR_OUTPUTS + 2 * FINGERS], axis=1)
    pairs = pairs.reshape(count, 2, 2, PAIRS)
    choices = by_size.reshape(count, -1, CHOICES)[np.arange(count), size]
    choices += np.einsum("necf,nef->nc", edges, fingers.reshape(count, 2, FINGERS))
    for column in context.shapes.T:
        choices += weights.shapes.take(column, axis=0)
    moves = pairs[:, 0] + weights.moves.take(context.moves, axis=0)
    skips = pairs[:, 1] + weights.skips.take(context.skips, axis=0)
    shape = (count, 2, FINGERS, FINGERS)
    return FingerCosts(choices, moves.reshape(shape), skips.reshape(shape))


def _product(rows: Singles, matrix: Singles) -> Singles:
    """In blocks too small for BLAS to start threads, which would spin for longer than it takes."""
    blocks = np.pad(rows, ((0, -len(rows) % _BLOCK), (0, 0))).reshape(-1, _BLOCK, rows.shape[1])
    return np.asarray((blocks @ matrix).reshape(-1, matrix.shape[1])[: len(rows)])


def between_choices(pairs: Singles, earlier: Singles, later: Singles) -> Singles:
    """Costs by pair of fingers, summed over both edges into costs by pair of choices."""
    by_edge = earlier @ pairs @ later.swapaxes(-1, -2)
    return np.asarray(by_edge[:, 0] + by_edge[:, 1])


@cache
def shipped_weights() -> Weights:
    return from_json(SHIPPED.read_text(encoding="utf-8"))


def to_json(weights: Weights) -> str:
    tables = {
        each.name: np.rint(getattr(weights, each.name) * _UNIT).astype(int).tolist()
        for each in fields(weights)
    }
    text = json.dumps({"format": _FORMAT, "fingering": tables}, separators=(",", ":"))
    return text.replace("],", "],\n") + "\n"


def from_json(text: str) -> Weights:
    tables = json.loads(text)["fingering"]
    return Weights(
        **{name: np.divide(rows, _UNIT, dtype=np.float32) for name, rows in tables.items()}
    )


def is_weights_file(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb'{"format":\d+,"fingering":', file.read(100)) is not None
