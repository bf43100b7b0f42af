"""Measures the models on works that they were not fitted to."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import ShuffleSplit, StratifiedShuffleSplit

from core.difficulty import paper
from core.difficulty.fitting.corpus import LabelledBars, MeasuredFile, Work
from core.difficulty.fitting.tempo import TempoExample, held_out_tempos
from core.difficulty.fitting.training import fit_hardbars, fit_linear, fit_paper
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.model import Model, bar_level, work_level
from core.difficulty.workload import find_workload
from core.model.score import Bools, Floats, Ints

PIECE_METHODS = ("Paper 1", "Paper 2", "Paper 3", "Notes/s", "Hardbars")
BAR_METHODS = ("Paper 1", "Notes/s", "Hardbars")
LEVELS = range(EASIEST, HARDEST + 1)
_TEST_SHARE = 0.2


def is_development(key: str) -> bool:
    """The fixed third of the works on which demands and settings are chosen."""
    return zlib.crc32(key.encode()) % 3 == 2


class Methods:
    """Every method, fitted to the same works."""

    def __init__(self, works: Sequence[Work], marked: Sequence[LabelledBars]) -> None:
        self.hardbars, self._paper = fit_hardbars(works, marked), fit_paper(works)
        paces = np.array([_log_pace(work) for work in works])
        self._pace = fit_linear(paces, np.array([work.level for work in works]))

    def piece_levels(self, work: Work) -> list[float]:
        """The level by each of PIECE_METHODS. The paper's are not clipped, as in its protocol."""
        dm, models = work.dm_bar, self._paper
        return [
            float(models.whole(dm.mean(axis=0))),
            float(models.with_bar_statistics(paper.with_bar_statistics(dm, models.whole))),
            float(models.with_bar_count(paper.with_bar_count(dm))),
            float(self._pace(_log_pace(work))),
            level_of_work(self.hardbars, work),
        ]

    def bar_scores(self, file: MeasuredFile) -> list[Floats]:
        """How hard each bar is, by each of BAR_METHODS."""
        return [
            self._paper.whole(file.dm_bar),
            file.bar_notes / file.bar_seconds,
            bar_level(_efforts(self.hardbars, file)),
        ]


@dataclass(frozen=True, eq=False)
class Estimates:
    """A row for each time that a work was held out."""

    split: Ints
    truth: Floats
    levels: Floats  # rows x PIECE_METHODS
    is_development: Bools
    in_range: Bools  # the truth lies in the Hardbars model's likely range
    typical_bar: Floats  # the median level of its bars; NaN for a work in several files

    @property
    def rounded(self) -> Floats:
        return np.asarray(np.clip(np.rint(self.levels), EASIEST, HARDEST))

    @property
    def squared_errors(self) -> Floats:
        return np.asarray((self.levels - self.truth[:, None]) ** 2)

    def within(self, levels: int) -> Bools:
        return np.asarray(np.abs(self.rounded - self.truth.round()[:, None]) <= levels)

    def by_split(self, values: Floats | Bools) -> Floats:
        """Splits x methods: the mean of a value of each row."""
        return np.array([values[self.split == n].mean(axis=0) for n in np.unique(self.split)])

    def r_squared(self) -> Floats:
        """Splits x methods."""
        variance = np.array([self.truth[self.split == n].var() for n in np.unique(self.split)])
        return (
            1 - self.by_split(self.squared_errors) / np.where(variance, variance, np.nan)[:, None]
        )

    def balanced_accuracy(self) -> Floats:
        hits, truth = self.within(0), self.truth.round()
        return np.asarray(
            np.mean([hits[truth == n].mean(axis=0) for n in np.unique(truth)], axis=0)
        )


def random_splits(works: Sequence[Work], marked: Sequence[LabelledBars], count: int) -> Estimates:
    """The paper's protocol: 80/20 by work, stratified by level wherever the works allow."""
    levels = np.array([round(work.level) for work in works])
    sizes = np.unique(levels, return_counts=True)[1]
    can_stratify = sizes.min() > 1 and len(sizes) <= _TEST_SHARE * len(works)
    splitter = StratifiedShuffleSplit if can_stratify else ShuffleSplit
    splits = splitter(count, test_size=_TEST_SHARE, random_state=0).split(levels, levels)
    return _hold_out(works, marked, ({works[n].key for n in test} for _, test in splits))


