"""The SQLite file that holds the user's data: the only way into it."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path

from core.store import schema
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.folders import data_folder

_WAIT_SECONDS = 10  # for another window's write


class DamagedError(HardbarsError):
    """The file is not a sound Hardbars database."""


class Database:
    """Each transaction has a connection of its own, so any thread or window may start one."""

    def __init__(self, path: Path | None = None) -> None:
        """By default, the user's own library."""
        self.path = (path or data_folder() / "library.sqlite").absolute()
        self._is_checked = False  # for damage, which takes too long to do at every transaction

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Creates and changes nothing: a missing or older database is brought up in memory."""
        with self._explaining("read"), self._connect(self.path.exists()) as connection:
            connection.execute("BEGIN")
            if (version := self._version(connection)) == schema.VERSION:
                yield connection
            else:
                with in_memory(connection if version else None) as copy:
                    schema.upgrade(copy, version)
                    yield copy

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes reach the disk, or none does. That includes an upgrade."""
        with self._explaining("save to"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connect() as connection:
                connection.execute("BEGIN IMMEDIATE")
                if (version := self._version(connection)) < schema.VERSION:
                    if version:
                        self._keep_copy()
                    schema.upgrade(connection, version)
                yield connection
                connection.execute("UPDATE profile SET revision = random()")
                connection.execute("COMMIT")

    def is_empty(self) -> bool:
        """Whether the file is missing, or has never been written to."""
        with self._explaining("read"), self._connect(self.path.exists()) as connection:
            return not self._version(connection)

    def copy_from(self, original: sqlite3.Connection) -> None:
        """Replace everything, in one transaction."""
        with self._explaining("write"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connect() as connection:
                original.backup(connection)

    def name_for_copy(self, occasion: str) -> Path:
        """A free name beside the database, such as "before-restore-2027-01-04-1.sqlite"."""
        names = (f"before-{occasion}-{date.today()}-{number}.sqlite" for number in count(1))
        return next(path for name in names if not (path := self.path.with_name(name)).exists())

    def _keep_copy(self) -> None:
        with (
            replacing(self.name_for_copy("upgrade")) as scratch,
            self._connect() as original,
            closing(sqlite3.connect(scratch)) as copy,
        ):
            original.backup(copy)

    def _connect(self, on_disk: bool = True) -> closing[sqlite3.Connection]:
        # By its plain path, since SQLite refuses the URI of a file on a Windows share.
        name = self.path if on_disk else ":memory:"
        return closing(sqlite3.connect(name, timeout=_WAIT_SECONDS, isolation_level=None))

    def _version(self, connection: sqlite3.Connection) -> int:
        """0 for an empty database."""
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not (application or version or tables):
            return 0
        if version > schema.VERSION and application == schema.APPLICATION_ID:
            raise HardbarsError(
                f"{self.path} was written by a newer Hardbars, and has been left as it is. "
                "Update Hardbars to use it."
            )
        if application != schema.APPLICATION_ID or version < 1:
            raise self._damaged()
        if not self._is_checked and connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise self._damaged()
        self._is_checked = True
        return int(version)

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


@dataclass(frozen=True)
class Transaction:
    """Stands in for a Database within one of its transactions, so that changes can share it."""

    connection: sqlite3.Connection

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return nullcontext(self.connection)

    writing = reading


@contextmanager
def in_memory(original: sqlite3.Connection | None) -> Iterator[sqlite3.Connection]:
    """A copy of a database, or an empty one, which may be changed and is then thrown away."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        if original:
            original.backup(copy)
        yield copy
