"""Turning bytes into text."""

import os
import re

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030")
# A score is nearly all ASCII markup, which would drown the few words that tell its encoding.
_WORDS = re.compile(rb"[\x80-\xff][^<\n\t]*")


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(b" ".join(_WORDS.findall(data)), include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def readable(file_name: str) -> str:
    """A file's name as text. Old disks and archives hold names that are not UTF-8."""
    return decode(os.fsencode(file_name)) if re.search("[\udc80-\udcff]", file_name) else file_name


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
