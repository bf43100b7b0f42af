"""What is selected: a run of bars, and perhaps some notes in them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.model.bar_range import BarRange

if TYPE_CHECKING:
    from core.store.alignment import Alignment
    from core.store.records import Record


@dataclass(frozen=True)
class Selection:
    """Bar positions. The anchor stays put while shift moves the other end."""

    anchor: int
    end: int
    notes: tuple[int, ...] = ()  # rows of `Score.played`; the arrow keys go on from the first

    @property
    def first(self) -> int:
        return min(self.anchor, self.end)

    @property
    def last(self) -> int:
        return max(self.anchor, self.end)

    @property
    def bars(self) -> BarRange:
        return BarRange(self.first, self.last)


def moved_selection(selection: Selection | None, alignment: Alignment) -> Selection | None:
    if selection is None or (bars := alignment.place(*selection.bars)) is None:
        return None
    return (
        Selection(*bars) if selection.anchor <= selection.end else Selection(bars.last, bars.first)
    )


def resumed(record: Record) -> tuple[float, Selection | None]:
    """The practice tempo and the selection with which she left the piece."""
    if (resume := record.resume) is None:
        return 1.0, None
    if resume.loop:
        return resume.tempo, Selection(resume.loop.last, resume.loop.first)
    return resume.tempo, Selection(resume.bar, resume.bar) if resume.bar else None
