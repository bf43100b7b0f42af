"""Where the user wants a file read otherwise than Hardbars would read it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.model.note_address import NoteAddress


@dataclass(frozen=True)
class Overrides:
    qpm: float | None = None  # the opening tempo
    parts: tuple[int, ...] = ()  # the pianist's, from 0; none leaves the choice to Hardbars
    hands: tuple[tuple[NoteAddress, int], ...] = ()  # notes, each with the Hand that plays it

    @property
    def on_notes(self) -> Overrides:
        """Only those that change how the notes are drawn."""
        return replace(self, qpm=None)

    def over(self, others: Overrides) -> Overrides:
        """These, with `others` filling in what these leave open."""
        return Overrides(
            self.qpm or others.qpm, self.parts or others.parts, self.hands or others.hands
        )