def composers_held_out(works: Sequence[Work], marked: Sequence[LabelledBars]) -> Estimates | None:
    """Estimates with each composer held out in turn. None if there is only one."""
    composers = sorted({work.composer for work in works})
    pieces: list[Work | LabelledBars] = [*works, *marked]
    groups = ({each.key for each in pieces if each.composer == name} for name in composers)
    return _hold_out(works, marked, groups) if len(composers) > 1 else None


def marked_aucs(works: Sequence[Work], marked: Sequence[LabelledBars]) -> Floats:
    """Pieces x BAR_METHODS, each piece with its whole work held out."""
    fits = {key: _without({key}, works, marked) for key in {piece.key for piece in marked}}
    return np.array([_agreement(fits[p.key], p, metrics.roc_auc_score) for p in marked])


def slip_correlations(methods: Methods, slips: Sequence[LabelledBars]) -> Floats:
    """Pieces x BAR_METHODS: Spearman's correlation of the bars with their slips."""
    return np.array([_agreement(methods, piece, _spearman) for piece in slips])


def level_of_work(model: Model, work: Work) -> float:
    return work_level([_file_level(model, file) for file in work.files])


def grade_correlations(methods: Methods, graded: Sequence[Work]) -> Floats:
    """Spearman's correlation with the grades, for each of PIECE_METHODS."""
    grades = np.array([work.level for work in graded])
    levels = np.array([methods.piece_levels(work) for work in graded])
    return np.array([_spearman(grades, column) for column in levels.T])


def hidden_tempo_errors(model: Model, examples: Sequence[TempoExample]) -> tuple[Floats, Floats]:
    """Examples x TEMPO_METHODS, twice: each estimate over the marked tempo, and how far it moves
    the level. Later changes of tempo keep their proportion."""
    factors = held_out_tempos(examples) / [[example.qpm] for example in examples]
    moves = []
    for example, row in zip(examples, factors, strict=True):
        file, workload = example.file, find_workload(example.file.score)
        levels = [_file_level(model, replace(file, amounts=workload.amounts(f))) for f in row]
        moves.append(np.subtract(levels, _file_level(model, file)))
    return factors, np.array(moves)


def _without(keys: set[str], works: Sequence[Work], marked: Sequence[LabelledBars]) -> Methods:
    return Methods(
        [w for w in works if w.key not in keys], [p for p in marked if p.key not in keys]
    )


def _hold_out(
    works: Sequence[Work], marked: Sequence[LabelledBars], groups: Iterable[set[str]]
) -> Estimates:
    rows = []
    for split, keys in enumerate(groups):
        methods = _without(keys, works, marked)
        for work in (work for work in works if work.key in keys):
            levels = methods.piece_levels(work)
            low, high = methods.hardbars.likely_range(levels[-1], work.tempo_origin)
            bars = bar_level(_efforts(methods.hardbars, work.files[0]))
            typical = np.median(bars) if len(work.files) == 1 else np.nan
            in_range = low <= work.level <= high
            rows.append((split, work.level, levels, is_development(work.key), in_range, typical))
    return Estimates(*map(np.array, zip(*rows, strict=True)))


def _agreement(
    methods: Methods, piece: LabelledBars, measure: Callable[[Floats, Floats], float]
) -> list[float]:
    # Rounded, so that equal bars tie although their times were summed in another order.
    scores = (column[piece.bars].round(9) for column in methods.bar_scores(piece.file))
    return [measure(piece.values, column) for column in scores]


def _spearman(first: Floats, second: Floats) -> float:
    return float(stats.spearmanr(first, second)[0]) if np.ptp(first) and np.ptp(second) else 0.0


def _efforts(model: Model, file: MeasuredFile) -> Floats:
    return np.asarray(model.efforts(file.amounts).sum(axis=(1, 2)))


def _file_level(model: Model, file: MeasuredFile) -> float:
    terms = model.piece_terms(_efforts(model, file), file.bar_notes, file.harmonies)
    return sum(term.levels for term in terms)


def _log_pace(work: Work) -> Floats:
    notes = sum(file.bar_notes.sum() for file in work.files)
    return np.log([notes / sum(file.bar_seconds.sum() for file in work.files)])
