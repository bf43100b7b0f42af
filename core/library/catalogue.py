"""The cache of summaries, by content, and of which file has which content."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import astuple, dataclass, fields
from typing import TypeVar

from core.library.summary import Summary
from core.store.listings import Listing
from core.support.cache import versioned_folder
from core.support.errors import HardbarsError

T = TypeVar("T")

_COLUMNS = [field.name for field in fields(Summary)]
_SCHEMA = f"""
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp, content, failure);
    CREATE TABLE IF NOT EXISTS summaries (content TEXT PRIMARY KEY, {", ".join(_COLUMNS)});
"""


@dataclass(frozen=True)
class File:
    path: str  # not a Path, which takes longer to make than the rest of a row
    stamp: str  # changes whenever the file does
    content: str = ""  # a digest of its bytes
    failure: str = ""  # why it could not be read


def variant(content: str, listing: Listing | None, part_count: int) -> str:
    """The key of the summary at the user's own tempo, parts and hands."""
    return content + listing.reading_key(part_count) if listing else content


def files() -> list[File]:
    rows = _run(lambda db: db.execute("SELECT * FROM files").fetchall())
    return [File(os.fsdecode(row[0]), row[1], row[2], os.fsdecode(row[3])) for row in rows]


def digests() -> dict[str, tuple[str, int]]:
    """For each summary, its edition's digest and its count of parts."""
    rows = _run(lambda db: db.execute("SELECT content, digest, parts FROM summaries").fetchall())
    return {content: (digest, parts) for content, digest, parts in rows}


def summaries() -> dict[str, Summary]:
    return _run(lambda db: {r[0]: Summary(*r[1:]) for r in db.execute("SELECT * FROM summaries")})


def summary(content: str) -> Summary | None:
    query = "SELECT * FROM summaries WHERE content = ?"
    row = _run(lambda db: db.execute(query, (content,)).fetchone())
    return Summary(*row[1:]) if row else None


def add(new_files: Iterable[File], new_summaries: Mapping[str, Summary]) -> None:
    # A failure names its file, whose name need not be valid text.
    rows = [(os.fsencode(f.path), f.stamp, f.content, os.fsencode(f.failure)) for f in new_files]

    def write(db: sqlite3.Connection) -> None:
        db.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", rows)
        db.executemany(
            f"REPLACE INTO summaries VALUES (?{', ?' * len(_COLUMNS)})",
            [(content, *astuple(each)) for content, each in new_summaries.items()],
        )

    _run(write)


def forget(paths: Iterable[str]) -> None:
    """Remove these files. Their summaries stay, for when they turn up elsewhere."""
    rows = [(os.fsencode(path),) for path in paths]
    _run(lambda db: db.executemany("DELETE FROM files WHERE path = ?", rows))


def _run(task: Callable[[sqlite3.Connection], T]) -> T:
    """Run a task in one transaction. A missing, outdated or damaged cache is started afresh."""
    path = versioned_folder("catalogue") / "catalogue.sqlite"

    def attempt() -> T:
        with closing(sqlite3.connect(path, timeout=30)) as db, db:
            db.executescript(_SCHEMA)
            return task(db)

    try:
        try:
            return attempt()
        except sqlite3.OperationalError:
            raise  # a full disk or a lock, which deleting would not mend
        except sqlite3.DatabaseError:
            path.unlink(missing_ok=True)
            return attempt()
    except (OSError, sqlite3.DatabaseError) as error:
        raise HardbarsError(f"Cannot use the library's cache in {path.parent}: {error}.") from error
