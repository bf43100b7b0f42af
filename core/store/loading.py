"""Making a player's Record of a piece from the stored rows."""

import json
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection

from core.model.annotation import AnnotationKind
from core.model.score import Hand
from core.store.edits import EDIT_KINDS, edit_from_json
from core.store.entries import Entry, read_entries
from core.store.identity import Identities
from core.store.listings import read_listings
from core.store.records import Edit, Mark, PageCorrection, PieceKey, Progress, Record, Resume, State

MARK_KINDS = {
    "comment": AnnotationKind.COMMENT,
    "hard": AnnotationKind.HARD,
    "not hard": AnnotationKind.NOT_HARD,
}
KIND_NAMES = {kind: name for name, kind in MARK_KINDS.items()}
RESUME, LOOP = "resume", "loop"  # an owner has one of each on a piece, whose id is kind + owner


def by_bar(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """In the order of `Record.marks`."""
    return tuple(sorted(marks, key=lambda m: (not m.bars, m.bars or (), m.kind.value, m.id)))


def read_record(db: Connection, piece: PieceKey, owner: str) -> Record:
    identities = Identities(db)
    others = identities.displaced(piece)
    displaced = tuple(mark for other in others for mark in read_stored_marks(db, other, owner))
    if (found := identities.by_notes(piece)) is None:
        return Record(displaced=displaced)
    listing = read_listings(db, owner, found)[found]
    entries = read_entries(db, found, owner)
    own = [each for each in entries if each.owner == owner]
    marks = by_bar(mark.placed_in(piece) for mark in read_stored_marks(db, found, owner))
    copied = {(mark.kind, mark.bars, mark.text) for mark in marks}
    practice = {
        bars: Progress(*bars, State(each.kind), each.tempo)
        for each in own
        if each.kind in list(State) and (bars := each.anchor.bars_in(piece))
    }
    return Record(
        listing.details_for(piece.parts),
        listing.tags,
        marks,
        tuple(practice[bars] for bars in sorted(practice)),
        _resume({each.kind: each for each in own}, piece),
        tuple(m for m in displaced if (m.kind, m.copied_to(piece).bars, m.text) not in copied),
        tuple(_edit(each, owner).placed_in(piece) for each in entries if each.kind in EDIT_KINDS),
    )


def read_stored_marks(db: Connection, piece: int, owner: str) -> list[Mark]:
    """Not yet placed in any edition."""
    return [
        Mark(MARK_KINDS[e.kind], e.anchor, None, e.written_at, e.text, e.id, e.owner != owner)
        for e in read_entries(db, piece, owner)
        if e.kind in MARK_KINDS
    ]


def _edit(entry: Entry, owner: str) -> Edit:
    edit = edit_from_json(json.loads(entry.text), entry.anchor.edition)
    is_shared = entry.owner != owner and not isinstance(edit, PageCorrection)
    return replace(edit, id=entry.id, is_shared=is_shared)


def _resume(by_kind: dict[str, Entry], piece: PieceKey) -> Resume | None:
    if (entry := by_kind.get(RESUME)) is None:
        return None
    bars = entry.anchor.bars_in(piece)
    loop = by_kind[LOOP].anchor.bars_in(piece) if LOOP in by_kind else None
    hand = Hand[entry.text.upper()] if entry.text else None
    return Resume(bars.first if bars else 0, loop, entry.tempo or 1.0, hand)
