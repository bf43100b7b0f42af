"""The table of pieces."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QTableView,
)

from core.library import columns
from core.library.columns import COLUMNS, Column
from core.library.snapshot import Entry
from gui.library.cells import PADDING, CellPainter, PieceRows

# The columns of text share the width that the others leave.
_SHARES = {columns.TITLE: 5, columns.COMPOSER: 3, columns.FOLDER: 2.5, columns.TAGS: 1.5}
_SAMPLE_TEXT = {
    columns.GRADE: "well above 8",
    columns.VERDICT: "Comfortable",
    columns.STRIP: "W" * 8,
    columns.KEY: "C♯ minor",
    columns.SKILL: "Coordination",
}
_LEAST_SHARE = 36  # pixels
_TABS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class PieceTable(QTableView):
    chosen = Signal()  # Enter or a double click
    selection_changed = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.pieces = PieceRows(self)
        self.notice = ""  # stands under the rows, where there are few or none
        self._fitted_width = 0
        self._columns: Sequence[Column] = COLUMNS
        self.setModel(self.pieces)
        self.setItemDelegate(CellPainter(self, self.pieces))
        self.setAccessibleName("Pieces")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height())
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSortIndicator(COLUMNS.index(columns.LEVEL), Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        # With the table's own, the header asks about every selected row each time it paints.
        header.setSelectionModel(QItemSelectionModel(self.pieces, header))
        self.doubleClicked.connect(self.chosen)
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def entries(self) -> Sequence[Entry]:
        return self.pieces.entries

    @property
    def selected(self) -> list[Entry]:
        spans: Any = self.selectionModel().selection()
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return [self.entries[row] for row in sorted(rows)]

    @property
    def sorting(self) -> tuple[Column, bool]:
        """The column, and whether it descends."""
        header = self.horizontalHeader()
        is_descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        return COLUMNS[header.sortIndicatorSection()], is_descending

    def fill_sort_menu(self, menu: QMenu) -> None:
        """For the keyboard, which cannot reach the headings. A second choice reverses the order."""
        menu.clear()
        menu.setEnabled(self.horizontalHeader().sectionsClickable())
        for column in self._columns:
            is_reversed = self.sorting == (column, False)
            order = Qt.SortOrder.DescendingOrder if is_reversed else Qt.SortOrder.AscendingOrder
            sort = partial(self.horizontalHeader().setSortIndicator, COLUMNS.index(column), order)
            action = menu.addAction(column.heading, sort)
            action.setCheckable(True)
            action.setChecked(column is self.sorting[0])

    def show_columns(self, shown: Sequence[Column]) -> None:
        if shown != self._columns:
            self._columns = shown
            for place, column in enumerate(COLUMNS):
                self.setColumnHidden(place, column not in shown)
            self._fit_columns()

    def show_entries(self, entries: Sequence[Entry], leading: Entry | None = None) -> None:
        """The same pieces stay selected. `leading` is the one that the others are measured by."""
        selected = {entry.path for entry in self.selected}
        row, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        current = self.entries[row].path if row >= 0 else None
        self.pieces.beginResetModel()
        self.pieces.entries, self.pieces.leading = entries, leading
        self.pieces.endResetModel()
        if selected or current:
            self._select(selected, current)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self.selection_changed.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in _TABS and not self.selectionModel().hasSelection():
            self.selectRow(0)  # or nothing would show where the keyboard now is

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._fitted_width:  # not for a scroll bar that comes or goes
            self._fitted_width = self.width()
            self._fit_columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.notice:
            room = self.viewport().rect().adjusted(40, self.verticalHeader().length(), -40, 0)
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(
                    room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.notice
                )

    def _select(self, paths: set[str], current: str | None) -> None:
        runs: list[list[int]] = []
        for row, entry in enumerate(self.entries):
            if entry.path == current:
                only_focus = QItemSelectionModel.SelectionFlag.NoUpdate
                self.selectionModel().setCurrentIndex(self.pieces.index(row, 0), only_focus)
            if entry.path in paths:
                if runs and runs[-1][1] == row - 1:
                    runs[-1][1] = row
                else:
                    runs.append([row, row])
        selection = QItemSelection()
        for top, bottom in runs:
            selection.select(self.pieces.index(top, 0), self.pieces.index(bottom, len(COLUMNS) - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)

    def _fit_columns(self) -> None:
        width_of = self.fontMetrics().horizontalAdvance
        widths = {
            column: max(width_of(column.heading) + 14, width_of(_SAMPLE_TEXT.get(column, "")) + 2)
            + 2 * PADDING
            for column in self._columns
            if column not in _SHARES
        }
        spare = self.width() - self.verticalScrollBar().sizeHint().width() - sum(widths.values())
        shares = {column: _SHARES[column] for column in self._columns if column in _SHARES}
        unit = max((spare - 4) / sum(shares.values()), _LEAST_SHARE)
        widths |= {column: int(unit * share) for column, share in shares.items()}
        for column, width in widths.items():
            self.setColumnWidth(COLUMNS.index(column), width)
