"""Turning bytes into text."""

import os
import re
import unicodedata
from functools import lru_cache

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030")
# A score is nearly all ASCII markup, which would drown the few words that tell its encoding.
_WORDS = re.compile(rb"[\x80-\xff][^<\n\t]*")
_DIGITS = re.compile(r"\d+")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters whose accent Unicode does not part from them, and signs that are typed otherwise.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "♭": "b", "♯": "#"}
)


def decode(data: bytes) -> str:
    """In whichever encoding its words suggest."""
    import chardet

    found = chardet.detect(b" ".join(_WORDS.findall(data)), include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def readable(file_name: str) -> str:
    """A file's name as text. Old disks and archives hold names that are not UTF-8."""
    return decode(os.fsencode(file_name)) if re.search("[\udc80-\udcff]", file_name) else file_name


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)


@lru_cache(maxsize=50_000)
def natural_order(text: str) -> str:
    """A key by which no. 2 sorts before no. 10."""
    return _DIGITS.sub(lambda number: number[0].zfill(8), fold(text).lstrip("\"'“«([ "))
