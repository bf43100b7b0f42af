"""The SQLite file that holds the user's data: its schema, and the only way into it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from core.support.errors import HardbarsError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"HBar")
_WAIT_SECONDS = 10  # for another window's write

# Paths are blobs, because a file's name need not be valid text.
_SCHEMA = (
    """CREATE TABLE pieces (id INTEGER PRIMARY KEY, title TEXT NOT NULL DEFAULT '',
        composer TEXT NOT NULL DEFAULT '', level REAL, qpm REAL, part INTEGER, parts INTEGER)""",
    """CREATE TABLE editions (digest TEXT PRIMARY KEY, bars BLOB NOT NULL,
        piece INTEGER REFERENCES pieces)""",
    "CREATE TABLE files (path BLOB PRIMARY KEY, edition TEXT NOT NULL REFERENCES editions)",
    """CREATE TABLE entries (piece INTEGER NOT NULL REFERENCES pieces, id TEXT NOT NULL,
        kind TEXT NOT NULL, edition TEXT NOT NULL REFERENCES editions, first INTEGER NOT NULL,
        last INTEGER NOT NULL, written_at TEXT NOT NULL, text TEXT NOT NULL, tempo REAL,
        PRIMARY KEY (piece, id))""",
    """CREATE TABLE tags (piece INTEGER NOT NULL REFERENCES pieces, tag TEXT NOT NULL,
        PRIMARY KEY (piece, tag))""",
    "CREATE TABLE folders (path BLOB PRIMARY KEY)",
    """CREATE TABLE profile (right_reach INTEGER, left_reach INTEGER, level REAL,
        revision INTEGER NOT NULL)""",
    "INSERT INTO profile (revision) VALUES (0)",
    "CREATE INDEX editions_by_piece ON editions (piece)",
    "CREATE INDEX files_by_edition ON files (edition)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class DamagedError(HardbarsError):
    """The file is not a sound Hardbars database."""


class Database:
    """Each transaction has a connection of its own, so any thread or window may start one."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._is_checked = False

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Creates nothing: where there is no database yet, it reads an empty one."""
        with self._explaining("read"):
            if self.path.exists():
                # Not "ro": a reader must be able to roll back the write of a killed window.
                with self._connect("rw") as connection:
                    connection.execute("BEGIN")
                    if self._has_schema(connection):
                        yield connection
                        return
            with closing(sqlite3.connect(":memory:")) as connection:
                _create(connection)
                yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes reach the disk, or none does."""
        with self._explaining("save to"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connect("rwc") as connection:
                connection.execute("BEGIN IMMEDIATE")
                if not self._has_schema(connection):
                    _create(connection)
                yield connection
                connection.execute("UPDATE profile SET revision = random()")
                connection.execute("COMMIT")

    def copy_from(self, original: sqlite3.Connection) -> None:
        """Replace everything, in one transaction."""
        with self._explaining("write"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connect("rwc") as connection:
                original.commit()
                original.backup(connection)

    def _connect(self, mode: str) -> closing[sqlite3.Connection]:
        address = f"{self.path.as_uri()}?mode={mode}"
        return closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True))

    def _has_schema(self, connection: sqlite3.Connection) -> bool:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not (application or version or tables):
            return False
        if version > SCHEMA_VERSION and application == _APPLICATION_ID:
            raise HardbarsError(
                f"{self.path} was written by a newer Hardbars, and has been left as it is. "
                "Update Hardbars to use it."
            )
        if (application, version) != (_APPLICATION_ID, SCHEMA_VERSION):
            raise self._damaged()
        if not self._is_checked and connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise self._damaged()
        self._is_checked = True
        return True

    def _damaged(self) -> DamagedError:
        return DamagedError(
            f"{self.path} is damaged or is not Hardbars's, and has been left as it is. "
            "Restore a backup, or move that file away to start afresh."
        )

    @contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise HardbarsError(f"Cannot {verb} {self.path}: {error.strerror}.") from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged() from error
            cause = {
                sqlite3.SQLITE_FULL: "the disk is full",
                sqlite3.SQLITE_IOERR: "the disk is full or failing",
                sqlite3.SQLITE_BUSY: "another program is holding it",
                sqlite3.SQLITE_READONLY: "it is read-only",
            }.get(code, error)
            raise HardbarsError(f"Cannot {verb} {self.path}: {cause}.") from error


def _create(connection: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        connection.execute(statement)
