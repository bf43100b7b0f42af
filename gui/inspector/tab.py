"""A page of the inspector, which follows the selection only while it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from core.difficulty.analysis import Analysis
from gui.pages import phrases
from gui.state.document import Document


class Tab(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._shown: tuple[Analysis, int, int, bool] | None = None
        document.analysed.connect(self._refresh)
        document.selection_changed.connect(self._refresh)

    def show_bars(self, analysis: Analysis, first: int, last: int, name: str) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        analysis, selected = self.document.analysis, self.document.selection is not None
        if analysis is None or not self.isVisible():
            return
        first, last = self.document.bars_in_focus
        if self._shown != (analysis, first, last, selected):
            self._shown = (analysis, first, last, selected)
            name = phrases.bars_name(analysis, first, last) if selected else "Whole piece"
            self.show_bars(analysis, first, last, name)
