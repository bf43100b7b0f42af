"""A player's ordered list of pieces."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from core.readers.books import file_of
from core.store.identity import Identities
from core.store.records import PieceKey, new_id
from core.store.store import Store


class Status(StrEnum):
    PLANNED = "planned"
    CURRENT = "current"
    DONE = "done"


@dataclass(frozen=True)
class Assignment:
    path: Path  # where the piece is now, or where it was last seen
    title: str
    status: Status = Status.PLANNED
    note: str = ""
    is_missing: bool = False  # no known file holds its music any more
    id: str = field(default_factory=new_id)


class Assignments:
    """Those of the store's owner. Each follows its music, as marks do, when the file is moved."""

    def __init__(self, store: Store) -> None:
        self._store, self._database, self._owner = store, store.database, store.owner

    def all(self) -> tuple[Assignment, ...]:
        with self._database.reading() as db:
            rows = db.execute(
                "SELECT listed.id, listed.path, files.path,"
                " ifnull(nullif(pieces.title, ''), listed.title), status, note"
                " FROM assignments AS listed JOIN pieces ON pieces.id = listed.piece"
                " LEFT JOIN editions ON editions.piece = listed.piece"
                " LEFT JOIN files ON edition = digest"
                " WHERE owner = ? ORDER BY place, listed.id, listed.path IS NOT files.path",
                (self._owner,),
            ).fetchall()
        # Several files may hold the music. The one that was listed comes first, while it is there.
        found: dict[str, Assignment] = {}
        for name, listed, held, title, status, note in rows:
            is_there = held is not None and os.path.exists(file_of(_path(held)))
            if name not in found or (is_there and found[name].is_missing):
                path = _path(held if is_there else listed)
                found[name] = Assignment(path, title, Status(status), note, not is_there, name)
        return tuple(found.values())

    def is_held_by(self, assignment: Assignment, piece: PieceKey) -> bool:
        """Whether a file still holds the listed piece, and has not been saved over with another."""
        with self._store.reading_for(piece) as db:
            query = "SELECT 1 FROM assignments WHERE piece = ? AND id = ?"
            found = Identities(db).by_notes(piece)
            return db.execute(query, (found, assignment.id)).fetchone() is not None

    def add(self, piece: PieceKey, assignment: Assignment) -> str:
        """At the end, unless the piece is on the list already. Gives its id on the list."""
        with self._database.writing() as db:
            found = Identities(db).claim(piece)
            # An edited copy, or a piece of a book, inherits the row of the file that it came from.
            # While that file is known, the row stands for it and not for this piece.
            db.execute(
                "DELETE FROM assignments WHERE piece = :piece AND owner = :owner AND id IN"
                " (SELECT id FROM assignments AS listed JOIN editions USING (piece)"
                " JOIN files ON edition = digest AND files.path = listed.path"
                " WHERE listed.piece != :piece)",
                {"piece": found, "owner": self._owner},
            )
            listed, place = db.execute(
                "SELECT max(CASE WHEN piece = ? THEN id END), ifnull(max(place) + 1, 0)"
                " FROM assignments WHERE owner = ?",
                (found, self._owner),
            ).fetchone()
            if listed is None:
                where = self._owner, place, os.fsencode(piece.path)
                what = assignment.title, assignment.status.value, assignment.note
                db.execute(
                    "INSERT INTO assignments VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (found, assignment.id, *where, *what),
                )
        return listed or assignment.id

    def change(self, assignment: Assignment) -> None:
        """Its status and its note."""
        with self._database.writing() as db:
            db.execute(
                "UPDATE assignments SET status = ?, note = ? WHERE id = ?",
                (assignment.status.value, assignment.note, assignment.id),
            )

    def reorder(self, assignments: Sequence[Assignment]) -> None:
        with self._database.writing() as db:
            places = enumerate(each.id for each in assignments)
            db.executemany("UPDATE assignments SET place = ? WHERE id = ?", places)

    def remove(self, assignment: Assignment) -> None:
        """The marks on the piece are kept."""
        with self._database.writing() as db:
            db.execute("DELETE FROM assignments WHERE id = ?", (assignment.id,))


def _path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))
