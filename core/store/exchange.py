"""A piece's marks as a file, for a teacher to hand to a pupil.

It holds no tags, since those may be other pupils' names, and no path.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.store.alignment import is_edit
from core.store.edits import edit_from_json, edit_to_json
from core.store.fingerprint import Fingerprint
from core.store.loading import KIND_NAMES, MARK_KINDS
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
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.limits import MAX_BARS, MEGABYTE

_FORMAT, _VERSION = "Hardbars marks", 2
_MOST_MEGABYTES = 10


def write_marks(target: Path, piece: PieceKey, title: str, record: Record) -> None:
    document = {"format": _FORMAT, "version": _VERSION, **marks_to_json(piece, title, record)}
    text = json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    with replacing(target) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


def marks_to_json(piece: PieceKey, title: str, record: Record) -> dict[str, Any]:
    return {
        "title": title,
        "marks": [
            {
                "kind": KIND_NAMES[mark.kind],
                "bars": mark.bars,
                "written_at": mark.written_at,
                "text": mark.text,
            }
            for mark in record.marks_in_force
        ],
        "edits": [edit_to_json(edit) for edit in _in_this_edition(piece, record)],
        "digest": piece.fingerprint.digest,
        "fingerprint": base64.b64encode(piece.fingerprint.packed).decode(),
    }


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
    with refusing(path, "a file of marks"):
        if path.stat().st_size > _MOST_MEGABYTES * MEGABYTE:
            raise HardbarsError(f"it is over {_MOST_MEGABYTES} MB, which no file of marks is")
        return marks_from_json(checked_json(path.read_bytes(), _FORMAT, _VERSION), piece)


@contextmanager
def refusing(path: Path, what: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading an imported file into one sentence."""
    try:
        yield
    except HardbarsError as error:
        cause = str(error).removesuffix(".")
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, zlib.error):
        cause = f"it is damaged, or is not {what} from Hardbars"
    else:
        return
    raise HardbarsError(f"Cannot import {path.name}: {cause}.")


def checked_json(data: bytes, form: str, version: int) -> Any:
    document = json.loads(data)
    if document["format"] != form:
        raise ValueError(document["format"])
    if document["version"] > version:
        raise HardbarsError("a newer Hardbars wrote it, so update Hardbars")
    return document


def marks_from_json(document: Any, piece: PieceKey) -> MarksFile:
    """Call it within `refusing`."""
    edition = Fingerprint(
        checked_text(document["digest"]), base64.b64decode(document["fingerprint"])
    )
    if not (0 < len(edition.bars) <= MAX_BARS and _is_consistent(edition, piece)):
        raise ValueError(len(edition.bars))
    marks = [_mark(fields, edition) for fields in document["marks"]]
    is_same = is_edit(edition, piece.edition)
    placed = [mark.placed_in(piece) if is_same else mark.copied_to(piece) for mark in marks]
    edits = [edit_from_json(fields, edition) for fields in document.get("edits", ())]
    edits = [edit.placed_in(piece) for edit in edits if is_same]
    return MarksFile(checked_text(document["title"]), placed, edits, is_same)


def _is_consistent(edition: Fingerprint, piece: PieceKey) -> bool:
    return edition != piece.fingerprint or len(edition.bars) == len(piece.fingerprint.bars)


def _mark(fields: Any, edition: Fingerprint) -> Mark:
    first, last = fields["bars"] or (-1, -1)
    if not (type(first) is type(last) is int and -1 <= first <= last < len(edition.bars)):
        raise ValueError(first, last)
    anchor = Anchor(edition, first, last)
    texts = checked_text(fields["written_at"]), checked_text(fields["text"])
    return Mark(MARK_KINDS[fields["kind"]], anchor, None, *texts)


def checked_text(value: Any) -> str:
    """Raises TypeError or ValueError for anything that SQLite could not hold as text."""
    return str.encode(value).decode()
