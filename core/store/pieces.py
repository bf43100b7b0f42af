"""Making, copying and removing stored pieces with all of their data.

The tables are found from the schema, so a new one with a `piece` column is never left behind.
"""

from sqlite3 import Connection

_TABLES_OF_PIECES = """
    SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name = 'piece' AND tables.name != 'editions'
"""


def create(db: Connection) -> int:
    return int(db.execute("INSERT INTO pieces DEFAULT VALUES RETURNING id").fetchone()[0])


def copy_data(db: Connection, origin: int, heir: int) -> None:
    """Where both have a detail, or a row under one key, the heir keeps its own."""
    for column in _columns(db, "pieces", but="id"):
        db.execute(
            f"UPDATE pieces SET {column} = (SELECT {column} FROM pieces WHERE id = ?)"
            f" WHERE id = ? AND ifnull({column}, '') = ''",
            (origin, heir),
        )
    for table in _tables(db):
        columns = ", ".join(_columns(db, table, but="piece"))
        db.execute(
            f"INSERT OR IGNORE INTO {table} (piece, {columns})"
            f" SELECT ?, {columns} FROM {table} WHERE piece = ? ORDER BY rowid",
            (heir, origin),
        )


def dissolve(db: Connection, piece: int, heir: int) -> None:
    """Remove a piece whose data has been copied. Its editions become the heir's."""
    db.execute("UPDATE editions SET piece = ? WHERE piece = ?", (heir, piece))
    for table in _tables(db):
        db.execute(f"DELETE FROM {table} WHERE piece = ?", (piece,))
    db.execute("DELETE FROM pieces WHERE id = ?", (piece,))


def is_blank(db: Connection, piece: int) -> bool:
    """Whether she has only looked at it: no more is stored than the place to resume."""
    details = " || ".join(f"ifnull({name}, '')" for name in _columns(db, "pieces", but="id"))
    queries = [f"SELECT 1 FROM pieces WHERE id = :piece AND {details} != ''"]
    for table in _tables(db):
        only_hers = " AND kind NOT IN ('resume', 'loop')" if table == "entries" else ""
        queries.append(f"SELECT 1 FROM {table} WHERE piece = :piece{only_hers}")
    return db.execute(" UNION ALL ".join(queries), {"piece": piece}).fetchone() is None


def _tables(db: Connection) -> list[str]:
    return [name for (name,) in db.execute(_TABLES_OF_PIECES)]


def _columns(db: Connection, table: str, but: str) -> list[str]:
    query = "SELECT name FROM pragma_table_info(?) WHERE name != ?"
    return [name for (name,) in db.execute(query, (table, but))]
