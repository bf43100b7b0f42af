"""Parquet files, through arro3.

arro3 panics where a file is damaged or a disk is full: it prints a Rust backtrace, and raises
something that is no `Exception`. It also turns any exception in the rows' iterator into its own.
So files are read in a quiet job, and a write's faults are kept from it and raised afterwards.
"""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema
from arro3.io import read_parquet, write_parquet

from core.features.tables.rows import Rows
from core.features.tables.table import FeatureTable
from core.model.score import Floats
from core.support.errors import HardbarsError
from core.support.job import Job, JobDied, JobFault

_ROW_GROUP_CELLS = 2_000_000


def read_columns(path: Path, names_only: bool = False) -> dict[str, list[Any]]:
    """Each column's cells under its name, with None for a gap."""
    job = Job(_read_columns, quiet=True)
    try:
        job.ask(path.absolute(), names_only)
        columns: dict[str, list[Any]] = job.answer()
    except (JobDied, JobFault) as error:
        raise HardbarsError(f"Cannot read {path}: it is missing, or is not Parquet.") from error
    finally:
        job.kill()
    return columns


def _read_columns(path: Path, names_only: bool) -> dict[str, list[Any]]:
    with path.open("rb") as file:
        reader = read_parquet(file)
        if names_only:
            return {name: [] for name in reader.schema.names}
        table = reader.read_all()
    columns = zip(table.column_names, table.columns, strict=True)
    # pandas saves a table's row numbers as a column, which is no feature.
    return {
        name: list(cells.to_pylist())
        for name, cells in columns
        if not name.startswith("__index_level_")
    }


def write(table: FeatureTable, path: Path) -> None:
    """Write a group of rows at a time. A missing number is a null."""
    kinds = {True: DataType.string(), False: DataType.float64()}
    schema = Schema([Field(name, kinds[name in table.text_columns]) for name in table.columns])
    groups = _row_groups(table)
    first = list(islice(groups, 1))  # as many rows as fit in memory at once
    with path.open("wb") as file:
        guard = _Guard(file)
        batches = (_batch(group, table.columns, schema) for group in chain(first, groups))
        write_parquet(
            RecordBatchReader.from_batches(schema, guard.until_a_fault(batches)),
            cast(IO[bytes], guard),
            compression="snappy",
            dictionary_enabled=False,
            max_row_group_size=len(first[0]) if first else None,
            skip_arrow_metadata=True,
        )
    if guard.fault:
        raise guard.fault


class _Guard:
    """Stands between arro3 and both the file and the rows, and keeps the first fault of either."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek = file.seek  # arro3 asks that there is one
        self.fault: BaseException | None = None

    def write(self, data: bytes) -> int:
        try:
            self._file.write(data)
        except BaseException as fault:  # noqa: BLE001 - raised once arro3 has returned
            self.fault = self.fault or fault
        return len(data)

    def flush(self) -> None:
        """Closing the file does this."""

    def until_a_fault(self, batches: Iterator[RecordBatch]) -> Iterator[RecordBatch]:
        while not self.fault:
            try:
                batch = next(batches)
            except StopIteration:
                return
            except BaseException as fault:  # noqa: BLE001 - likewise
                self.fault = fault
            else:
                yield batch


def _batch(rows: Rows, columns: list[str], schema: Schema) -> RecordBatch:
    numbers = zip(rows.number_columns, rows.numbers.T, strict=True)
    arrays = {name: _with_nulls(column) for name, column in numbers}
    arrays |= {name: Array(column, DataType.string()) for name, column in rows.texts.items()}
    nothing = _with_nulls(np.full(len(rows), np.nan))
    return RecordBatch([arrays.get(name, nothing) for name in columns], schema=schema)


def _with_nulls(numbers: Floats) -> Array:
    cells = numbers.astype(object)
    cells[np.isnan(numbers)] = None
    return Array(cells.tolist(), DataType.float64())


def _row_groups(table: FeatureTable) -> Iterator[Rows]:
    """Without their empty columns, so that groups can be few: the writer keeps a kilobyte for
    each column of each group, and a mixed collection has tens of thousands of columns.
    """
    names = np.array(table.number_columns, dtype=object)
    group: list[Rows] = []
    rows, used = 0, np.zeros(len(names), dtype=bool)
    for chunk in table.chunks():
        filled = np.asarray(~np.isnan(chunk.numbers).all(axis=0))
        if group and (rows + len(chunk)) * np.count_nonzero(used | filled) > _ROW_GROUP_CELLS:
            yield Rows.stacked(group)
            group, rows, used = [], 0, filled
        group.append(Rows(names[filled].tolist(), chunk.numbers[:, filled], chunk.texts))
        rows, used = rows + len(chunk), used | filled
    if group:
        yield Rows.stacked(group)
