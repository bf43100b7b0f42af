from math import nan

import numpy as np
import pytest

from core.features.tables.rows import Rows
from core.features.tables.settings import load_settings
from core.features.tables.table import FeatureTable
from core.features.tables.tidying import tidy
from core.support.errors import HardbarsError

VALUES = [[1, 10, nan], [2, nan, nan], [3, 30, 5], [nan, nan, nan]]


def tidied(values=VALUES, **options):
    names = ["x.a", "x.b", "y.c"]
    rows = [
        Rows(names, np.array([row], float), {"file": [f"f{n}"]}) for n, row in enumerate(values)
    ]
    table = FeatureTable(["file", *names], frozenset(["file"]), lambda: iter(rows))
    remarks = []
    frame = tidy(table, load_settings(None, options).tidying, remarks.append).frame()
    return frame.set_index("file").fillna(-1).to_dict("list"), remarks


def test_drop_by_name_spares_what_is_kept():
    assert list(tidied(drop="*", keep="*.b")[0]) == ["x.b"]
    assert list(tidied(keep="*.b")[0]) == ["x.b"]


def test_fill_by_name_and_by_share():
    table, _ = tidied(fill={"x.a": "mean", "*": 0}, fill_below=0.5)

    assert table == {"x.a": [1, 2, 3, 2], "x.b": [10, 0, 30, 0], "y.c": [-1, -1, 5, -1]}


def test_rows_go_before_columns_and_are_named():
    table, remarks = tidied(max_row_nan=0.7, max_column_nan=0.4)

    assert table == {"x.a": [1, 2, 3], "x.b": [10, -1, 30]}
    assert remarks == ["Dropped 1 row of f3: too many NaNs."]


@pytest.mark.parametrize(("by", "merged"), [("sum", [11, 2, 33, -1]), ("mean", [5.5, 2, 16.5, -1])])
def test_a_merge_skips_gaps_but_invents_no_zero(by, merged):
    assert tidied(merge={"x": "x.*"}, merge_by=by)[0] == {"y.c": [-1, -1, 5, -1], "x": merged}


def test_a_merge_does_not_overwrite_a_column():
    with pytest.raises(HardbarsError, match="such a column already"):
        tidied(merge={"y.c": "x.*"})


def test_a_pattern_that_matches_nothing_is_pointed_out():
    assert "“z*” matches no column" in tidied(drop="z*")[1][0]


def test_the_nan_rule_drops_an_odd_row_only_when_few_columns_are_complete():
    many, _ = tidied([[1, 2, nan]] * 200 + [[nan, nan, nan]], nan_rule=True)
    few, _ = tidied([[1, 2, nan]] * 5 + [[1, nan, nan]], nan_rule=True)

    assert many == {"x.a": [1] * 200, "x.b": [2] * 200}
    assert few == {"x.a": [1] * 6}
