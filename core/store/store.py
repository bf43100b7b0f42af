"""The user's own data: marks, details, tags, practice, her player and her folders.

Every call is one transaction, may be made from any thread, and raises only HardbarsError.
A write waits for the disk, so a window makes it off the GUI thread.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection

from core.model.annotation import Details
from core.model.player import Player, Reach
from core.store.database import Database, Transaction, in_memory
from core.store.edits import edit_bars, edit_to_json
from core.store.entries import Entry, delete_entries, kinds_of_others, put_entry, read_entries
from core.store.identity import Identities
from core.store.listings import Listing, read_listings
from core.store.loading import KIND_NAMES, LOOP, MARK_KINDS, RESUME, read_record, read_stored_marks
from core.store.merging import merged_marks
from core.store.owners import EVERYONE, ME
from core.store.pupils import Pupils
from core.store.records import (
    Anchor,
    Edit,
    Mark,
    PageCorrection,
    PieceKey,
    Progress,
    Record,
    Resume,
    State,
    new_id,
)


class Store:
    """As one player sees it: with her own marks and everyone's, and with no other player's."""

    def __init__(self, database: Database | Transaction | None = None, owner: str = ME) -> None:
        self.database, self.owner = database or Database(), owner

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

    @contextmanager
    def reading_for(self, piece: PieceKey) -> Iterator[Connection]:
        """Changes nothing: a file that has been moved or edited is followed in a copy.

        A Transaction follows it in place, since SQLite would wait for ever to copy what it writes.
        """
        with self.database.reading() as db:
            if not Identities(db).is_stale(piece):
                yield db
                return
            is_writing = isinstance(self.database, Transaction)
            with nullcontext(db) if is_writing else in_memory(db) as followed:
                Identities(followed).follow(piece)
                yield followed

    def load(self, piece: PieceKey) -> Record:
        with self.reading_for(piece) as db:
            return read_record(db, piece, self.owner)

    def listings(self) -> dict[str, Listing]:
        """For all pieces, by the digest of each of their editions."""
        with self.database.reading() as db:
            listings = read_listings(db, self.owner)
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
            outcome = merged_marks(read_stored_marks(db, found, self.owner), remove, add)
            for name in kinds_of_others(db, found, self.owner):  # taken over in another window
                outcome.pop(name, None)
            delete_entries(db, found, list(outcome))
            for mark in filter(None, outcome.values()):
                content = KIND_NAMES[mark.kind], mark.anchor, mark.written_at, mark.text
                put_entry(db, found, Entry(mark.id, *content, owner=self._owner_of(mark)))

    def change_edits(self, piece: PieceKey, remove: Iterable[Edit], add: Iterable[Edit]) -> None:
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            taken = kinds_of_others(db, found, self.owner)
            delete_entries(db, found, [edit.id for edit in remove if edit.id not in taken])
            for edit in (each for each in add if each.id not in taken):
                fields, anchor = edit_to_json(edit), Anchor(edit.edition, *edit_bars(edit))
                entry = Entry(edit.id, fields["kind"], anchor, text=json.dumps(fields))
                put_entry(db, found, replace(entry, owner=self._owner_of(edit)))

    def forget_displaced(self, piece: PieceKey, unless_others_have_marks: bool = False) -> None:
        """Stop offering the marks of what the file held before. They stay with their own music."""
        with self.database.writing() as db:
            (identities := Identities(db)).follow(piece)
            if unless_others_have_marks and any(
                kind in MARK_KINDS
                for earlier in identities.displaced(piece)
                for kind in kinds_of_others(db, earlier, self.owner).values()
            ):
                return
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
        bars, owner = practice.bars, self.owner
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            earlier = [
                each.id
                for each in read_entries(db, found, owner)
                if each.owner == owner
                and each.kind in list(State)
                and each.anchor.bars_in(piece) == bars
            ]
            delete_entries(db, found, earlier)
            entry = Entry(new_id(), practice.state.value, Anchor(piece.fingerprint, *bars))
            put_entry(db, found, replace(entry, tempo=practice.tempo, owner=owner))

    def set_resume(self, piece: PieceKey, resume: Resume) -> None:
        owner, hand = self.owner, "" if resume.hand is None else resume.hand.name.lower()
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            # To the end, so that if the bar goes, the next one left is the place.
            place = Anchor(piece.fingerprint, resume.bar, piece.edition.bar_count - 1)
            put_entry(
                db, found, Entry(RESUME + owner, RESUME, place, "", hand, resume.tempo, owner)
            )
            delete_entries(db, found, [LOOP + owner])
            if resume.loop:
                loop = Anchor(piece.fingerprint, *resume.loop)
                put_entry(db, found, Entry(LOOP + owner, LOOP, loop, owner=owner))

    def player(self) -> Player:
        if self.owner != ME:
            pupils = Pupils(self.database).all()
            return next((each.player for each in pupils if each.id == self.owner), Player())
        with self.database.reading() as db:
            right, left, level = db.execute(
                "SELECT right_reach, left_reach, level FROM profile"
            ).fetchone()
        return Player(Reach(right, left), level)

    def set_player(self, player: Player) -> None:
        values = player.reach.right, player.reach.left, player.level
        columns = "right_reach = ?, left_reach = ?, level = ?"
        with self.database.writing() as db:
            if self.owner == ME:
                db.execute(f"UPDATE profile SET {columns}", values)
            else:
                db.execute(f"UPDATE pupils SET {columns} WHERE id = ?", (*values, self.owner))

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

    def _owner_of(self, written: Mark | Edit) -> str:
        return EVERYONE if written.is_shared or isinstance(written, PageCorrection) else self.owner
