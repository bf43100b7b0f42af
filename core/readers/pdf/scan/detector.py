"""Run the trained network on a straightened page, in NumPy, and pick out its marks."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.special import expit, softmax

import resources
from core.readers.pdf.scan.layers import LAYERS, Layer
from core.readers.pdf.scan.outputs import CELL, TRAIT_CHANNELS, Mark, Trait, offset_channel
from core.readers.pdf.scan.straighten import Ink

WEIGHTS = Path(resources.__file__).with_name("scan_detector.npz")
FLOATS_AT_ONCE = 200_000  # so that each product's operands stay in the processor's cache
Planes = NDArray[np.float32]  # rows, columns, channels


@dataclass(frozen=True)
class Marks:
    """The marks of one kind, as columns. Places are in pixels of the straightened page."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    confidence: NDArray[np.float32]
    scores: NDArray[np.float32]  # the network's channels at each mark

    def __len__(self) -> int:
        return len(self.x)

    @property
    def sureness(self) -> NDArray[np.float64]:
        """The confidence as a probability: the network's own seldom passes 0.8, even when right."""
        return np.interp(self.confidence, (0.2, 0.65), (0.2, 1.0))

    def chances(self, trait: Trait) -> NDArray[np.float32]:
        """For each mark, the probability of each value of a trait."""
        chances: NDArray[np.float32] = softmax(self.scores[:, TRAIT_CHANNELS[trait]], axis=1)
        return chances

    def chance(self, trait: Trait) -> NDArray[np.float32]:
        """For each mark, the probability that a yes-or-no trait holds."""
        return self.chances(trait)[:, 1]

    def merged(self, other: "Marks") -> "Marks":
        both = Marks(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )
        return both.only(np.argsort(both.x))

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Marks":
        return Marks(self.x[chosen], self.y[chosen], self.confidence[chosen], self.scores[chosen])


@cache
def load_weights(path: Path = WEIGHTS) -> dict[str, NDArray[np.float32]]:
    with np.load(path, allow_pickle=False) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


def run_network(ink: Ink, weights: dict[str, NDArray[np.float32]]) -> Planes:
    """The channels that outputs.py describes, for each cell of the page."""
    planes = ink[:, :, None]
    added_later = {layer.adds for layer in LAYERS}
    kept: dict[str, Planes] = {}
    for layer in LAYERS:
        planes = _convolve(planes, weights[f"{layer.name}.kernel"], layer)
        planes += weights[f"{layer.name}.bias"]
        if layer.doubles:
            planes = planes.repeat(2, axis=1).repeat(2, axis=0)
        if layer.adds:
            planes += kept[layer.adds]
        if layer is not LAYERS[-1]:
            np.maximum(planes, 0, out=planes)
        if layer.name in added_later:
            kept[layer.name] = planes
    return planes


def _convolve(planes: Planes, kernel: NDArray[np.float32], layer: Layer) -> Planes:
    if layer.padding:
        planes = np.pad(planes, ((layer.padding,) * 2, (layer.padding,) * 2, (0, 0)))
    windows = sliding_window_view(planes, kernel.shape[:3])[:: layer.stride, :: layer.stride, 0]
    matrix = kernel.reshape(-1, layer.channels)
    rows, columns = windows.shape[:2]
    result = np.empty((rows, columns, layer.channels), np.float32)
    band = max(FLOATS_AT_ONCE // (columns * len(matrix)), 1)
    for top in range(0, rows, band):
        patches = windows[top : top + band].reshape(-1, len(matrix))
        np.matmul(patches, matrix, out=result[top : top + band].reshape(-1, layer.channels))
    return result


def marks_at(
    output: Planes, mark: Mark, rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> Marks:
    """What the network says of a mark in each of these cells."""
    scores = output[rows, columns]
    across, down = scores[:, offset_channel(mark)], scores[:, offset_channel(mark) + 1]
    x, y = (columns + 0.5 + across) * CELL, (rows + 0.5 + down) * CELL
    return Marks(x, y, expit(scores[:, mark]), scores)


def find_marks(output: Planes, mark: Mark, least_confidence: float, apart: float) -> Marks:
    """The marks of one kind, from left to right. Cells that point within `apart` pixels agree."""
    rows, columns = np.nonzero(expit(output[:, :, mark]) > least_confidence / 2)
    cells = marks_at(output, mark, rows, columns)
    places = np.column_stack([cells.x, cells.y])
    neighbours = KDTree(places).query_ball_point(places, apart)
    is_taken = np.zeros(len(cells), bool)
    leaders, votes = [], []
    for cell in np.argsort(-cells.confidence):
        if cells.confidence[cell] > least_confidence and not is_taken[cell]:
            group = np.array(neighbours[cell])
            group = group[~is_taken[group]]
            is_taken[group] = True
            weights = cells.confidence[group] ** 2
            leaders.append(cell)
            votes.append(weights @ np.hstack([places[group], cells.scores[group]]) / weights.sum())
    means = np.reshape(votes, (len(votes), 2 + output.shape[2]))
    found = Marks(
        means[:, 0], means[:, 1], cells.confidence[leaders], means[:, 2:].astype(np.float32)
    )
    return found.only(np.argsort(found.x))
