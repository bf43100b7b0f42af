"""Telling Hardbars's own PDFs from other people's."""

from pathlib import Path

CREATOR = "Hardbars"
_BY_QT = (rb"/Producer (\376\377\000Q\000t", b"/Producer (Qt ")


def is_own_pdf(path: Path) -> bool:
    """Not so once another program has saved it again, as it does when she pencils on it."""
    with path.open("rb") as file:
        if file.read(4) != b"%PDF":
            return False
        data = file.read()
    return (
        f"/Creator ({CREATOR})".encode() in data
        and any(each in data for each in _BY_QT)
        and data.count(b"%%EOF") == 1
    )
