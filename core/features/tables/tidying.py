"""Post-processing: merges, drops and fills columns, and drops rows that lack too much."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import compress

import numpy as np

from core.features.tables.rows import Rows
from core.features.tables.settings import Tidying
from core.features.tables.table import IDENTITY, FeatureTable
from core.model.score import Bools, Floats
from core.model.words import plural
from core.support.errors import HardbarsError

Tell = Callable[[str], None]

_FEW_COMPLETE_COLUMNS = 0.1  # for each row
_USUAL_ROWS = 0.99


def tidy(table: FeatureTable, how: Tidying, tell: Tell) -> FeatureTable:
    """`tell` hears of each pattern that matches nothing, and of each file that loses rows."""
    for name, patterns in how.merge.items():
        table = _merged(table, name, _matching(table.number_columns, patterns, tell), how.merge_by)
    if how.drop or how.keep:
        kept = set(_matching(table.columns, how.keep, tell))
        dropped = _matching(table.columns, how.drop, tell) if how.drop else _features(table)
        table = _without(table, set(dropped) - kept)
    if how.fill:
        table = _filled(table, how, tell)
    if how.max_row_nan < 1:
        table = _rows_within(table, how.max_row_nan * len(_features(table)), tell)
    if how.max_column_nan < 1:
        table = _columns_within(table, how.max_column_nan)
    if how.nan_rule:
        table = _nan_rule(table, tell)
    return table


def _features(table: FeatureTable) -> list[str]:
    """In the order of the columns of `_gaps`."""
    texts = (name for name in table.columns if name in table.text_columns)
    return [name for name in (*table.number_columns, *texts) if name not in IDENTITY]


def _gaps(table: FeatureTable) -> Iterator[tuple[Rows, Bools]]:
    is_feature = [name not in IDENTITY for name in table.number_columns]
    for chunk in table.chunks():
        texts = [column for name, column in chunk.texts.items() if name not in IDENTITY]
        no_text = np.array([[text is None for text in column] for column in texts], dtype=bool)
        gaps = np.isnan(chunk.numbers[:, is_feature]), no_text.reshape(len(texts), len(chunk)).T
        yield chunk, np.hstack(gaps)


def _gap_shares(table: FeatureTable) -> dict[str, float]:
    names = _features(table)
    missing, count = np.zeros(len(names)), 0
    for chunk, gaps in _gaps(table):
        missing += gaps.sum(axis=0)
        count += len(chunk)
    return dict(zip(names, missing / max(count, 1), strict=True))


def _matching(columns: Sequence[str], patterns: Sequence[str], tell: Tell) -> list[str]:
    found: dict[str, None] = {}
    for pattern in patterns:
        names = [name for name in columns if fnmatchcase(name, pattern) and name not in IDENTITY]
        if not names:
            tell(f"The pattern “{pattern}” matches no column that it could apply to.")
        found |= dict.fromkeys(names)
    return list(found)


def _without(table: FeatureTable, names: set[str]) -> FeatureTable:
    columns = [name for name in table.columns if name not in names]
    return FeatureTable(columns, table.text_columns - names, table.pieces)


def _merged(table: FeatureTable, name: str, merged: list[str], by: str) -> FeatureTable:
    if name in IDENTITY or (name in table.columns and name not in merged):
        raise HardbarsError(f"Cannot merge columns into “{name}”: there is such a column already.")
    places = {column: place for place, column in enumerate(merged)}
    others = {each: place for place, each in enumerate(_without(table, {*merged}).number_columns)}

    def pieces() -> Iterator[Rows]:
        for chunk in table.chunks():
            known = np.ma.masked_invalid(chunk.numbers_at(places))
            merged: Floats = np.full(len(chunk), np.nan)
            if merged:
                merged = getattr(known, by)(axis=1).filled(np.nan)
            numbers = np.column_stack([chunk.numbers_at(others), merged])
            yield Rows([*others, name], numbers, chunk.texts)

    return FeatureTable([*_without(table, {*merged}).columns, name], table.text_columns, pieces)


def _filled(table: FeatureTable, how: Tidying, tell: Tell) -> FeatureTable:
    columns, shares = table.number_columns, _gap_shares(table)
    totals, counts = np.zeros((2, len(columns)))
    for chunk in table.chunks():
        totals += np.nansum(chunk.numbers, axis=0)
        counts += np.count_nonzero(~np.isnan(chunk.numbers), axis=0)
    means = dict(zip(columns, totals / np.where(counts, counts, np.nan), strict=True))
    chosen: dict[str, float] = {}
    for pattern, value in how.fill.items():
        for name in _matching(columns, [pattern], tell):
            if shares[name] <= how.fill_below:
                chosen.setdefault(name, means[name] if isinstance(value, str) else value)
    fillers = np.array([chosen.get(name, np.nan) for name in columns])

    def pieces() -> Iterator[Rows]:
        for chunk in table.chunks():
            yield replace(chunk, numbers=np.where(np.isnan(chunk.numbers), fillers, chunk.numbers))

    return replace(table, pieces=pieces)


def _rows_within(table: FeatureTable, most_gaps: float, tell: Tell) -> FeatureTable:
    for chunk, gaps in _gaps(table):
        if lost := int((gaps.sum(axis=1) > most_gaps).sum()):
            tell(f"Dropped {plural(lost, 'row')} of {chunk.texts['file'][0]}: too many NaNs.")

    def pieces() -> Iterator[Rows]:
        for chunk, gaps in _gaps(table):
            keep = gaps.sum(axis=1) <= most_gaps
            texts = {name: list(compress(column, keep)) for name, column in chunk.texts.items()}
            if keep.any():
                yield Rows(chunk.number_columns, chunk.numbers[keep], texts)

    return replace(table, pieces=pieces)


def _columns_within(table: FeatureTable, most_share: float) -> FeatureTable:
    return _without(
        table, {name for name, share in _gap_shares(table).items() if share > most_share}
    )


def _nan_rule(table: FeatureTable, tell: Tell) -> FeatureTable:
    """Simonetta and others' rule: drop outlying rows if few columns are whole, then all gaps."""
    complete = sum(share == 0 for share in _gap_shares(table).values())
    by_row = [count for _, gaps in _gaps(table) for count in gaps.sum(axis=1)]
    if complete < _FEW_COMPLETE_COLUMNS * len(by_row):
        table = _rows_within(table, float(np.quantile(by_row, _USUAL_ROWS)) / _USUAL_ROWS, tell)
    return _columns_within(table, 0)
