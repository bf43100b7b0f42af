"""Summaries of columns. Where there is too little to summarise, the answer is NaN."""

from collections.abc import Sequence
from math import nan, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.model.score import Bools, Floats, Ints

Column = NDArray[Any]

SPREAD = ("mean", "sd")
EXTENT = ("mean", "sd", "min", "median", "max")
MOMENTS = ("mean", "sd", "skewness", "kurtosis")
PEAKS = ("top", "top_share", "second_to_top", "gap", "common", "variety", "entropy")


def ratio(top: Any, bottom: Any) -> float:
    return float(top / bottom) if bottom else nan


def mean(values: Column, weights: Column | None = None) -> float:
    """Of booleans, this is the share that are true."""
    if weights is None:
        return ratio(values.sum(), len(values))
    return ratio(values @ weights, weights.sum())


def least(values: Column) -> float:
    return float(values.min()) if len(values) else nan


def most(values: Column) -> float:
    return float(values.max()) if len(values) else nan


def spread(values: Column) -> tuple[float, float]:
    """The mean and the sample standard deviation."""
    centre = mean(values)
    off = values - centre
    return centre, sqrt(off @ off / (len(off) - 1)) if len(off) > 1 else nan


def weighted_spread(values: Column, weights: Column) -> tuple[float, float]:
    centre = mean(values, weights)
    return centre, sqrt(mean((values - centre) ** 2, weights))


def extent(values: Column) -> tuple[float, ...]:
    if not len(values):
        return (nan,) * len(EXTENT)
    ranked = np.sort(values)
    median = (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2
    return *spread(values), ranked[0], median, ranked[-1]


def moments(values: Column) -> tuple[float, ...]:
    """Skewness and excess kurtosis are corrected for the sample's size, as in spreadsheets."""
    centre, sd = spread(values)
    n = len(values)
    if n < 4 or not sd > 1e-9:
        return centre, sd, nan, nan
    z = (values - centre) / sd
    squares = z * z
    skewness = squares @ z * n / ((n - 1) * (n - 2))
    kurtosis = (squares @ squares * n * (n + 1) / (n - 1) - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))
    return centre, sd, float(skewness), float(kurtosis)


def trimmed(values: Column) -> Column:
    """Without the lowest and the highest tenth."""
    cut = len(values) // 10
    return np.sort(values)[cut : len(values) - cut]


def shares(bins: Ints, count: int, weights: Column | None = None) -> Floats:
    """A histogram that sums to 1. The last of its `count` bins takes all that lie beyond."""
    totals = np.bincount(np.minimum(bins, count - 1), weights, count)
    total = totals.sum()
    return np.asarray(totals / total) if total else np.full(count, nan)


def entropy(histogram: Floats) -> float:
    """In bits, of a histogram that sums to 1."""
    used = histogram[histogram > 0]
    return float(used @ np.log2(1 / used)) if len(used) else nan


def peaks(histogram: Floats, common: float = 0.09) -> tuple[float, ...]:
    """The values that PEAKS names. Of equal bins, the lower comes first."""
    if np.isnan(histogram[0]):
        return (nan,) * len(PEAKS)
    top, second = np.argsort(-histogram, kind="stable")[:2].tolist()
    return (
        top,
        histogram[top],
        histogram[second] / histogram[top],
        abs(top - second) if histogram[second] else nan,
        int(np.count_nonzero(histogram >= common)),
        int(np.count_nonzero(histogram)),
        entropy(histogram),
    )


def changes(*columns: Column) -> Bools:
    """True at the first row, and wherever a row differs from the one before."""
    changed = np.zeros(len(columns[0]), dtype=bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def run_lengths(starts: Bools) -> Ints:
    edges = np.append(np.flatnonzero(starts), len(starts))
    return np.asarray(edges[1:] - edges[:-1])


def patterns(symbols: Ints, group: Ints, length: int) -> tuple[Ints, Ints]:
    """A code for each run of `length` symbols inside one group, and that run's group."""
    count = max(len(symbols) - length + 1, 0)
    codes = np.zeros(count, dtype=np.int64)
    for offset in range(length):
        codes = codes * 1_000_003 + symbols[offset : offset + count]  # wraps around, as a hash
    inside = group[:count] == group[length - 1 :]
    return codes[inside], group[:count][inside]


def recurring(symbols: Ints, group: Ints, lengths: Sequence[int]) -> list[float]:
    """For each length, the share of runs that repeat another."""
    runs = (np.sort(patterns(symbols, group, length)[0]) for length in lengths)
    return [mean(~changes(codes)) for codes in runs]


def numbered(count: int, first: int = 0, open_end: bool = False) -> tuple[str, ...]:
    """Names for `count` bins. With `open_end`, the last stands for itself and all above."""
    names = [str(number) for number in range(first, first + count)]
    return (*names[:-1], names[-1] + "_or_more" * open_end)


def crossed(firsts: Sequence[str], seconds: Sequence[str], joint: str = "_") -> tuple[str, ...]:
    return tuple(f"{first}{joint}{second}" for first in firsts for second in seconds)
