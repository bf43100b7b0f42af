"""The piece's level and its hard passages."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from core.difficulty.passages import heading
from gui.common.widgets import column, flat_button, label, scrolling
from gui.inspector.cards import Card, Cards
from gui.pages import phrases
from gui.state.document import Document


class PiecePanel(QWidget):
    tempo_asked = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.headline = label(size=1.55, bold=True)
        self.facts = label(quiet=True)
        self.passages = Cards("Hard passages")
        self._even = label(phrases.EVEN_PIECE, quiet=True)
        self._even.setMargin(5)
        listing = QWidget()
        rows = column(listing, margin=0)
        rows.addWidget(self.passages)
        rows.addWidget(self._even)
        rows.addStretch()
        self._scroll = scrolling(listing)
        layout = column(self, margin=6, spacing=3)
        self.set_tempo = flat_button("Set tempo…", "For a piece whose tempo is missing or wrong")
        self.set_tempo.clicked.connect(self.tempo_asked)
        top = QHBoxLayout()
        top.setContentsMargins(5, 0, 0, 0)
        top.addWidget(self.headline, 1)
        top.addWidget(self.set_tempo)
        layout.addLayout(top)
        self._caption = label("Hard passages", bold=True)
        for text in (self.facts, self._caption):
            text.setContentsMargins(5, 0, 5, 3)
            layout.addWidget(text)
        layout.addWidget(self._scroll, 1)
        self.passages.chosen.connect(document.select_passage)
        document.appearance_changed.connect(self._show)
        document.selection_changed.connect(self._mark)
        self._show()

    def show_passages(self, shown: bool) -> None:
        self._caption.setVisible(shown)
        self._scroll.setVisible(shown)
        upright = QSizePolicy.Policy.Preferred if shown else QSizePolicy.Policy.Maximum
        self.setSizePolicy(QSizePolicy.Policy.Preferred, upright)

    def _show(self) -> None:
        sheet = self._document.sheet
        assert sheet.shading is not None
        analysis = sheet.analysis
        self.headline.setText(phrases.headline(analysis))
        self.facts.setText("\n".join(phrases.facts(sheet)))
        self.passages.show_entries(
            [
                Card(
                    f"{passage.level:.1f}",
                    sheet.shading.level_colour(passage.level),
                    phrases.passage_name(sheet, rank),
                    phrases.passage_text(passage),
                )
                for rank, passage in enumerate(sheet.passages)
            ]
        )
        self._caption.setText(heading(sheet.passages))
        self._even.setVisible(not sheet.passages)
        self._mark()

    def _mark(self) -> None:
        number = self._document.selected_passage
        self.passages.mark(number)
        if number is not None and number < len(self.passages.cards):
            self._scroll.ensureWidgetVisible(self.passages.cards[number], 0, 0)
