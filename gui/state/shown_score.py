"""A score on show: its engraving, its heat, and what is selected in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.engraving.system import System
from core.model.annotation import Annotation, Details
from core.model.bar_range import BarRange
from gui.common.heat import HeatView
from gui.state.selection import Selection
from gui.state.sheet import FingerLabel, Look, Sheet

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis
    from core.piece import Piece
    from core.technique.fingering.suggest import Fingering

SLOWEST_PERCENT, FASTEST_PERCENT = 20, 150  # of the piece's own tempo


class ShownScore(QObject):
    """The open piece is a `Document`. This alone serves for an exercise or an easier version."""

    opened = Signal()  # another file, or the same one saved again, now has its analysis
    analysed = Signal()  # follows `opened`, and any change of tempo or part
    systems_changed = Signal()
    selection_changed = Signal()
    appearance_changed = Signal()  # there is a new `sheet`
    layout_changed = Signal()  # just before that, unless only its tempo is new
    fingers_changed = Signal()  # there is a new `sheet`, which differs only in its fingers
    highlight_changed = Signal()
    cursor_moved = Signal()
    told = Signal(str)  # a sentence for the banner above the score

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.piece: Piece | None = None
        self.analysis: Analysis | None = None  # at the slider's tempo
        self.systems: tuple[System, ...] = ()
        self.details = Details()
        self.selection: Selection | None = None
        self.fingering: Fingering | None = None  # once it has been fitted
        self.heat = HeatView()
        self.heat_reference: Analysis | None = None  # of the same bars, to share its range of tints
        self.sheet = Sheet()
        self.highlighted: frozenset[int] = frozenset()  # `Notes.written_id`
        self.cursor_quarter: float | None = None  # where playback is
        self._annotations: dict[str, tuple[Annotation, ...]] = {}

    @property
    def path(self) -> Path | None:
        return self.piece.source.path if self.piece else None

    @property
    def as_written(self) -> Analysis | None:
        """The analysis at the piece's own tempo."""
        return self.piece.analysis if self.piece else None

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
    def selected_notes(self) -> tuple[int, ...]:
        return self.selection.notes if self.selection else ()

    @property
    def selected_passage(self) -> int | None:
        """The rank, from 0, of the hard passage that is exactly the selection."""
        passages = self.sheet.passages if self.selection else ()
        ranges = [passage.bars for passage in passages]
        return ranges.index(self.bars_in_focus) if self.bars_in_focus in ranges else None

    def show_piece(self, piece: Piece, tempo: float, look: Look) -> None:
        """Its systems are to follow."""
        self.sheet = Sheet(look=look)
        self.highlighted, self.cursor_quarter = frozenset(), None
        self._annotations.clear()
        self._take(piece, tempo)
        self.opened.emit()
        self.analysed.emit()

    def set_tempo(self, factor: float) -> None:
        if self.analysis and factor != self.analysis.tempo:
            self.analysis = self.analysis.at_tempo(factor)
            self._redraw(keeps_layout=True)
            self.analysed.emit()

    def set_systems(self, systems: tuple[System, ...]) -> None:
        self.systems = systems
        self.systems_changed.emit()

    def set_fingers(self, fingers: Mapping[int, FingerLabel]) -> None:
        if fingers != self.sheet.fingers:
            self.sheet = replace(self.sheet, fingers=fingers)
            self.fingers_changed.emit()

    def select(self, anchor: int, end: int | None = None) -> None:
        if self.analysis is None:
            return
        last = len(self.analysis.bar_levels) - 1
        anchor, end = (min(max(bar, 0), last) for bar in (anchor, anchor if end is None else end))
        self._set_selection(Selection(anchor, end))

    def select_notes(self, rows: Sequence[int]) -> None:
        """With the bars that hold them. The view goes to the first."""
        if self.piece and rows:
            bars = self.piece.score.played.bar[list(rows)].tolist()
            anchor = max(bars) if bars[0] == min(bars) else min(bars)
            end = min(bars) if anchor == max(bars) else max(bars)
            self._set_selection(Selection(anchor, end, tuple(rows)))
        elif self.selection:
            self._set_selection(replace(self.selection, notes=()))

    def select_passage(self, rank: int) -> None:
        if passages := self.sheet.passages:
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

    def annotate(self, group: str, annotations: tuple[Annotation, ...]) -> None:
        """Replace one group of annotations, such as "marks". Opening a file clears them all."""
        if annotations != self._annotations.get(group, ()):
            self._annotations[group] = annotations
            self._redraw()

    def move_cursor(self, quarter: float | None) -> None:
        self.cursor_quarter = quarter
        self.cursor_moved.emit()

    def _take(self, piece: Piece, tempo: float) -> None:
        if self.piece is None or piece.score is not self.piece.score:
            self.fingering = None
        self.piece = piece
        self.analysis = piece.analysis if tempo == 1.0 else piece.analysis.at_tempo(tempo)
        self._redraw()

    def _redraw(self, keeps_layout: bool = False) -> None:
        if self.piece and self.analysis:
            from gui.state.shading import Shading  # brings NumPy, which the first page can spare

            shading = Shading(self.analysis, self.heat_reference or self.piece.analysis, self.heat)
            sheet = Sheet.of(self.piece, shading, self.details, self.annotations)
            self.sheet = replace(sheet, fingers=self.sheet.fingers, look=self.sheet.look)
            if not keeps_layout:
                self.layout_changed.emit()
            self.appearance_changed.emit()

    def _set_selection(self, selection: Selection | None) -> None:
        self.selection, self.highlighted = selection, frozenset()
        self.selection_changed.emit()
