"""The list of chords beyond the user's reach. It may hold thousands."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from core.remedies.wide_chords import WideChord
from core.support.text import capitalised
from gui.common.widgets import row_colour
from gui.pages.phrases import bars_name
from gui.state.document import Document

_Index = QModelIndex | QPersistentModelIndex
_PADDING = 5


class ChordList(QListView):
    def __init__(self, document: Document) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Chords beyond my reach")
        self._document = document
        self._chords = _Chords(document, self)
        self.setModel(self._chords)
        self.setItemDelegate(_TwoLines(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._choose)
        document.selection_changed.connect(self._let_go)

    def show_chords(self, chords: tuple[WideChord, ...]) -> None:
        self._chords.beginResetModel()
        self._chords.chords = chords
        self._chords.endResetModel()
        self.setMaximumHeight(max(self.sizeHintForRow(0), 0) * len(chords))

    def _chosen(self) -> WideChord | None:
        return next((self._chords.chords[index.row()] for index in self.selectedIndexes()), None)

    def _choose(self) -> None:
        if chord := self._chosen():
            self._document.select(chord.bar)
            self._document.highlight(frozenset(chord.notes))

    def _let_go(self) -> None:
        if (chord := self._chosen()) and self._document.bars_in_focus != (chord.bar, chord.bar):
            self.clearSelection()


class _Chords(QAbstractListModel):
    def __init__(self, document: Document, parent: QListView) -> None:
        super().__init__(parent)
        self.chords: tuple[WideChord, ...] = ()
        self._document = document

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.chords)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole or (analysis := self._document.analysis) is None:
            return None
        chord = self.chords[index.row()]
        bar = bars_name(analysis, chord.bar, chord.bar)
        return f"{bar}: {chord.problem}\n{capitalised(chord.suggestion)}"


class _TwoLines(QStyledItemDelegate):
    """Drawn to match the inspector's cards, which are too heavy for so long a list."""

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(100, 2 * (option.fontMetrics.height() + _PADDING))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(row_colour(option.palette, is_chosen, is_hovered))
        painter.drawRoundedRect(option.rect, 5, 5)
        painter.setPen(option.palette.windowText().color())
        area, font = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, 0), QFont(option.font)
        weights = QFont.Weight.DemiBold, QFont.Weight.Normal
        for line, weight in zip(index.data().rsplit("\n", 1), weights, strict=True):
            font.setWeight(weight)
            painter.setFont(font)
            text = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, Qt.TextFlag.TextSingleLine, text)
            area.translate(0, option.fontMetrics.height())
        painter.restore()
