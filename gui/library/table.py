"""The table of pieces."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QBrush,
    QImage,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from core.library import columns
from core.library.columns import COLUMNS, Column
from core.library.snapshot import Entry
from core.library.summary import STRIP_STEPS
from core.model import note_names
from gui.common.chip import paint_chip, paint_swatch
from gui.common.heat import level_tint, tint
from gui.common.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex

_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_ROOT = QModelIndex()
_CENTRED = (columns.LEVEL, columns.OWN_LEVEL, columns.PEAK, columns.LENGTH)
_SHARES = {columns.TITLE: 0.55, columns.COMPOSER: 0.28, columns.TAGS: 0.17}  # of the spare width
_SAMPLE_TEXT = {columns.STRIP: "W" * 9, columns.KEY: "C♯ minor", columns.STRETCH: "2+ octaves"}
_SAMPLE_TEXT[columns.SKILL] = "Coordination"
_PADDING = 8
_SPIKE_LEVELS = 3.0  # the span of a strip's colours


class PieceTable(QTableView):
    chosen = Signal()  # Enter or a double click
    picked = Signal()  # the selection has changed

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.pieces = _Pieces(self)
        self.notice = ""  # stands under the rows, where there are few or none
        self._fitted_width = 0
        self.setModel(self.pieces)
        self.setItemDelegate(_Cell(self))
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
        self.selectionModel().selectionChanged.connect(self.picked)

    @property
    def entries(self) -> Sequence[Entry]:
        return self.pieces.entries

    @property
    def selected(self) -> list[Entry]:
        spans: Any = self.selectionModel().selection()
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return [self.entries[row] for row in sorted(rows)]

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
        self.picked.emit()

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
                painter.drawText(room, _Align.AlignCenter | Qt.TextFlag.TextWordWrap, self.notice)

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
            column: max(width_of(column.heading) + 14, width_of(_SAMPLE_TEXT.get(column, "")))
            + 2 * _PADDING
            for column in COLUMNS
            if column not in _SHARES
        }
        spare = self.width() - self.verticalScrollBar().sizeHint().width() - sum(widths.values())
        widths |= {column: int(max(spare - 4, 360) * share) for column, share in _SHARES.items()}
        for place, column in enumerate(COLUMNS):
            self.setColumnWidth(place, widths[column])


class _Pieces(QAbstractTableModel):
    def __init__(self, table: PieceTable) -> None:
        super().__init__(table)
        self.entries: Sequence[Entry] = ()
        self.leading: Entry | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(COLUMNS)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return COLUMNS[index.column()].text(self.entries[index.row()])
        if role == _Role.ToolTipRole:
            return tooltip(_explained(self.entries[index.row()], COLUMNS[index.column()]))
        return None

    def headerData(self, section: int, way: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if way is not Qt.Orientation.Horizontal:
            return None
        column = COLUMNS[section]
        if role == _Role.DisplayRole:
            return column.heading if column in _CENTRED else f" {column.heading}"
        if role == _Role.TextAlignmentRole:
            return _alignment(column)
        return column.meaning if role == _Role.ToolTipRole else None


class _Cell(QStyledItemDelegate):
    def __init__(self, table: PieceTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, column = self._table.entries[index.row()], COLUMNS[index.column()]
        palette, area = self._table.palette(), QRectF(option.rect)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if is_selected:
            painter.fillRect(area, palette.highlight())
        area.adjust(_PADDING, 4, -_PADDING, -4)
        is_own = column.is_own(entry)
        role = QPalette.ColorRole.Link if is_own else QPalette.ColorRole.Text
        ink = palette.color(QPalette.ColorRole.HighlightedText if is_selected else role)
        font = self._table.font()
        font.setBold(column is columns.LEVEL or entry is self._table.pieces.leading)
        if column is columns.STRIP and entry.summary.level:
            _paint_strip(painter, area, entry.summary.strip)
        elif column is columns.LEVEL and entry.summary.level:
            chip = QRectF(0, 0, min(round(area.height() * 1.8), area.width()), area.height())
            chip.moveCenter(area.center())
            paint_chip(painter, chip, level_tint(entry.summary.level), column.text(entry), font)
        else:
            painter.setFont(font)
            painter.setPen(ink)
            fitting = painter.fontMetrics().elidedText
            text = fitting(column.text(entry), Qt.TextElideMode.ElideRight, int(area.width()))
            painter.drawText(area, _alignment(column) | Qt.TextFlag.TextSingleLine, text)
        painter.restore()


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return _Align.AlignCenter if column in _CENTRED else _Align.AlignLeft | _Align.AlignVCenter


def _paint_strip(painter: QPainter, area: QRectF, strip: bytes) -> None:
    """Heat is against the piece's own middling bars, and a level is the same step in every row."""
    ordinary, cells = median(strip), QImage(len(strip), 1, QImage.Format.Format_RGB32)
    for cell, value in enumerate(strip):
        cells.setPixelColor(cell, 0, tint(0.2 + (value - ordinary) / STRIP_STEPS / _SPIKE_LEVELS))
    brush = QBrush(cells.scaled(int(area.width()), 1))
    brush.setTransform(QTransform.fromTranslate(area.left(), 0))
    paint_swatch(painter, area.adjusted(0, 3, 0, -3), brush)


def _explained(entry: Entry, column: Column) -> str:
    details, text = entry.details, column.text(entry)
    if column is columns.TITLE:
        own = f"Your title for “{entry.names[0]}”" if details.title else ""
        return "\n".join(filter(None, (text, own, str(Path(entry.path)))))
    if column is columns.COMPOSER and details.composer:
        return f"{text}\nYour own entry. The score says: {entry.names[1] or 'nothing'}"
    if column in (columns.LEVEL, columns.LENGTH) and details.qpm:
        beat = entry.summary.beat_quarter
        return f"At your own tempo, {note_names.value(beat)} = {details.qpm / beat:.0f}"
    if column is columns.SKILL and entry.figures:
        return f"{column.meaning}.\nIt has {', '.join(entry.figures)}."
    return text if column in _SHARES else column.meaning
