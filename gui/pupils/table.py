"""A player's list of pieces as a table, in which a status and a note can be changed."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from core.difficulty import grades
from core.store.assignments import Assignment, Status
from core.support.text import capitalised
from gui.common.widgets import tooltip
from gui.pupils.reviews import Review
from gui.state.players import Players

_HEADINGS = ("Piece", "Status", "Level", "Verdict", "Note")
_TITLE, _NOTE = 0, len(_HEADINGS) - 1
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class AssignmentTable(QTableWidget):
    chosen = Signal()  # by Enter or a double click

    def __init__(self, players: Players) -> None:
        super().__init__(0, len(_HEADINGS))
        self._players = players
        self._shown: tuple[Assignment, ...] = ()
        self.setAccessibleName("Pieces")
        self.setHorizontalHeaderLabels(_HEADINGS)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.DoubleClicked)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        for place, letters in enumerate((56, 12, 28, 20)):
            header.resizeSection(place, letters * self.fontMetrics().averageCharWidth())
        self.itemChanged.connect(self._keep_note)
        self.doubleClicked.connect(self._double_clicked)

    @property
    def current(self) -> Assignment | None:
        return self._shown[self.currentRow()] if self.currentRow() >= 0 else None

    def edit_note(self) -> None:
        self.edit(self.model().index(self.currentRow(), _NOTE))

    def show_list(self, reviews: Mapping[str, Review]) -> None:
        """The current row stays with its piece."""
        before, row = self.current, self.currentRow()
        self._shown = self._players.assignments
        self.blockSignals(True)
        self.setRowCount(len(self._shown))
        for place, each in enumerate(self._shown):
            self._fill(place, each, reviews.get(each.id, Review()))
            row = place if before and before.id == each.id else row
        self.blockSignals(False)
        if (row := min(max(row, 0), len(self._shown) - 1)) != self.currentRow():
            self.setCurrentCell(row, _TITLE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.state() is not QTableWidget.State.EditingState:
            self.chosen.emit()
        else:
            super().keyPressEvent(event)

    def _fill(self, row: int, assignment: Assignment, review: Review) -> None:
        level, verdict = review.level, review.verdict
        headline = verdict.headline if verdict and verdict.is_known else ""
        texts = (
            " ".join(assignment.title.split()),
            capitalised(assignment.status),
            f"{level:.1f} · {grades.describe(level)}" if level else "",
            "Cannot be opened" if review.trouble else headline,
            assignment.note,
        )
        font = self.font()
        font.setBold(assignment.status is Status.CURRENT)
        for place, text in enumerate(texts):
            if (item := self.item(row, place)) is None:
                self.setItem(row, place, item := QTableWidgetItem())
                if place != _NOTE:
                    item.setFlags(_READ_ONLY)
            item.setText(text)
            item.setToolTip(tooltip(text if place in (_TITLE, _NOTE) else ""))
            item.setFont(font)

    def _keep_note(self, item: QTableWidgetItem) -> None:
        self._players.change(replace(self._shown[item.row()], note=item.text().strip()))

    def _double_clicked(self, index: QModelIndex | QPersistentModelIndex) -> None:
        if index.column() != _NOTE:
            self.chosen.emit()
