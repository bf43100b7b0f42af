"""A change to the notes of some bars, as plain data that can be stored and applied later."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.model.note_address import NoteAddress
from core.model.score import Hand


class NewNote(NamedTuple):
    """A note that is added or changed. Time is in `note_address.TICKS`."""

    bar: int  # position
    tick: int  # from the bar's start
    length: int  # which may reach into later bars
    pitch_midi: int
    spelling_fifths: int
    hand: Hand
    replaces: NoteAddress | None = None  # the removed note that it is a changed form of
    keeps_signs: bool = False  # that note's trill, turn or arpeggio sign

    @property
    def is_in_place(self) -> bool:
        """Whether the key that it replaces is still struck, by some hand, at the same moment."""
        return self.replaces is not None and self.replaces[:3] == (*self[:2], self.pitch_midi)


@dataclass(frozen=True)
class Rewrite:
    """A note that changes is both removed and added."""

    removed: tuple[NoteAddress, ...] = ()
    added: tuple[NewNote, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.removed or self.added)

    def __add__(self, other: "Rewrite") -> "Rewrite":
        return Rewrite(self.removed + other.removed, self.added + other.added)

    def without(self, restored: Collection[NoteAddress]) -> "Rewrite":
        """The same, but leaving these notes as they were.

        A note that was brought forward in time stays too, since the beat would lack it.
        """
        return Rewrite(
            tuple(address for address in self.removed if address not in restored),
            tuple(
                note._replace(replaces=None) if note.replaces in restored else note
                for note in self.added
                if not (
                    note.replaces in restored and note.replaces and note.replaces[:2] == note[:2]
                )
            ),
        )

    def shifted(self, bars: int) -> "Rewrite":
        """The same change so many bars later, for a file in which bars were added or cut."""

        def shift(address: NoteAddress) -> NoteAddress:
            return address._replace(bar=address.bar + bars)

        return Rewrite(
            tuple(map(shift, self.removed)),
            tuple(
                note._replace(bar=note.bar + bars, replaces=note.replaces and shift(note.replaces))
                for note in self.added
            ),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "removed": [list(address) for address in self.removed],
            "added": [
                note._asdict()
                | {"hand": note.hand.name.lower(), "replaces": note.replaces and [*note.replaces]}
                for note in self.added
            ],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Rewrite":
        """Keys that it does not know are ignored. Raises KeyError, TypeError or ValueError."""
        return cls(tuple(map(_address, data["removed"])), tuple(map(_new_note, data["added"])))


def _address(numbers: list[int]) -> NoteAddress:
    return NoteAddress(*map(int, numbers))


def _new_note(data: Mapping[str, Any]) -> NewNote:
    bar, tick, length, pitch, spelling = (int(data[name]) for name in NewNote._fields[:5])
    replaces = _address(data["replaces"]) if data.get("replaces") else None
    hand = {"right": Hand.RIGHT, "left": Hand.LEFT}[data["hand"]]
    return NewNote(
        bar, tick, length, pitch, spelling, hand, replaces, bool(data.get("keeps_signs"))
    )
