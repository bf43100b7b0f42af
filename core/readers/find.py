"""Finding the score files in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.readers.books import file_of
from core.readers.pdf.own import is_own_pdf
from core.readers.source import load_source, naming, pieces_in
from core.readers.suffixes import SUFFIXES


def find_scores(paths: Iterable[Path], with_pdfs: bool = False) -> list[Path]:
    """Files as given, and in place of each folder the score files under it, sorted.

    In place of a book stand its pieces. With `with_pdfs`, a folder also gives its PDFs, whatever
    they hold.
    """
    found: list[Path] = []
    suffixes = (*SUFFIXES, ".pdf") if with_pdfs else SUFFIXES
    for path in paths:
        found += sorted(_walk(path, suffixes)) if path.is_dir() else [path]
    return [piece for file in found for piece in pieces_in(file) or [file]]


def is_other_pdf(path: Path) -> bool:
    """Whether this is a PDF without staves, or one that Hardbars wrote.

    Raises HardbarsError for one that cannot be opened.
    """
    if path.suffix.lower() != ".pdf" or file_of(path) != path:
        return False
    from core.readers.pdf.reading import holds_music

    data = load_source(path).data
    with naming(path):
        return is_own_pdf(path) or not holds_music(data)


def _walk(top: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    seen = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in names:
            if name.lower().endswith(suffixes) and not name.startswith("."):
                yield Path(folder, name)
