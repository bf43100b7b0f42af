"""The inspector's Practice tab: is the piece within reach, and what is there to work on?"""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.model import words
from core.store.records import State
from gui.common.widgets import column, label, scrolling
from gui.practice.chords import ChordList
from gui.practice.hands import HandsForm
from gui.practice.passages import PassageList
from gui.practice.practice import Practice


class PracticePanel(QWidget):
    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self._practice = practice
        document, marks = practice.document, practice.marks
        self.setAccessibleName("Practice")
        self.form = HandsForm(marks, practice.actions.only_above)
        self.verdict = label()
        self.passages, self.chords = PassageList(practice), ChordList(document)
        self._passages_heading, self._chords_heading = label(bold=True), label(bold=True)
        layout = column(self)
        layout.addWidget(label("My hands and level", bold=True))
        layout.addWidget(self.form)
        layout.addWidget(self.verdict)
        layout.addSpacing(6)
        layout.addWidget(self._passages_heading)
        layout.addWidget(passages := scrolling(self.passages), 3)
        layout.addWidget(self._chords_heading)
        layout.addWidget(self.chords, 2)
        # The lists share what room there is and scroll within it, so that the tab need not.
        for listing, lines in ((passages, 5), (self.chords, 2)):
            listing.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
            listing.setMinimumHeight(lines * self.fontMetrics().height() + 10)

        # One move of the tempo slider sends several of these signals.
        self._stale = QTimer(self, singleShot=True, interval=0)
        self._stale.timeout.connect(self._refresh)
        for signal in (
            *(document.appearance_changed, document.selection_changed, marks.changed),
            *(practice.advised, practice.transport.playing_changed, practice.actions.loop.toggled),
        ):
            signal.connect(self._refresh_soon)
        practice.advised.connect(self._show_chords)
        self._show_chords()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh_soon(self) -> None:
        if self.isVisible():
            self._stale.start()

    def _refresh(self) -> None:
        states = [self._practice.progress(bars).state for bars in self._practice.passages()]
        done = f": {states.count(State.DONE)} of {len(states)} done" if State.DONE in states else ""
        self._passages_heading.setText(f"Passages to practise{done}")
        self.passages.refresh()
        self.verdict.setText(" ".join(filter(None, (self._on_level(), self._on_reach()))))

    def _show_chords(self) -> None:
        chords = self._practice.advice.chords
        self.chords.show_chords(chords)
        self._chords_heading.setText(f"{words.plural(len(chords), 'chord')} beyond my reach")
        for widget in (self.chords, self._chords_heading):
            widget.setVisible(bool(chords))

    def _on_level(self) -> str:
        analysis, level = self._practice.document.analysis, self._practice.marks.player.level
        if analysis is None or level is None:
            return ""
        above = int((analysis.bar_levels > level).sum())
        bars = f"{above} of {words.plural(len(analysis.bar_levels), 'bar')}" if above else "No bar"
        return f"{bars} {'are' if above > 1 else 'is'} above your level at this tempo."

    def _on_reach(self) -> str:
        player = self._practice.marks.player
        hands = {"left": player.reach.left, "right": player.reach.right}
        known = [name for name, reach in hands.items() if reach]
        if not known:
            return "Set your reach to find the chords that are too wide."
        if self._practice.advice.chords:
            return ""
        whose = f" of the {known[0]} hand" if len(known) == 1 else ""
        return f"Every chord{whose} is within your reach."
