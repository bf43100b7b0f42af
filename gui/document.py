"""The piece on show and what the user is doing with it. Every panel reads and changes this."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.annotation import Annotation, Details
from core.engraving.system import System
from gui.pages.heat import HeatView

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis


@dataclass(frozen=True)
class Selection:
    """Bar positions. The anchor stays put while shift moves the other end."""

    anchor: int
    end: int

    @property
    def first(self) -> int:
        return min(self.anchor, self.end)

    @property
    def last(self) -> int:
        return max(self.anchor, self.end)


class Document(QObject):
    opened = Signal()  # another file, or the same one saved again, now has its analysis
    analysed = Signal()  # follows `opened`, and any change of tempo or part
    systems_changed = Signal()
    details_changed = Signal()
    selection_changed = Signal()
    appearance_changed = Signal()  # heat, annotations or highlighted notes
    cursor_moved = Signal()
    told = Signal(str)  # a sentence for the banner above the score

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.analysis: Analysis | None = None
        self.systems: tuple[System, ...] = ()
        self.details = Details()
        self.selection: Selection | None = None
        self.heat = HeatView()
        self.highlighted: frozenset[int] = frozenset()  # `Notes.source`
        self.cursor_quarter: float | None = None  # where playback is
        self._annotations: dict[str, tuple[Annotation, ...]] = {}

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return tuple(each for group in self._annotations.values() for each in group)

    def open(self, path: Path, analysis: Analysis) -> None:
        if path != self.path:
            self.details, self.selection = Details(), None
        self.path, self.analysis = path, analysis
        self.highlighted, self.cursor_quarter = frozenset(), None
        self._annotations.clear()
        if self.selection and self.selection.last >= len(analysis.bar_levels):
            self.selection = None
        self.opened.emit()
        self.analysed.emit()
        self.selection_changed.emit()

    def set_analysis(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.analysed.emit()

    def set_tempo(self, factor: float) -> None:
        if self.analysis and factor != self.analysis.tempo:
            self.set_analysis(self.analysis.at_tempo(factor))

    def set_systems(self, systems: tuple[System, ...]) -> None:
        self.systems = systems
        self.systems_changed.emit()

    def set_details(self, details: Details) -> None:
        if details != self.details:
            self.details = details
            self.details_changed.emit()

    def select(self, anchor: int, end: int | None = None) -> None:
        if self.analysis is None:
            return
        last = len(self.analysis.bar_levels) - 1
        ends = (anchor, anchor if end is None else end)
        self._set_selection(Selection(*(min(max(bar, 0), last) for bar in ends)))

    def clear_selection(self) -> None:
        self._set_selection(None)

    def highlight(self, notes: frozenset[int]) -> None:
        self.highlighted = notes
        self.appearance_changed.emit()

    def set_heat(self, heat: HeatView) -> None:
        self.heat = heat
        self.appearance_changed.emit()

    def tint_only_above(self, level: float | None) -> None:
        self.set_heat(replace(self.heat, only_above=level))

    def annotate(self, owner: str, annotations: tuple[Annotation, ...]) -> None:
        """Replace all that `owner` has written on the page. Opening a file clears it."""
        if annotations != self._annotations.get(owner, ()):
            self._annotations[owner] = annotations
            self.appearance_changed.emit()

    def move_cursor(self, quarter: float | None) -> None:
        self.cursor_quarter = quarter
        self.cursor_moved.emit()

    def _set_selection(self, selection: Selection | None) -> None:
        self.selection, self.highlighted = selection, frozenset()
        self.selection_changed.emit()
