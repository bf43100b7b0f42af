"""A piece's marks as a file, for a teacher to hand to a pupil.

It holds no tags, since those may be other pupils' names, and no path.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.store.alignment import is_edit
from core.store.edits import edit_from_json, edit_to_json
from core.store.fingerprint import Fingerprint
from core.store.records import (
    Anchor,
    EasierPhrase,
    Edit,
    Mark,
    NoteMark,
    NoteMarkKind,
    PieceKey,
    Record,
)
from core.store.store import KIND_NAMES, MARK_KINDS
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.limits import MAX_BARS, MEGABYTE

_FORMAT, _VERSION = "Hardbars marks", 2
_MOST_MEGABYTES = 10


def write_marks(target: Path, piece: PieceKey, title: str, record: Record) -> None:
    document = {
        "format": _FORMAT,
        "version": _VERSION,
        "title": title,
        "marks": [
            {
                "kind": KIND_NAMES[mark.kind],
                "bars": mark.bars,
                "written_at": mark.written_at,
                "text": mark.text,
            }
            for mark in record.marks
        ],
        "edits": [edit_to_json(edit) for edit in _in_this_edition(piece, record)],
        "digest": piece.fingerprint.digest,
        "fingerprint": base64.b64encode(piece.fingerprint.packed).decode(),
    }
    text = json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    with replacing(target) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


def _in_this_edition(piece: PieceKey, record: Record) -> Iterator[Edit]:
    for kind in NoteMarkKind:
        for address, value in record.values(kind).items():
            yield NoteMark(kind, piece.fingerprint, address, value)
    for said in record.page_corrections:
        yield replace(said, bar=min(said.bar, piece.edition.bar_count - 1))
    for each in record.easier:
        phrase = replace(each.phrase, bars=each.bars, rewrite=each.rewrite)
        yield EasierPhrase(piece.fingerprint, phrase, frozenset(each.restored_notes))


@dataclass(frozen=True)
class MarksFile:
    title: str
    marks: list[Mark]
    edits: list[Edit]  # none where they are for other music
    is_for_this_piece: bool  # if not, the marks are on the same bar positions, to be offered


def read_marks(path: Path, piece: PieceKey) -> MarksFile:
    """The file's marks, placed in this edition of the piece."""

    def refusal(cause: str) -> HardbarsError:
        return HardbarsError(f"Cannot import {path.name}: {cause}.")

    try:
        if path.stat().st_size > _MOST_MEGABYTES * MEGABYTE:
            raise refusal(f"it is over {_MOST_MEGABYTES} MB, which no file of marks is")
        document = json.loads(path.read_bytes())
        if document["format"] != _FORMAT:
            raise ValueError(document["format"])
        if document["version"] > _VERSION:
            raise refusal("a newer Hardbars wrote it, so update Hardbars")
        edition = Fingerprint(_text(document["digest"]), base64.b64decode(document["fingerprint"]))
        if not (0 < len(edition.bars) <= MAX_BARS and _is_consistent(edition, piece)):
            raise ValueError(len(edition.bars))
        marks = [_mark(fields, edition) for fields in document["marks"]]
        is_same = is_edit(edition, piece.edition)
        placed = [mark.placed_in(piece) if is_same else mark.copied_to(piece) for mark in marks]
        edits = [edit_from_json(fields, edition) for fields in document.get("edits", ())]
        edits = [edit.placed_in(piece) for edit in edits if is_same]
        return MarksFile(_text(document["title"]), placed, edits, is_same)
    except OSError as error:
        raise refusal((error.strerror or str(error)).lower()) from error
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError, zlib.error) as error:
        raise refusal("it is damaged, or is not a file of marks from Hardbars") from error


def _is_consistent(edition: Fingerprint, piece: PieceKey) -> bool:
    return edition != piece.fingerprint or len(edition.bars) == len(piece.fingerprint.bars)


def _mark(fields: Any, edition: Fingerprint) -> Mark:
    first, last = fields["bars"] or (-1, -1)
    if not (type(first) is type(last) is int and -1 <= first <= last < len(edition.bars)):
        raise ValueError(first, last)
    anchor = Anchor(edition, first, last)
    texts = _text(fields["written_at"]), _text(fields["text"])
    return Mark(MARK_KINDS[fields["kind"]], anchor, None, *texts)


def _text(value: Any) -> str:
    """Raises TypeError or ValueError for anything that SQLite could not hold as text."""
    return str.encode(value).decode()
