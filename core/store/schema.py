"""The tables of the user's library, and the steps from each released version to the next.

A new library takes the same steps from nothing, so that it cannot differ from an upgraded one.
A released step is never changed. docs/storage.md says what each table holds.
"""

from sqlite3 import Connection

APPLICATION_ID = int.from_bytes(b"HBar")

# Paths are blobs, because a file's name need not be valid text.
_VERSION_1 = (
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
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_VERSION_2 = (
    """CREATE TABLE displaced (path BLOB NOT NULL, edition TEXT NOT NULL REFERENCES editions,
        PRIMARY KEY (path, edition))""",
    "ALTER TABLE pieces RENAME COLUMN parts TO part_count",
    "ALTER TABLE pieces ADD COLUMN parts TEXT NOT NULL DEFAULT ''",
    "UPDATE pieces SET parts = part WHERE part NOT NULL",
    "ALTER TABLE pieces DROP COLUMN part",
    "ALTER TABLE entries ADD COLUMN owner TEXT NOT NULL DEFAULT ''",
    """CREATE TABLE pupils (id TEXT PRIMARY KEY, name TEXT NOT NULL, right_reach INTEGER,
        left_reach INTEGER, level REAL)""",
    """CREATE TABLE assignments (piece INTEGER NOT NULL REFERENCES pieces, id TEXT NOT NULL,
        owner TEXT NOT NULL, place INTEGER NOT NULL, path BLOB NOT NULL, title TEXT NOT NULL,
        status TEXT NOT NULL, note TEXT NOT NULL, PRIMARY KEY (piece, id))""",
)
_STEPS = (_VERSION_1, _VERSION_2)
VERSION = len(_STEPS)


def upgrade(connection: Connection, version: int) -> None:
    """From `version`, where 0 is an empty database, to the present one."""
    for step in _STEPS[version:]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {VERSION}")
