import pytest

from core.support.spreadsheet import safe_cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "  =A1", "＝A1"])
def test_a_formula_becomes_text(text):
    assert safe_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "Étude", "Sonata in E-flat", "a=b", "1"])
def test_ordinary_text_is_unchanged(text):
    assert safe_cell(text) == text
