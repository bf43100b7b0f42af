"""The stored rows that stand on bars: marks, fingers, hands, practice and the place to resume."""

from dataclasses import dataclass
from sqlite3 import Connection

from core.store.fingerprint import Fingerprint
from core.store.identity import Identities
from core.store.owners import EVERYONE, ME
from core.store.records import Anchor


@dataclass(frozen=True)
class Entry:
    id: str
    kind: str
    anchor: Anchor
    written_at: str = ""
    text: str = ""
    tempo: float | None = None
    owner: str = ME


def read_entries(db: Connection, piece: int, owner: str) -> list[Entry]:
    """Everyone's and then the owner's, each with the oldest first."""
    editions = db.execute(
        "SELECT digest, bars FROM editions"
        " WHERE digest IN (SELECT edition FROM entries WHERE piece = ?)",
        (piece,),
    )
    by_digest = {digest: Fingerprint(digest, bars) for digest, bars in editions}
    rows = db.execute(
        "SELECT id, kind, edition, first, last, written_at, text, tempo, owner FROM entries"
        " WHERE piece = ? AND owner IN (?, ?) ORDER BY owner != ?, rowid",
        (piece, owner, EVERYONE, EVERYONE),
    )
    return [
        Entry(name, kind, Anchor(by_digest[digest], first, last), *rest)
        for name, kind, digest, first, last, *rest in rows
    ]


def kinds_of_others(db: Connection, piece: int, owner: str) -> dict[str, str]:
    """By id, the kind of each entry that is another player's alone."""
    query = "SELECT id, kind FROM entries WHERE piece = ? AND owner NOT IN (?, ?)"
    return dict(db.execute(query, (piece, owner, EVERYONE)))


def put_entry(db: Connection, piece: int, entry: Entry) -> None:
    anchor = entry.anchor
    Identities(db).keep(anchor.edition)
    place = anchor.edition.digest, anchor.first, anchor.last
    content = entry.written_at, entry.text, entry.tempo
    db.execute(
        "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (piece, entry.id, entry.kind, *place, *content, entry.owner),
    )


def delete_entries(db: Connection, piece: int, ids: list[str]) -> None:
    db.executemany("DELETE FROM entries WHERE piece = ? AND id = ?", [(piece, i) for i in ids])
