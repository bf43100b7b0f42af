"""Finding the score files in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.readers.source import pieces_in
from core.readers.suffixes import SUFFIXES


def find_scores(paths: Iterable[Path]) -> list[Path]:
    """Files as given, and in place of each folder the score files under it, sorted.

    In place of a book stand its pieces.
    """
    found: list[Path] = []
    for path in paths:
        found += sorted(_walk(path)) if path.is_dir() else [path]
    return [piece for file in found for piece in pieces_in(file) or [file]]


def _walk(top: Path) -> Iterator[Path]:
    seen = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in names:
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(folder, name)
