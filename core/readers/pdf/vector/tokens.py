"""A content stream as operators with their operands.

Most of a page is paths, so a whole run of path operators is given as one operand of `PATH`.
Every repetition in the pattern is possessive or bounded, so no input makes it backtrack far.
"""

import re
from collections.abc import Iterator
from typing import Any

from core.readers.pdf.vector.outline import Contour, curve_points

PATH = b"path"
PICTURE = b"BI"

_TOKEN = re.compile(
    rb"""\s*+(?:
      (?P<path>(?:(?:[-+.\d]++\s++){0,6}+(?:[mlcvyh]|re)(?![A-Za-z*])\s*+)++)
    | (?P<numbers>(?:[-+.\d]++\s*+)++)
    | (?P<picture>BI\s)
    | (?P<operator>[A-Za-z'"][A-Za-z*01]*+)
    | /(?P<name>[^\s/\[\]()<>{}%]*+)
    | (?P<string>\()
    | <<|>>
    | <(?P<hex>[^<>]*+)>?
    | %[^\r\n]*+
    | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_IN_STRING = re.compile(rb"\\.|[()]", re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}
_ESCAPED |= dict.fromkeys((b"\n", b"\r", b"\r\n"), b"")
_PICTURE_END = re.compile(rb"EI(?=\s+(?:Q|q|[-+.\d/])|\s*\Z)")
_NAME_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{2})")
_LARGEST = 1e9
_MAX_OPERANDS = 100_000


def operations(stream: bytes) -> Iterator[tuple[bytes, list[Any]]]:
    """Operands are floats, names as str with their slash, and strings as bytes, unnested."""
    operands: list[Any] = []
    at = 0
    while at < len(stream) and (token := _TOKEN.match(stream, at)):
        at, kind = token.end(), token.lastgroup
        if kind == "operator":
            yield token[kind], operands
            operands = []
        elif kind == "numbers":
            operands += map(_number, token[kind].split(None, _MAX_OPERANDS))
        elif kind == "path":
            yield PATH, [token[kind]]
            operands = []
        elif kind == "name":
            name = _NAME_ESCAPE.sub(lambda code: bytes([int(code[1], 16)]), token[kind])
            operands.append("/" + name.decode("utf-8", "replace"))
        elif kind == "hex":
            operands.append(hex_bytes(token[kind]))
        elif kind == "string":
            string, at = _string(stream, at)
            operands.append(string)
        elif kind == "picture":
            end = _PICTURE_END.search(stream, at)
            at = end.end() if end else len(stream)
            yield PICTURE, []
        if len(operands) > _MAX_OPERANDS:
            return


def hex_bytes(digits: bytes) -> bytes:
    text = re.sub(rb"[^0-9A-Fa-f]", b"", digits).decode()
    return bytes.fromhex(text + "0" * (len(text) % 2))


def path_contours(path: bytes) -> list[Contour]:
    """The points of each part of a path. Raises ValueError or IndexError if it is malformed."""
    contours: list[Contour] = []
    given: list[float] = []
    for word in path.split():
        if not word.isalpha():
            given.append(_number(word))
            continue
        points = list(zip(given[::2], given[1::2], strict=True))
        given = []
        if word == b"m":
            contours.append([points[0]])
        elif word == b"l":
            contours[-1].append(points[0])
        elif word == b"h":
            contours[-1].append(contours[-1][0])
        elif word == b"re":
            (x, y), (width, height) = points
            right, top = x + width, y + height
            contours.append([(x, y), (right, y), (right, top), (x, top), (x, y)])
        else:
            start = contours[-1][-1]
            if word != b"c":
                points = [start, *points] if word == b"v" else [*points, points[-1]]
            first, second, end = points
            contours[-1] += curve_points(start, first, second, end)
    return [contour for contour in contours if len(contour) > 1]


def _number(word: bytes) -> float:
    try:
        value = float(word)
    except ValueError:
        return 0.0
    return value if -_LARGEST < value < _LARGEST else 0.0


def _string(stream: bytes, start: int) -> tuple[bytes, int]:
    depth = 1
    for found in _IN_STRING.finditer(stream, start):
        depth += (found[0] == b"(") - (found[0] == b")")
        if depth == 0:
            return _ESCAPE.sub(_unescaped, stream[start : found.start()]), found.end()
    return b"", len(stream)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    if escape[1][0] in b"01234567":
        return bytes([int(escape[1], 8) % 256])
    return _ESCAPED.get(escape[1], escape[1])
