"""Which stored piece a file holds.

An edition is one exact set of notes. A piece is an edition and those that edits made from it.
Two files that exist side by side are one piece only if they are the same edition.
"""

import os
from functools import cached_property
from sqlite3 import Connection

from core.store.fingerprint import Fingerprint, align, is_edit, untouched_share
from core.store.records import PieceKey

# A file that was both moved and edited has only its notes to vouch for it.
_MOVED_LIKENESS, _MOVED_UNTOUCHED = 0.75, 0.5


class Identities:
    """Lives for one transaction."""

    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def find(self, piece: PieceKey) -> int | None:
        for way in (self._by_notes, self._by_path, self._among_missing):
            if (found := way(piece)) is not None:
                return found
        return None

    def is_stale(self, piece: PieceKey) -> bool:
        """Whether `follow` has anything to note."""
        seen = self._last_seen(piece)
        if seen is None:
            return self.find(piece) is not None
        return seen[0] != piece.fingerprint

    def follow(self, piece: PieceKey) -> int | None:
        """Note that the file now holds this music, and give its piece if it has one."""
        found = self.find(piece)
        if found is None:
            self._db.execute("DELETE FROM files WHERE path = ?", (os.fsencode(piece.path),))
            return None
        if self._is_held_otherwise(found, piece):
            found = self._fork(found)
        self._link(piece, found)
        return found

    def claim(self, piece: PieceKey) -> int:
        """As `follow`, but music that is new to the store gets a piece."""
        found = self.follow(piece)
        if found is None:
            (found,) = self._db.execute("INSERT INTO pieces DEFAULT VALUES RETURNING id").fetchone()
            self._link(piece, found)
        return found

    def keep(self, edition: Fingerprint) -> None:
        self._db.execute(
            "INSERT OR IGNORE INTO editions (digest, bars) VALUES (?, ?)",
            (edition.digest, edition.packed),
        )

    def _by_notes(self, piece: PieceKey) -> int | None:
        query = "SELECT (SELECT piece FROM editions WHERE digest = ?)"
        found: int | None = self._db.execute(query, (piece.fingerprint.digest,)).fetchone()[0]
        return found

    def _by_path(self, piece: PieceKey) -> int | None:
        seen = self._last_seen(piece)
        return seen[1] if seen and is_edit(seen[0], piece.fingerprint) else None

    def _among_missing(self, piece: PieceKey) -> int | None:
        likeness, found = max(
            (
                (align(edition, piece.fingerprint).likeness, missing)
                for edition, missing in self._missing
                if untouched_share(edition, piece.fingerprint) >= _MOVED_UNTOUCHED
            ),
            default=(0.0, None),
        )
        return found if likeness >= _MOVED_LIKENESS else None

    @cached_property
    def _missing(self) -> list[tuple[Fingerprint, int]]:
        files = self._db.execute("SELECT path, piece FROM files JOIN editions ON edition = digest")
        present = {piece for path, piece in files if os.path.exists(path)}  # noqa: PTH110
        rows = self._db.execute("SELECT digest, bars, piece FROM editions WHERE piece NOT NULL")
        return [(Fingerprint(*row[:2]), row[2]) for row in rows if row[2] not in present]

    def _last_seen(self, piece: PieceKey) -> tuple[Fingerprint, int] | None:
        row = self._db.execute(
            "SELECT digest, bars, piece FROM files JOIN editions ON edition = digest"
            " WHERE path = ?",
            (os.fsencode(piece.path),),
        ).fetchone()
        return (Fingerprint(*row[:2]), row[2]) if row else None

    def _is_held_otherwise(self, found: int, piece: PieceKey) -> bool:
        others = self._db.execute(
            "SELECT path FROM files JOIN editions ON edition = digest"
            " WHERE piece = ? AND digest != ? AND path != ?",
            (found, piece.fingerprint.digest, os.fsencode(piece.path)),
        )
        return any(os.path.exists(path) for (path,) in others.fetchall())  # noqa: PTH110

    def _fork(self, original: int) -> int:
        """A copy that has been edited takes the data along, and goes its own way."""
        copy: int = self._db.execute(
            "INSERT INTO pieces SELECT NULL, title, composer, level, qpm, part, parts"
            " FROM pieces WHERE id = ? RETURNING id",
            (original,),
        ).fetchone()[0]
        self._db.execute(
            "INSERT INTO entries SELECT ?, id, kind, edition, first, last, written_at, text, tempo"
            " FROM entries WHERE piece = ?",
            (copy, original),
        )
        self._db.execute(
            "INSERT INTO tags SELECT ?, tag FROM tags WHERE piece = ?", (copy, original)
        )
        return copy

    def _link(self, piece: PieceKey, found: int) -> None:
        digest = piece.fingerprint.digest
        self.keep(piece.fingerprint)
        self._db.execute("UPDATE editions SET piece = ? WHERE digest = ?", (found, digest))
        self._db.execute("REPLACE INTO files VALUES (?, ?)", (os.fsencode(piece.path), digest))
