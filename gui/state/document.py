"""The piece on show and what the user is doing with it. Every panel reads and changes this."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.engraving.system import System
from core.model.annotation import Annotation, Details
from core.model.bar_range import BarRange
from gui.common.heat import HeatView
from gui.state.sheet import Sheet

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis

SLOWEST_PERCENT, FASTEST_PERCENT = 20, 150  # of the piece's own tempo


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

    @property
    def bars(self) -> BarRange:
        return BarRange(self.first, self.last)


class Document(QObject):
    opened = Signal()  # another file, or the same one saved again, now has its analysis
    analysed = Signal()  # follows `opened`, and any change of tempo or part
    systems_changed = Signal()
    details_changed = Signal()
    selection_changed = Signal()
    appearance_changed = Signal()  # there is a new `sheet`
    highlight_changed = Signal()
    cursor_moved = Signal()
    told = Signal(str)  # a sentence for the banner above the score

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.analysis: Analysis | None = None
        self.as_written: Analysis | None = None  # the same at its own tempo
        self.systems: tuple[System, ...] = ()
        self.details = Details()
        self.selection: Selection | None = None
        self.heat = HeatView()
        self.sheet = Sheet()
        self.highlighted: frozenset[int] = frozenset()  # `Notes.written_id`
        self.cursor_quarter: float | None = None  # where playback is
        self._annotations: dict[str, tuple[Annotation, ...]] = {}

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return tuple(each for group in self._annotations.values() for each in group)

    @property
    def bars_in_focus(self) -> BarRange:
        """The first and last selected bar, or else the whole piece."""
        if self.selection:
            return self.selection.bars
        return BarRange(0, len(self.analysis.bar_levels) - 1 if self.analysis else 0)

    @property
    def selected_passage(self) -> int | None:
        """The rank, from 0, of the hard passage that is exactly the selection."""
        passages = self.analysis.passages if self.analysis and self.selection else ()
        ranges = [passage.bars for passage in passages]
        return ranges.index(self.bars_in_focus) if self.bars_in_focus in ranges else None

    def open(self, path: Path, analysis: Analysis, systems: tuple[System, ...] = ()) -> None:
        if path != self.path:
            self.details, self.selection, self.analysis = Details(), None, None
        self.path, self.systems = path, systems
        self.highlighted, self.cursor_quarter = frozenset(), None
        self._annotations.clear()
        if self.selection and self.selection.last >= len(analysis.bar_levels):
            self.selection = None
        self._take(analysis)
        self.opened.emit()
        self.analysed.emit()
        self.selection_changed.emit()

    def set_analysis(self, analysis: Analysis) -> None:
        """Take a new reading of the same file."""
        self._take(analysis)
        self.analysed.emit()

    def set_tempo(self, factor: float) -> None:
        if self.analysis and factor != self.analysis.tempo:
            self.analysis = self.analysis.at_tempo(factor)
            self._redraw()
            self.analysed.emit()

    def set_systems(self, systems: tuple[System, ...]) -> None:
        self.systems = systems
        self.systems_changed.emit()

    def set_details(self, details: Details) -> None:
        if details != self.details:
            self.details = details
            self._redraw()
            self.details_changed.emit()

    def select(self, anchor: int, end: int | None = None) -> None:
        if self.analysis is None:
            return
        last = len(self.analysis.bar_levels) - 1
        ends = (anchor, anchor if end is None else end)
        self._set_selection(Selection(*(min(max(bar, 0), last) for bar in ends)))

    def select_passage(self, rank: int) -> None:
        if self.analysis and (passages := self.analysis.passages):
            passage = passages[rank % len(passages)]
            self.select(passage.last, passage.first)  # the view goes to the moving end

    def step_passage(self, step: int) -> None:
        rank = self.selected_passage
        self.select_passage(min(step, 0) if rank is None else rank + step)

    def clear_selection(self) -> None:
        self._set_selection(None)

    def highlight(self, notes: frozenset[int]) -> None:
        self.highlighted = notes
        self.highlight_changed.emit()

    def set_heat(self, heat: HeatView) -> None:
        self.heat = heat
        self._redraw()

    def tint_only_above(self, level: float | None) -> None:
        self.set_heat(replace(self.heat, only_above=level))

    def annotate(self, owner: str, annotations: tuple[Annotation, ...]) -> None:
        """Replace all that `owner` has written on the page. Opening a file clears it."""
        if annotations != self._annotations.get(owner, ()):
            self._annotations[owner] = annotations
            self._redraw()

    def move_cursor(self, quarter: float | None) -> None:
        self.cursor_quarter = quarter
        self.cursor_moved.emit()

    def _take(self, as_written: Analysis) -> None:
        """The tempo slider stays where it is."""
        tempo = self.analysis.tempo if self.analysis else 1.0
        self.as_written = as_written
        self.analysis = as_written if tempo == 1.0 else as_written.at_tempo(tempo)
        self._redraw()

    def _redraw(self) -> None:
        if self.path and self.analysis and self.as_written:
            from gui.state.shading import Shading  # brings NumPy, which the first page can spare

            shading = Shading(self.analysis, self.as_written, self.heat)
            self.sheet = Sheet.of(self.path, shading, self.details, self.annotations)
            self.appearance_changed.emit()

    def _set_selection(self, selection: Selection | None) -> None:
        self.selection, self.highlighted = selection, frozenset()
        self.selection_changed.emit()
