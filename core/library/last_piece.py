"""The piece that was last open. It has a file of its own, to be read before Qt has loaded."""

import os
from contextlib import suppress
from pathlib import Path

from core.readers.books import file_of
from core.support.folders import data_folder

_FILE = "last-piece"


def last_piece() -> Path | None:
    """None on a first run, or if its file has gone."""
    with suppress(OSError, ValueError):
        path = Path(os.fsdecode((data_folder() / _FILE).read_bytes()))
        if file_of(path).is_file():
            return path
    return None


def keep_last_piece(path: Path) -> None:
    with suppress(OSError):  # a full disk costs no more than this convenience
        data_folder().mkdir(parents=True, exist_ok=True)
        (data_folder() / _FILE).write_bytes(os.fsencode(path))
