"""Files that hold several pieces, as a book of ABC tunes does.

Each piece goes by a path of its own, which does not exist on the disk: the second tune of
"reels.abc" is "reels#2.abc". So commands, the library and the store need know nothing of books.
"""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.support.text import decode

_NUMBERED = re.compile(r"(.+)#([1-9]\d{0,5})")


class Tune(NamedTuple):
    title: str
    data: bytes  # as a file of its own


def may_be_book(path: Path) -> bool:
    return path.suffix.lower() == ".abc"


def piece_path(book: Path, number: int) -> Path:
    """`number` counts from 1."""
    return book.with_stem(f"{book.stem}#{number}")


def place_in_book(path: Path) -> tuple[Path, int | None]:
    """The file on the disk, and the piece's number in it if the path names one."""
    numbered = _NUMBERED.fullmatch(path.stem) if may_be_book(path) else None
    if numbered and not os.path.exists(path):
        return path.with_stem(numbered[1]), int(numbered[2])
    return path, None


def file_of(path: Path) -> Path:
    return place_in_book(path)[0]


@lru_cache(maxsize=2)
def tunes_in(book: bytes) -> list[Tune]:
    """Each with the fields that head the whole file."""
    text = "\n".join(decode(book).splitlines()) + "\n"
    preamble, *tunes = re.split(r"^[ \t]*X:", text, flags=re.MULTILINE)
    if not tunes:
        return [Tune("", f"X:1\n{text}".encode())]
    fields = "".join(re.findall(r"^(?:[A-Z]:|%).*\n", preamble, re.MULTILINE))
    titles = (re.search(r"^T:(.*)", tune, re.MULTILINE) for tune in tunes)
    return [
        Tune(title[1].strip() if title else "", f"{fields}X:{_without_prose(tune)}".encode())
        for title, tune in zip(titles, tunes, strict=True)
    ]


def _without_prose(tune: str) -> str:
    """The converter would play the letters of the remarks that stand between tunes."""
    first, *others = re.split(r"\n\s*\n", tune)
    music = [text for text in others if re.search(r"\||^[A-Za-z]:", text, re.MULTILINE)]
    return "\n".join([first, *music]) + "\n"
