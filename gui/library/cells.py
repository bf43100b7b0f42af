"""The cells of the table of pieces: their text, their tooltips and how they are painted."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
)
from PySide6.QtGui import (
    QBrush,
    QImage,
    QPainter,
    QPalette,
    QTransform,
)
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from core.library import columns
from core.library.columns import COLUMNS, Column
from core.library.snapshot import Entry
from core.library.subfolders import SEPARATOR
from core.library.summary import STRIP_STEPS
from core.model import note_names
from core.remedies.verdict_kind import VerdictKind
from gui.common.chip import paint_chip, paint_swatch
from gui.common.heat import level_tint, tint
from gui.common.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex

_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_ROOT = QModelIndex()
_CENTRED = (columns.LEVEL, columns.OWN_LEVEL, columns.PEAK, columns.LENGTH, columns.METRE)
PADDING = 8
_SPIKE_LEVELS = 3.0  # the span of a strip's colours


class PieceRows(QAbstractTableModel):
    def __init__(self, table: QTableView) -> None:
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


class CellPainter(QStyledItemDelegate):
    def __init__(self, table: QTableView, rows: PieceRows) -> None:
        super().__init__(table)
        self._table, self._rows = table, rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, column = self._rows.entries[index.row()], COLUMNS[index.column()]
        palette, area = self._table.palette(), QRectF(option.rect)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        if is_selected:
            painter.fillRect(area, palette.highlight())
        area.adjust(PADDING, 4, -PADDING, -4)
        is_own = column.is_own(entry)
        role = QPalette.ColorRole.Link if is_own else QPalette.ColorRole.Text
        if column is columns.FOLDER or (
            column is columns.VERDICT and entry.verdict is VerdictKind.NOT_YET
        ):
            role = QPalette.ColorRole.PlaceholderText
        ink = palette.color(QPalette.ColorRole.HighlightedText if is_selected else role)
        font = self._table.font()
        font.setBold(column is columns.LEVEL or entry is self._rows.leading)
        if column is columns.STRIP and entry.summary.level:
            _paint_strip(painter, area, entry.summary.strip)
        elif column is columns.LEVEL and entry.summary.level:
            chip = QRectF(0, 0, min(round(area.height() * 1.8), area.width()), area.height())
            chip.moveCenter(area.center())
            paint_chip(painter, chip, level_tint(entry.summary.level), column.text(entry), font)
        else:
            painter.setFont(font)
            painter.setPen(ink)
            text = column.text(entry)
            if column is columns.FOLDER:
                text = text.rpartition(SEPARATOR)[2]  # its tooltip has the folders around it
            text = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, int(area.width())
            )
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
    if column in (columns.SKILL, columns.STRIP) and entry.figures:
        return f"{column.meaning}.\nIt has {', '.join(entry.figures)}."
    return column.meaning or text
