"""The results of an evaluation, as Markdown tables and as plots."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from core.difficulty.fitting.evaluation import BAR_METHODS, LEVELS, PIECE_METHODS, Estimates
from core.difficulty.fitting.tempo import TEMPO_METHODS
from core.model.score import Bools, Floats
from core.support.files import replacing
from core.support.outputs import SIGNATURE

_COLOURS = ("#8a8f98", "#e0a030", "#33508f")


def paper_table(estimates: Estimates) -> str:
    """The paper's Table II: means over the splits, with their 95% intervals."""
    measures = (
        estimates.by_split(estimates.squared_errors),
        estimates.r_squared(),
        estimates.by_split(estimates.within(0)),
        estimates.by_split(estimates.within(1)),
    )
    balanced = estimates.balanced_accuracy()
    rows = [
        [method, *(_interval(values[:, n]) for values in measures), f"{balanced[n]:.3f}"]
        for n, method in enumerate(PIECE_METHODS)
    ]
    return _table(["Method", "MSE", "R²", "Accuracy", "Within one", "Balanced accuracy"], rows)


def level_table(estimates: Estimates) -> str:
    """How the Hardbars model fares at each true level."""
    rows = []
    for level in np.unique(estimates.truth.round()):
        at = estimates.truth.round() == level
        typical = estimates.typical_bar[at & ~np.isnan(estimates.typical_bar)]
        rows.append(
            [
                f"{level:.0f}",
                f"{(estimates.levels[at, -1] - estimates.truth[at]).mean():+.2f}",
                f"{estimates.squared_errors[at, -1].mean():.2f}",
                f"{estimates.squared_errors[at, 1].mean():.2f}",
                f"{estimates.within(1)[at, -1].mean():.0%}",
                f"{estimates.in_range[at].mean():.0%}",
                f"{typical.mean():.1f}" if len(typical) else "",
            ]
        )
    header = ["Level", "Mean error", "MSE", "Paper 2's MSE", "Within one", "In range"]
    return _table([*header, "Median bar"], rows)


def tempo_table(factors: Floats, level_errors: Floats, is_development: Bools) -> str:
    """From `hidden_tempo_errors`."""
    rows = [
        [label, *(f"{error:.3f}" for error in (level_errors[part] ** 2).mean(axis=0))]
        for label, part in subsets("Squared error of the level", is_development).items()
    ]
    is_near = np.abs(np.log(factors)) <= np.log(1.25)
    rows.append(["Tempo within a quarter", *(f"{share:.0%}" for share in is_near.mean(axis=0))])
    return _table([f"Marks hidden ({len(factors)} files)", *TEMPO_METHODS], rows)


def subsets(name: str, is_development: Bools) -> dict[str, Bools]:
    """A mask for each row's label: all works, the development third and the rest, if not empty."""
    masks = {
        name: np.ones(len(is_development), dtype=bool),
        "– development third": is_development,
        "– other two thirds": ~is_development,
    }
    return {label: mask for label, mask in masks.items() if mask.any()}


def subset_rows(name: str, values: Floats | Bools, is_development: Bools) -> list[list[str]]:
    """Rows of `summary_table`: the means over each of `subsets`."""
    return [
        row(label, values[at].mean(axis=0)) for label, at in subsets(name, is_development).items()
    ]


def row(name: str, values: Floats) -> list[str]:
    """A row of `summary_table`, from a value for each of PIECE_METHODS or of BAR_METHODS."""
    methods = {len(PIECE_METHODS): PIECE_METHODS, len(BAR_METHODS): BAR_METHODS, 1: ("Hardbars",)}
    cells = dict(zip(methods[len(values)], values, strict=True))
    return [name, *(f"{cells[m]:.3f}" if m in cells else "" for m in PIECE_METHODS)]


def summary_table(rows: Iterable[Sequence[str]]) -> str:
    return _table(["Measure", *PIECE_METHODS], rows)


def plot(estimates: Estimates, aucs: Floats | None, target: Path) -> None:
    """Estimates against true levels and, if there are marked pieces, the AUC of each."""
    from matplotlib.figure import Figure

    count = 2 if aucs is None else 3
    figure = Figure(figsize=(3.6 * count, 3.6), layout="constrained")
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    present = np.unique(estimates.truth.round())
    for panel, column, colour in zip(panels, (1, -1), _COLOURS[::2], strict=False):
        panel.plot(LEVELS, LEVELS, color="#cccccc")
        panel.boxplot(
            [estimates.levels[estimates.truth.round() == level, column] for level in present],
            positions=present.astype(int),
            whis=(5, 95),
            showfliers=False,
            patch_artist=True,
            boxprops={"facecolor": colour},
            medianprops={"color": "white"},
        )
        panel.set(title=PIECE_METHODS[column], xlabel="Henle's level", ylim=(0, 11))
        panel.set(ylabel="Estimate when held out", yticks=LEVELS)
    if aucs is not None:
        for method, values, colour in zip(BAR_METHODS, aucs.T, _COLOURS, strict=True):
            panels[2].plot(
                np.arange(len(values)) + 1, np.sort(values), ".-", c=colour, label=method
            )
        panels[2].set(title="Marked bars", xlabel="Pieces, worst first", ylabel="AUC when held out")
        panels[2].legend(frameon=False)
    with replacing(target) as scratch:
        figure.savefig(scratch, format="png", dpi=110, metadata={"Software": SIGNATURE})


def _interval(values: Floats) -> str:
    return f"{values.mean():.3f} ± {1.96 * values.std(ddof=1) / np.sqrt(len(values)):.3f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
