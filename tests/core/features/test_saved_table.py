import numpy as np
import pytest

from core.features.classify.labels import read_examples
from core.features.classify.saved_table import read_saved_table
from core.features.tables.rows import Rows
from core.features.tables.table import FeatureTable
from core.features.tables.writers import TABLE_SUFFIXES, write_table
from core.support.errors import HardbarsError


def read(folder, text, *scores, name="t.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return read_saved_table(folder / name, [folder / score for score in scores])


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_a_table_of_windows_comes_back_with_a_row_a_score(tmp_path, suffix):
    numbers = ["window", "score.harmony.V", "score.harmony.v"]
    texts = {"file": ["-a, b's.krn"] * 2 + ["c.krn"], "score.key.name": ["C", "G", None]}
    rows = Rows(numbers, np.array([[1, 1, 5], [2, 2, np.nan], [1, 3, 7]]), texts)
    table = FeatureTable(["file", *numbers, "score.key.name"], frozenset(texts), lambda: [rows])
    write_table(table, tmp_path / f"t{suffix}")
    scores = [tmp_path / "elsewhere" / name for name in ("-a, b's.krn", "c.krn")]

    found = read_saved_table(tmp_path / f"t{suffix}", scores).loc[scores]

    assert found[numbers[1:]].to_numpy().tolist() == [[1.5, 5], [3, 7]]
    assert found["score.key.name"].fillna("none").tolist() == ["C", "none"]


def test_a_decimal_comma_is_read(tmp_path):
    text = "Path;x;names\na.krn;0,25;a,b\nb.krn;-1.234,5;1,2\nc.krn;3;c"
    table = read(tmp_path, text, "a.krn", "b.krn", "c.krn")
    assert table["x"].tolist() == [0.25, -1234.5, 3]
    assert table["names"].tolist() == ["a,b", "1,2", "c"]


def test_a_name_that_two_scores_share_is_given_to_neither(tmp_path):
    assert read(tmp_path, "file,x\n1.krn,1", "bach/1.krn", "liszt/1.krn").empty


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "path,x\na.krn,1\na.krn,2", "two rows for"),
        ("t.csv", "path,x\na.krn,one", "no column holds numbers"),
        ("t.csv", "path,x", "no column holds numbers"),
        ("t.parquet", "path,x", "is not Parquet"),
        ("t.arff", "path,x", "is not ARFF"),
        ("t.arff", "@attribute x numeric\n@data\n1", "no column named path or file"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, name, text, cause):
    with pytest.raises(HardbarsError, match=cause):
        read(tmp_path, text, "a.krn", name=name)


def test_labels_that_differ_in_case_or_decimal_sign_are_one_class(tmp_path):
    (tmp_path / "l.csv").write_text("file;label\na;Bach\nb;BACH\nc;4,5\nd;4.5")
    labels = [example.label for example in read_examples(tmp_path / "l.csv")]
    assert labels == ["Bach", "Bach", "4,5", "4,5"]
