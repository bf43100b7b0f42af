"""What the library's table needs of the user's data, read for all pieces at once."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from sqlite3 import Connection

from core.model.annotation import Details
from core.store.owners import EVERYONE


@dataclass(frozen=True)
class Listing:
    details: Details
    part_count: int | None  # how many parts the score had when she chose among them
    tags: tuple[str, ...]
    edits_digest: int  # of her changes of hand and her corrections; 0 if there are none

    def details_for(self, part_count: int) -> Details:
        """Parts are chosen by position, which means nothing once parts are added or removed."""
        return self.details if part_count == self.part_count else replace(self.details, parts=())

    def reading_key(self, part_count: int) -> str:
        """Differs wherever her settings would have the file read differently. Empty for none."""
        details = self.details_for(part_count)
        settings = details.qpm, details.parts, self.edits_digest
        return repr(settings) if any(settings) else ""


def read_listings(db: Connection, owner: str, only: int | None = None) -> dict[int, Listing]:
    tags = defaultdict(list)
    for piece, tag in db.execute("SELECT * FROM tags WHERE piece = ifnull(?, piece)", (only,)):
        tags[piece].append(tag)
    hands = db.execute(
        "SELECT piece, group_concat(id) FROM entries"
        " WHERE kind IN ('hand', 'correction') AND piece = ifnull(?, piece) AND owner IN (?, ?)"
        " GROUP BY piece",
        (only, owner, EVERYONE),
    )
    digests = {piece: zlib.crc32(ids.encode()) for piece, ids in hands}
    rows = db.execute(
        "SELECT id, title, composer, level, qpm, parts, part_count FROM pieces"
        " WHERE id = ifnull(?, id)",
        (only,),
    )
    return {
        piece: Listing(
            Details(title, composer, level, qpm, tuple(map(int, parts.split()))),
            part_count,
            tuple(sorted(tags[piece], key=str.casefold)),
            digests.get(piece, 0),
        )
        for piece, title, composer, level, qpm, parts, part_count in rows
    }
