from types import SimpleNamespace

import numpy as np
import pytest

from core.model.bar_numbers import find_bars, find_ranges
from core.support.errors import HardbarsError

BARS = SimpleNamespace(label=np.array(["0", "1", "2", "2", "3", "X1", "4", "1", "2"]))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("1", (1, 1)),
        (" 0 - 1 ", (0, 1)),
        ("1–2", (1, 3)),
        ("2", (2, 3)),
        ("X1", (5, 5)),
        ("3 to 1", (4, 7)),
        ("4-", (6, 8)),
    ],
)
def test_printed_numbers_lead_to_positions(text, found):
    assert find_bars(BARS, text) == found


@pytest.mark.parametrize(("text", "cause"), [("9", "no bar “9”:"), ("4-3", "“3” after bar 4")])
def test_a_missing_bar_is_named(text, cause):
    with pytest.raises(HardbarsError, match=cause):
        find_bars(BARS, text)


def test_ranges_are_separated_by_commas():
    assert find_ranges(BARS, "0-1, 4,") == ((0, 1), (6, 6))
