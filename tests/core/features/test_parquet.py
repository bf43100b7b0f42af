from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.features.classify.saved_table import read_saved_table
from core.features.tables import parquet
from core.features.tables.rows import Rows
from core.features.tables.table import FeatureTable
from core.support.errors import HardbarsError

ROWS = Rows(["a.b.c"], np.array([[0.5], [np.nan]]), {"file": ["é.krn", None]})


def table_of(pieces):
    return FeatureTable(["file", "a.b.c"], frozenset(["file"]), pieces)


def test_a_gap_is_written_as_a_null(tmp_path):
    parquet.write(table_of(lambda: [ROWS]), tmp_path / "t.parquet")
    columns = parquet.read_columns(tmp_path / "t.parquet")
    assert columns == {"file": ["é.krn", None], "a.b.c": [0.5, None]}


def test_a_table_without_rows_keeps_its_columns(tmp_path):
    parquet.write(table_of(list), tmp_path / "t.parquet")
    assert list(pd.read_parquet(tmp_path / "t.parquet")) == ["file", "a.b.c"]


def test_a_table_that_pandas_saved_is_read_without_its_row_numbers(tmp_path):
    columns = {"path": pd.Categorical(["a.krn", "b.krn"]), "x": pd.array([1, None], "Int64")}
    pd.DataFrame(columns, index=[9, 5]).to_parquet(tmp_path / "t.parquet", compression="zstd")
    table = read_saved_table(tmp_path / "t.parquet", [tmp_path / "a.krn", tmp_path / "b.krn"])
    assert table.fillna(-1).to_dict("list") == {"x": [1, -1]}


def test_a_damaged_file_is_refused_without_a_backtrace(tmp_path, capfd):
    (tmp_path / "t.parquet").write_text("PAR1, and then nothing of the kind")
    with pytest.raises(HardbarsError, match="is not Parquet"):
        parquet.read_columns(tmp_path / "t.parquet")
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_ordinary_error(capfd):
    many = Rows(["a.b.c"], np.random.default_rng(0).random((9000, 1)), {"file": ["a"] * 9000})
    with pytest.raises(OSError, match="No space"):
        parquet.write(table_of(lambda: [many]), Path("/dev/full"))
    assert capfd.readouterr().err == ""


def test_an_interruption_between_groups_stays_what_it_is(tmp_path, monkeypatch):
    def pieces():
        yield from [ROWS] * 3
        raise KeyboardInterrupt

    monkeypatch.setattr(parquet, "_ROW_GROUP_CELLS", 1)
    with pytest.raises(KeyboardInterrupt):
        parquet.write(table_of(pieces), tmp_path / "t.parquet")
