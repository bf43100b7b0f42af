"""Keeps users' text from being run as a formula when a CSV file is opened."""

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def safe_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula.

    For text only: numbers are written as they are. Quoting is left to the `csv` module.
    """
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{text}" if risky else text
