"""The stored rows that stand on bars: marks, practice, and the place to resume."""

from dataclasses import dataclass
from sqlite3 import Connection

from core.store.fingerprint import Fingerprint
from core.store.identity import Identities
from core.store.records import Anchor


@dataclass(frozen=True)
class Entry:
    id: str
    kind: str
    anchor: Anchor
    written_at: str = ""
    text: str = ""
    tempo: float | None = None


def read_entries(db: Connection, piece: int) -> list[Entry]:
    rows = db.execute(
        "SELECT id, kind, digest, bars, first, last, written_at, text, tempo"
        " FROM entries JOIN editions ON edition = digest"
        " WHERE entries.piece = ? ORDER BY entries.rowid",
        (piece,),
    )
    return [
        Entry(name, kind, Anchor(Fingerprint(digest, bars), first, last), *rest)
        for name, kind, digest, bars, first, last, *rest in rows
    ]


def put_entry(db: Connection, piece: int, entry: Entry) -> None:
    anchor = entry.anchor
    Identities(db).keep(anchor.edition)
    place = anchor.edition.digest, anchor.first, anchor.last
    db.execute(
        "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (piece, entry.id, entry.kind, *place, entry.written_at, entry.text, entry.tempo),
    )


def delete_entries(db: Connection, piece: int, ids: list[str]) -> None:
    db.executemany("DELETE FROM entries WHERE piece = ? AND id = ?", [(piece, i) for i in ids])
