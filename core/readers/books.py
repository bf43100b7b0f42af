"""Files that hold several pieces, as a book of ABC tunes does.

Each piece goes by a path of its own, which does not exist on the disk: the second tune of
"reels.abc" is "reels#2.abc", and pages 3 to 7 of "album.pdf" are "album#3-7.pdf". So commands, the
library and the store need know nothing of books.
"""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.support.errors import HardbarsError
from core.support.text import decode

_NUMBER = r"([1-9]\d{0,5})"
_PAGES = re.compile(rf"{_NUMBER}(?:\.{_NUMBER})?(?:-{_NUMBER}(?:\.{_NUMBER})?)?")
_LABELS = {".abc": re.compile(_NUMBER), ".pdf": _PAGES}


class PageSpan(NamedTuple):
    """Some pages of a PDF, inclusive. All four numbers count from 0."""

    first: int
    last: int
    first_system: int = 0  # on the first page, where a piece starts in the middle of it
    last_system: int | None = None

    @classmethod
    def named(cls, label: str) -> "PageSpan | None":
        """From "3", "3-7", or "3.2-7.4": the second system of page 3 to the fourth of page 7."""
        if not (found := _PAGES.fullmatch(label)):
            return None
        first, start, last, end = (int(each) - 1 if each else None for each in found.groups())
        first = first or 0
        return cls(first, first if last is None else last, start or 0, end)

    @property
    def label(self) -> str:
        start = f".{self.first_system + 1}" if self.first_system else ""
        end = "" if self.last_system is None else f".{self.last_system + 1}"
        return f"{self.first + 1}{start}-{self.last + 1}{end}"

    @property
    def words(self) -> str:
        one = f"page {self.first + 1}"
        return one if self.first == self.last else f"pages {self.first + 1}–{self.last + 1}"


class Tune(NamedTuple):
    title: str
    data: bytes  # as a file of its own


def may_hold_tunes(path: Path) -> bool:
    return path.suffix.lower() == ".abc"


def piece_path(book: Path, label: int | str) -> Path:
    """`label` is a tune's number, from 1, or a `PageSpan.label`."""
    return book.with_stem(f"{book.stem}#{label}")


def place_in_book(path: Path) -> tuple[Path, str]:
    """The file on the disk, and the label of the piece in it if the path names one."""
    stem, _, label = path.stem.rpartition("#")
    labels = _LABELS.get(path.suffix.lower())
    if stem and labels and labels.fullmatch(label) and not os.path.exists(path):
        return path.with_stem(stem), label
    return path, ""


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


def pages_in(span: PageSpan | None, count: int) -> range:
    """Of a PDF with `count` pages. No span stands for all of them."""
    if span is None:
        return range(count)
    if not span.first <= span.last < count:
        raise HardbarsError(f"its pages run from 1 to {count}")
    return range(span.first, span.last + 1)
