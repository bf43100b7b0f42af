"""A teacher's pupils."""

from dataclasses import dataclass, field

from core.model.player import Player, Reach
from core.store.database import Database, Transaction
from core.store.records import new_id

LONGEST_NAME = 100


@dataclass(frozen=True)
class Pupil:
    name: str
    player: Player = Player()
    id: str = field(default_factory=new_id)  # the owner of her marks


class Pupils:
    def __init__(self, database: Database | Transaction) -> None:
        self._database = database

    def all(self) -> tuple[Pupil, ...]:
        """By name."""
        with self._database.reading() as db:
            rows = db.execute("SELECT name, right_reach, left_reach, level, id FROM pupils")
            pupils = [
                Pupil(name, Player(Reach(right, left), level), owner)
                for name, right, left, level, owner in rows
            ]
        return tuple(sorted(pupils, key=lambda pupil: pupil.name.casefold()))

    def named(self, name: str) -> Pupil | None:
        return next((each for each in self.all() if is_same_name(each.name, name)), None)

    def save(self, pupil: Pupil) -> None:
        """Add her, or change her name, reach and level."""
        reach = pupil.player.reach
        with self._database.writing() as db:
            db.execute(
                "REPLACE INTO pupils VALUES (?, ?, ?, ?, ?)",
                (pupil.id, pupil.name, reach.right, reach.left, pupil.player.level),
            )

    def remove(self, pupil: Pupil) -> None:
        """With all of her marks, her progress and her list of pieces."""
        with self._database.writing() as db:
            db.execute("DELETE FROM pupils WHERE id = ?", (pupil.id,))
            for table in ("entries", "assignments"):
                db.execute(f"DELETE FROM {table} WHERE owner = ?", (pupil.id,))


def is_same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
