"""The character of the selected bars, or of the piece."""

from core.difficulty.analysis import Analysis
from gui.common.widgets import column
from gui.inspector.tab import Tab
from gui.plots.character import CharacterPanel
from gui.state.document import Document


class CharacterTab(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.panel = CharacterPanel()
        column(self, margin=0).addWidget(self.panel)

    def show_bars(self, analysis: Analysis, first: int, last: int, name: str) -> None:
        self.panel.show_bars(analysis.score, first, last)
