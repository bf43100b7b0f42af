"""The chords in the selected bars that are beyond the player's reach, each listed once."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from core.model import words
from core.model.bar_range import BarRange
from core.remedies.wide_chords import WideChord, with_repeats
from core.support.text import capitalised
from gui.common.widgets import column, label
from gui.inspector.cards import Card, Cards
from gui.state.document import Document

_MOST = 8
_TINT = QColor("#e6d6f3")  # paler than the rings on the page


class ChordList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(visible=False)
        self._document = document
        self._listed: list[list[WideChord]] = []
        self.cards, self.more = Cards("Chords that are too wide"), label(quiet=True)
        layout = column(self, margin=0)
        layout.addWidget(label("Too wide for the hand", bold=True))
        layout.addWidget(self.cards)
        layout.addWidget(self.more)
        self.cards.chosen.connect(self._choose)
        document.fit.changed.connect(self.refresh)

    def refresh(self) -> None:
        bars = self._document.bars_in_focus.positions
        found = with_repeats(each for each in self._document.fit.chords if each.bar in bars)
        self._listed = sorted(found, key=len, reverse=True)[:_MOST]
        self._listed.sort(key=lambda places: places[0].onset_quarter)
        self.cards.show_cards([self._card(places) for places in self._listed])
        self.cards.mark(None)
        others = words.plural(len(found) - _MOST, "other chord")
        self.more.setText(f"And {others}, ringed on the page. Select some bars to see theirs.")
        self.more.setVisible(len(found) > _MOST)
        self.setVisible(bool(found))

    def _card(self, places: list[WideChord]) -> Card:
        bars = [BarRange(bar, bar) for bar in dict.fromkeys(chord.bar for chord in places)]
        where = words.bar_ranges(self._document.sheet.analysis.score.bars, bars)
        text = f"{capitalised(where)}: {places[0].suggestion}."
        return Card(f"×{len(places)}", _TINT, capitalised(places[0].problem), text)

    def _choose(self, number: int) -> None:
        places = self._listed[number]
        if self._document.selection is None:
            self._document.select(places[0].bar)
        self.cards.mark(None)
        self._document.highlight(frozenset(note for chord in places for note in chord.notes))
