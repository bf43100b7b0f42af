"""The user's own data: marks, details, tags, practice, her player and her folders.

Every call is one transaction, may be made from any thread, and raises only HardbarsError.
A write waits for the disk, so a window makes it off the GUI thread.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from sqlite3 import Connection

from core.model.annotation import Annotation, AnnotationKind, Details
from core.model.bar_range import BarRange
from core.model.player import Player, Reach
from core.model.score import Score
from core.store.database import Database
from core.store.fingerprint import Fingerprint
from core.store.identity import Identities
from core.store.records import Anchor, Mark, PieceKey, Progress, Record, Resume, State, new_id
from core.support.folders import data_folder

MARK_KINDS = {
    "comment": AnnotationKind.COMMENT,
    "hard": AnnotationKind.HARD,
    "not hard": AnnotationKind.NOT_HARD,
}
KIND_NAMES = {kind: name for name, kind in MARK_KINDS.items()}
_RESUME, _LOOP = "resume", "loop"  # each is both the kind and the id of a piece's one such entry


@dataclass(frozen=True)
class Listing:
    """What the library's table shows of the user's data on a piece."""

    details: Details
    parts: int | None  # how many the score had when she chose one
    tags: tuple[str, ...]

    def details_for(self, parts: int) -> Details:
        """A part is chosen by position, which means nothing once parts are added or removed."""
        is_same = self.details.part is None or parts == self.parts
        return self.details if is_same else replace(self.details, part=None)


@dataclass(frozen=True)
class _Entry:
    """A row of anything that is anchored to bars."""

    id: str
    kind: str
    anchor: Anchor
    written_at: str = ""
    text: str = ""
    tempo: float | None = None


def saved_for(path: Path, score: Score) -> tuple[Details, tuple[Annotation, ...]]:
    """The user's details and placed marks for a piece. Nothing is created or changed."""
    record = Store().load(PieceKey.of(path, score))
    return record.details, record.annotations


def by_bar(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """In the order of `Record.marks`."""
    return tuple(sorted(marks, key=lambda m: (not m.bars, m.bars or (), m.kind.value, m.id)))


class Store:
    def __init__(self) -> None:
        self.database = Database(data_folder() / "library.sqlite")

    def revision(self) -> int:
        """Changes with every write, by any window."""
        with self.database.reading() as db:
            return int(db.execute("SELECT revision FROM profile").fetchone()[0])

    def follow(self, pieces: Sequence[PieceKey]) -> None:
        """Take note of files that have been moved or edited, so that the next edit is small too."""
        with self.database.reading() as db:
            stale = list(filter(Identities(db).is_stale, pieces))
        if stale:
            with self.database.writing() as db:
                # Moved files first, lest one be mistaken for the origin of a similar piece.
                known = {digest for (digest,) in db.execute("SELECT digest FROM editions")}
                for piece in sorted(stale, key=lambda each: each.fingerprint.digest not in known):
                    Identities(db).follow(piece)

    def load(self, piece: PieceKey) -> Record:
        with self.database.reading() as db:
            found = Identities(db).find(piece)
            if found is None:
                return Record()
            listing, entries = _listings(db, found)[found], _entries(db, found)
        placed = [(entry, entry.anchor.bars_in(piece)) for entry in entries]
        marks = (
            Mark(MARK_KINDS[each.kind], each.anchor, bars, each.written_at, each.text, each.id)
            for each, bars in placed
            if each.kind in MARK_KINDS
        )
        practice = {
            bars: Progress(*bars, State(each.kind), each.tempo)
            for each, bars in placed
            if bars and each.kind in list(State)
        }
        return Record(
            listing.details_for(piece.parts),
            listing.tags,
            by_bar(marks),
            tuple(practice[bars] for bars in sorted(practice)),
            _resume({each.id: (each, bars) for each, bars in placed}),
        )

    def listings(self) -> dict[str, Listing]:
        """For all pieces, by the digest of each of their editions."""
        with self.database.reading() as db:
            listings = _listings(db)
            editions = db.execute("SELECT digest, piece FROM editions WHERE piece NOT NULL")
            return {digest: listings[piece] for digest, piece in editions}

    def change_marks(self, piece: PieceKey, remove: Iterable[Mark], add: Iterable[Mark]) -> None:
        """Other marks stay as they are, whichever window made them."""
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            _delete(db, found, [mark.id for mark in remove])
            for mark in add:
                kind = KIND_NAMES[mark.kind]
                _put(db, found, _Entry(mark.id, kind, mark.anchor, mark.written_at, mark.text))

    def change_details(self, piece: PieceKey, old: Details, new: Details) -> None:
        """Stores only what differs, so that another window's change to the rest is kept."""
        changes = {name: now for name, now in asdict(new).items() if now != getattr(old, name)}
        if "part" in changes:
            changes["parts"] = piece.parts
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
            earlier = (each for each in _entries(db, found) if each.kind in list(State))
            _delete(db, found, [each.id for each in earlier if each.anchor.bars_in(piece) == bars])
            anchor = Anchor(piece.fingerprint, *bars)
            _put(db, found, _Entry(new_id(), practice.state.value, anchor, tempo=practice.tempo))

    def set_resume(self, piece: PieceKey, resume: Resume) -> None:
        with self.database.writing() as db:
            found = Identities(db).claim(piece)
            # To the end, so that if the bar goes, the next one left is the place.
            place = Anchor(piece.fingerprint, resume.bar, len(piece.fingerprint.bars) - 1)
            _put(db, found, _Entry(_RESUME, _RESUME, place, tempo=resume.tempo))
            _delete(db, found, [_LOOP])
            if resume.loop:
                _put(db, found, _Entry(_LOOP, _LOOP, Anchor(piece.fingerprint, *resume.loop)))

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


def _listings(db: Connection, only: int | None = None) -> dict[int, Listing]:
    tags = defaultdict(list)
    for piece, tag in db.execute("SELECT * FROM tags WHERE piece = ifnull(?, piece)", (only,)):
        tags[piece].append(tag)
    return {
        piece: Listing(Details(*details), parts, tuple(sorted(tags[piece], key=str.casefold)))
        for piece, *details, parts in db.execute(
            "SELECT * FROM pieces WHERE id = ifnull(?, id)", (only,)
        )
    }


def _entries(db: Connection, piece: int) -> list[_Entry]:
    rows = db.execute(
        "SELECT id, kind, digest, bars, first, last, written_at, text, tempo"
        " FROM entries JOIN editions ON edition = digest"
        " WHERE entries.piece = ? ORDER BY entries.rowid",
        (piece,),
    )
    return [
        _Entry(name, kind, Anchor(Fingerprint(digest, bars), first, last), *rest)
        for name, kind, digest, bars, first, last, *rest in rows
    ]


def _put(db: Connection, piece: int, entry: _Entry) -> None:
    anchor = entry.anchor
    Identities(db).keep(anchor.edition)
    place = anchor.edition.digest, anchor.first, anchor.last
    db.execute(
        "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (piece, entry.id, entry.kind, *place, entry.written_at, entry.text, entry.tempo),
    )


def _delete(db: Connection, piece: int, ids: list[str]) -> None:
    db.executemany("DELETE FROM entries WHERE piece = ? AND id = ?", [(piece, i) for i in ids])


def _resume(placed: dict[str, tuple[_Entry, BarRange | None]]) -> Resume | None:
    if _RESUME not in placed:
        return None
    entry, bars = placed[_RESUME]
    loop = placed[_LOOP][1] if _LOOP in placed else None
    return Resume(bars[0] if bars else 0, loop, entry.tempo or 1.0)
