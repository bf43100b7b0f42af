"""The user's own data: marks, details, tags, practice, her player and her folders.

Every call is one transaction, may be made from any thread, and raises only HardbarsError.
A write waits for the disk, so a window makes it off the GUI thread.
"""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection

from core.model.annotation import AnnotationKind, Details
from core.model.bar_range import BarRange
from core.model.player import Player, Reach
from core.store.database import Database, Transaction, in_memory
from core.store.edits import EDIT_KINDS, edit_bars, edit_from_json, edit_to_json
from core.store.entries import (
    Entry,
    delete_entries,
    put_entry,
    read_entries,
)
from core.store.identity import Identities
from core.store.listings import Listing, read_listings
from core.store.merging import merged_marks
from core.store.records import (
    Anchor,
    Edit,
    Mark,
    PieceKey,
    Progress,
    Record,
    Resume,
    State,
    new_id,
)

MARK_KINDS = {
    "comment": AnnotationKind.COMMENT,
    "hard": AnnotationKind.HARD,
    "not hard": AnnotationKind.NOT_HARD,
}
KIND_NAMES = {kind: name for name, kind in MARK_KINDS.items()}
_RESUME, _LOOP = "resume", "loop"  # each is both the kind and the id of a piece's one such entry


def by_bar(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """In the order of `Record.marks`."""
    return tuple(sorted(marks, key=lambda m: (not m.bars, m.bars or (), m.kind.value, m.id)))


class Store:
    def __init__(self, database: Database | Transaction | None = None) -> None:
        self.database = database or Database()

    def revision(self) -> int:
        """Changes with every write, by any window."""
        with self.database.reading() as db:
            return int(db.execute("SELECT revision FROM profile").fetchone()[0])

    def stale(self, pieces: Iterable[PieceKey]) -> list[PieceKey]:
        """Those whose files have been moved or edited since the store last saw them."""
        with self.database.reading() as db:
            return list(filter(Identities(db).is_stale, pieces))

    def follow(self, pieces: Sequence[PieceKey]) -> None:
        """Take note of files that have been moved or edited, so that the next edit is small too."""
        if stale := self.stale(pieces):
            with self.database.writing() as db:
                # Moved files first, lest one be mistaken for the origin of a similar piece.
                known = {digest for (digest,) in db.execute("SELECT digest FROM editions")}
                for piece in sorted(stale, key=lambda each: each.fingerprint.digest not in known):
                    Identities(db).follow(piece)

    def load(self, piece: PieceKey) -> Record:
        """Changes nothing: a file that has been moved or edited is followed in a copy."""
        with self.database.reading() as db:
            if not Identities(db).is_stale(piece):
                return _record(db, piece)
            with in_memory(db) as copy:
                Identities(copy).follow(piece)
                return _record(copy, piece)

    def listings(self) -> dict[str, Listing]:
        """For all pieces, by the digest of each of their editions."""
        with self.database.reading() as db:
            listings = read_listings(db)
            editions = db.execute("SELECT digest, piece FROM editions WHERE piece NOT NULL")
            return {digest: listings[piece] for digest, piece in editions}

    def known_pages(self) -> list[Path]:
        """The real paths of the PDFs, and the pieces in them, that she has worked on."""
        with self.database.reading() as db:
            rows = db.execute("SELECT path FROM files WHERE edition LIKE 'p%' ORDER BY path")
            return [Path(os.fsdecode(path)) for (path,) in rows]

    def change_marks(self, piece: PieceKey, remove: Iterable[Mark], add: Iterable[Mark]) -> None:
        """Other marks stay as they are, and so do words that another window has added to these."""
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            outcome = merged_marks(_marks(db, found), remove, add)
            delete_entries(db, found, list(outcome))
            for mark in filter(None, outcome.values()):
                kind = KIND_NAMES[mark.kind]
                put_entry(db, found, Entry(mark.id, kind, mark.anchor, mark.written_at, mark.text))

    def change_edits(self, piece: PieceKey, remove: Iterable[Edit], add: Iterable[Edit]) -> None:
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            delete_entries(db, found, [edit.id for edit in remove])
            for edit in add:
                fields, anchor = edit_to_json(edit), Anchor(edit.edition, *edit_bars(edit))
                put_entry(
                    db, found, Entry(edit.id, fields["kind"], anchor, text=json.dumps(fields))
                )

    def forget_displaced(self, piece: PieceKey) -> None:
        """Stop offering the marks of what the file held before. They stay with their own music."""
        with self.database.writing() as db:
            Identities(db).follow(piece)
            db.execute("DELETE FROM displaced WHERE path = ?", (os.fsencode(piece.path),))

    def change_details(self, piece: PieceKey, old: Details, new: Details) -> None:
        """Stores only what differs, so that another window's change to the rest is kept."""
        changes = {name: now for name, now in asdict(new).items() if now != getattr(old, name)}
        if "parts" in changes:
            changes |= {"parts": " ".join(map(str, new.parts)), "part_count": piece.parts}
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            for column, value in changes.items():
                db.execute(f"UPDATE pieces SET {column} = ? WHERE id = ?", (value, found))

    def change_tags(
        self, pieces: Iterable[PieceKey], remove: Iterable[str] = (), add: Iterable[str] = ()
    ) -> None:
        with self.database.writing() as db:
            found = [Identities(db).claim(piece) for piece in pieces]
            db.executemany(
                "DELETE FROM tags WHERE piece = ? AND tag = ?",
                [(each, tag) for tag in remove for each in found],
            )
            db.executemany(
                "REPLACE INTO tags VALUES (?, ?)", [(each, tag) for tag in add for each in found]
            )

    def set_practice(self, piece: PieceKey, practice: Progress) -> None:
        """Replaces what was kept for exactly those bars."""
        bars = practice.bars
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            earlier = (each for each in read_entries(db, found) if each.kind in list(State))
            delete_entries(
                db, found, [each.id for each in earlier if each.anchor.bars_in(piece) == bars]
            )
            anchor = Anchor(piece.fingerprint, *bars)
            put_entry(
                db, found, Entry(new_id(), practice.state.value, anchor, tempo=practice.tempo)
            )

    def set_resume(self, piece: PieceKey, resume: Resume) -> None:
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            # To the end, so that if the bar goes, the next one left is the place.
            place = Anchor(piece.fingerprint, resume.bar, piece.edition.bar_count - 1)
            put_entry(db, found, Entry(_RESUME, _RESUME, place, tempo=resume.tempo))
            delete_entries(db, found, [_LOOP])
            if resume.loop:
                put_entry(db, found, Entry(_LOOP, _LOOP, Anchor(piece.fingerprint, *resume.loop)))

    def player(self) -> Player:
        with self.database.reading() as db:
            right, left, level = db.execute(
                "SELECT right_reach, left_reach, level FROM profile"
            ).fetchone()
        return Player(Reach(right, left), level)

    def set_player(self, player: Player) -> None:
        with self.database.writing() as db:
            db.execute(
                "UPDATE profile SET right_reach = ?, left_reach = ?, level = ?",
                (player.reach.right, player.reach.left, player.level),
            )

    def folders(self) -> list[Path]:
        with self.database.reading() as db:
            rows = db.execute("SELECT path FROM folders ORDER BY path")
            return [Path(os.fsdecode(path)) for (path,) in rows]

    def add_folder(self, folder: Path) -> None:
        """Unless one of the library's folders holds it already."""
        if not any(map(folder.is_relative_to, self.folders())):
            with self.database.writing() as db:
                db.execute("REPLACE INTO folders VALUES (?)", (os.fsencode(folder),))

    def remove_folder(self, folder: Path) -> None:
        """Her data on the pieces in it is kept."""
        with self.database.writing() as db:
            db.execute("DELETE FROM folders WHERE path = ?", (os.fsencode(folder),))


def _record(db: Connection, piece: PieceKey) -> Record:
    identities = Identities(db)
    displaced = tuple(mark for other in identities.displaced(piece) for mark in _marks(db, other))
    if (found := identities.by_notes(piece)) is None:
        return Record(displaced=displaced)
    listing = read_listings(db, found)[found]
    entries = read_entries(db, found)
    edits = [
        replace(edit_from_json(json.loads(each.text), each.anchor.edition), id=each.id)
        for each in entries
        if each.kind in EDIT_KINDS
    ]
    placed = [(e, e.anchor.bars_in(piece)) for e in entries if e.kind not in EDIT_KINDS]
    practice = {
        bars: Progress(*bars, State(each.kind), each.tempo)
        for each, bars in placed
        if bars and each.kind in list(State)
    }
    return Record(
        listing.details_for(piece.parts),
        listing.tags,
        by_bar(mark.placed_in(piece) for mark in _marks(db, found)),
        tuple(practice[bars] for bars in sorted(practice)),
        _resume({each.id: (each, bars) for each, bars in placed}),
        displaced,
        tuple(edit.placed_in(piece) for edit in edits),
    )


def _marks(db: Connection, piece: int) -> list[Mark]:
    """Not yet placed in any edition."""
    return [
        Mark(MARK_KINDS[each.kind], each.anchor, None, each.written_at, each.text, each.id)
        for each in read_entries(db, piece)
        if each.kind in MARK_KINDS
    ]


def _resume(placed: dict[str, tuple[Entry, BarRange | None]]) -> Resume | None:
    if _RESUME not in placed:
        return None
    entry, bars = placed[_RESUME]
    loop = placed[_LOOP][1] if _LOOP in placed else None
    return Resume(bars[0] if bars else 0, loop, entry.tempo or 1.0)
