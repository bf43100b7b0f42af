"""Which stored piece a file holds.

An edition is one exact set of notes. A piece is an edition and those that edits made from it.
Two files that exist side by side are one piece only if they are the same edition.
"""

import os
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection

from core.readers.books import file_of, place_in_book
from core.store import pieces
from core.store.alignment import align, is_edit, untouched_share
from core.store.fingerprint import Fingerprint
from core.store.records import PieceKey

# A file that was both moved and edited has only its notes to vouch for it.
_MOVED_LIKENESS, _MOVED_UNTOUCHED = 0.75, 0.5


class Identities:
    """Lives for one transaction."""

    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def by_notes(self, piece: PieceKey) -> int | None:
        """The piece that has exactly these notes. Unless the file `is_stale`, that is its piece."""
        query = "SELECT (SELECT piece FROM editions WHERE digest = ?)"
        found: int | None = self._db.execute(query, (piece.fingerprint.digest,)).fetchone()[0]
        return found

    def is_stale(self, piece: PieceKey) -> bool:
        """Whether `follow` has anything to note."""
        seen, found = self._last_seen(piece.path), self.by_notes(piece)
        if seen[0] != piece.fingerprint if seen else found is not None:
            return True
        return bool(self._moved_origin(piece, found) or (found is None and self._book_of(piece)))

    def follow(self, piece: PieceKey) -> int | None:
        """Note that the file now holds this music, and give its piece if it has one."""
        path, found = os.fsencode(piece.path), self.by_notes(piece)
        origin = None
        if (seen := self._last_seen(piece.path)) and seen[0] != piece.fingerprint:
            if seen[1] == found or is_edit(seen[0], piece.edition):
                origin = seen[1]
            else:
                self._db.execute("REPLACE INTO displaced VALUES (?, ?)", (path, seen[0].digest))
        origin = origin or self._moved_origin(piece, found)
        if origin and origin != found:
            found = self._inherit(origin, found, piece)
        elif found and self._is_held_otherwise(found, piece):
            found = self._inherit(found, None, piece)
        if found is None and (book := self._book_of(piece)):
            found = self._share_of_book(book, piece)
        if found is None:
            self._db.execute("DELETE FROM files WHERE path = ?", (path,))
        else:
            self._link(piece, found)
        return found

    def claim(self, piece: PieceKey) -> int:
        """As `follow`, but music that is new to the store gets a piece."""
        if (found := self.follow(piece)) is None:
            self._link(piece, found := pieces.create(self._db))
        return found

    def keep(self, edition: Fingerprint) -> None:
        self._db.execute(
            "INSERT OR IGNORE INTO editions (digest, bars) VALUES (?, ?)",
            (edition.digest, edition.packed),
        )

    def displaced(self, piece: PieceKey) -> list[int]:
        """The other pieces that this file has held, and that no file holds now."""
        rows = self._db.execute(
            "SELECT DISTINCT piece FROM displaced JOIN editions ON edition = digest WHERE path = ?",
            (os.fsencode(piece.path),),
        )
        found = self.by_notes(piece)
        return [
            other
            for (other,) in rows.fetchall()
            if other != found and not self._is_held_otherwise(other, piece)
        ]

    def _inherit(self, origin: int, found: int | None, piece: PieceKey) -> int:
        """Give the file the data of the piece that it was made from, beside any of its own."""
        is_held = self._is_held_otherwise(origin, piece)
        if found is None and not is_held:
            return origin
        heir = found or pieces.create(self._db)
        pieces.copy_data(self._db, origin, heir)
        if not is_held:
            pieces.dissolve(self._db, origin, heir)
        return heir

    def _moved_origin(self, piece: PieceKey, found: int | None) -> int | None:
        """A piece whose files are all gone, for a file that has no data of its own to speak of."""
        if found is not None and not pieces.is_blank(self._db, found):
            return None
        likeness, origin = max(
            (
                (align(edition, piece.edition).likeness, missing)
                for edition, missing in self._missing
                if missing != found
                and untouched_share(edition, piece.fingerprint) >= _MOVED_UNTOUCHED
            ),
            default=(0.0, None),
        )
        return origin if likeness >= _MOVED_LIKENESS else None

    def _book_of(self, piece: PieceKey) -> int | None:
        """The piece that the whole file was, if that held this tune, alone or among others."""
        file, number = place_in_book(piece.path)
        seen = self._last_seen(file) if number else None
        return seen[1] if seen and untouched_share(seen[0], piece.fingerprint) >= 0.75 else None

    def _share_of_book(self, book: int, piece: PieceKey) -> int:
        """A new piece with the book's data, less what stands on the bars of its other tunes."""
        pieces.copy_data(self._db, book, heir := pieces.create(self._db))
        rows = self._db.execute(
            "SELECT id, digest, bars, first, last FROM entries JOIN editions ON edition = digest"
            " WHERE entries.piece = ?",
            (heir,),
        )
        for name, digest, bars, first, last in rows.fetchall():
            if align(Fingerprint(digest, bars), piece.edition).place(first, last) is None:
                self._db.execute("DELETE FROM entries WHERE piece = ? AND id = ?", (heir, name))
        return heir

    @cached_property
    def _missing(self) -> list[tuple[Fingerprint, int]]:
        files = self._db.execute("SELECT path, piece FROM files JOIN editions ON edition = digest")
        present = {piece for path, piece in files if _is_present(path)}
        rows = self._db.execute("SELECT digest, bars, piece FROM editions WHERE piece NOT NULL")
        return [(Fingerprint(*row[:2]), row[2]) for row in rows if row[2] not in present]

    def _last_seen(self, path: Path) -> tuple[Fingerprint, int] | None:
        row = self._db.execute(
            "SELECT digest, bars, piece FROM files JOIN editions ON edition = digest"
            " WHERE path = ?",
            (os.fsencode(path),),
        ).fetchone()
        return (Fingerprint(*row[:2]), row[2]) if row else None

    def _is_held_otherwise(self, found: int, piece: PieceKey) -> bool:
        others = self._db.execute(
            "SELECT path FROM files JOIN editions ON edition = digest"
            " WHERE piece = ? AND digest != ? AND path != ?",
            (found, piece.fingerprint.digest, os.fsencode(piece.path)),
        )
        return any(_is_present(path) for (path,) in others.fetchall())

    def _link(self, piece: PieceKey, found: int) -> None:
        digest = piece.fingerprint.digest
        self.keep(piece.fingerprint)
        self._db.execute("UPDATE editions SET piece = ? WHERE digest = ?", (found, digest))
        self._db.execute("REPLACE INTO files VALUES (?, ?)", (os.fsencode(piece.path), digest))


def _is_present(path: bytes) -> bool:
    return os.path.exists(file_of(Path(os.fsdecode(path))))
