"""The list of passages to work on, each with its state and the tempo reached."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from core.model.bar_range import BarRange
from core.store import records
from core.store.records import State
from core.support.text import capitalised
from gui.common.icons import icon
from gui.common.theme import ACCENT
from gui.common.widgets import column, label
from gui.inspector.cards import Card, Cards
from gui.pages.phrases import bars_name
from gui.practice.dots import dot
from gui.practice.practice import Practice
from gui.state.shown_score import SLOWEST_PERCENT

_DOTS = {State.TO_DO: (QColor("#8f8e8a"), 0), State.WORKING: (ACCENT, 0.5), State.DONE: (ACCENT, 1)}


class PassageList(QWidget):
    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self._practice = practice
        self.rows: list[_Row] = []
        self._layout = column(self, margin=0, spacing=0)
        self._layout.addSpacing(4)
        self._layout.addWidget(label("Loop any other bars to add them here.", quiet=True))
        self._layout.addStretch()

    def refresh(self) -> None:
        passages = self._practice.passages()
        for place in range(len(self.rows), len(passages)):
            self.rows.append(_Row(self._practice))
            self._layout.insertWidget(place, self.rows[-1])
        for place, row in enumerate(self.rows):
            if place < len(passages):
                row.show_passage(passages[place])
            row.setVisible(place < len(passages))


class _Row(QWidget):
    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self._practice = practice
        self.bars = BarRange(0, 0)
        self.card = Cards("Passage")
        self.state = QToolButton(autoRaise=True)
        self.state.setToolTip("Where you stand with these bars")
        self.state.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.state.setMinimumWidth(self.fontMetrics().horizontalAdvance("Working") + 40)
        self.state.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.state.setMenu(menu := QMenu(self))
        self._choices = {
            state: menu.addAction(dot(*look), capitalised(state), partial(self._set_state, state))
            for state, look in _DOTS.items()
        }
        menu.addSeparator()
        self._forget = menu.addAction("Forget my progress", self._forget_progress)
        self.loop = QToolButton(autoRaise=True)
        self.loop.setCheckable(True)
        self.loop.setIconSize(QSize(18, 18))
        self.loop.setIcon(icon("loop"))
        self.loop.setToolTip("Loop these bars, at the tempo last reached")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.card, 1)
        layout.addWidget(self.state)
        layout.addWidget(self.loop)
        self.card.chosen.connect(lambda: practice.document.select(*reversed(self.bars)))
        self.loop.clicked.connect(self._loop)

    def show_passage(self, bars: BarRange) -> None:
        practice, document = self._practice, self._practice.document
        assert document.analysis
        assert document.sheet.shading
        self.bars, progress = bars, practice.progress(bars)
        name, level = bars_name(document.analysis, *bars), document.analysis.level_between(*bars)
        tint = document.sheet.shading.level_colour(level)
        self.card.show_entries([Card(f"{level:.1f}", tint, name, self._note())])
        is_selected = document.selection is not None and document.bars_in_focus == bars
        self.card.mark(0 if is_selected else None)
        self.state.setText(capitalised(progress.state))
        self.state.setIcon(self._choices[progress.state].icon())
        self.state.setAccessibleName(f"{name}: {progress.state}")
        self._forget.setEnabled(progress != records.Progress(*bars))
        is_looping = practice.transport.is_playing and practice.actions.loop.isChecked()
        self.loop.setChecked(is_selected and is_looping)
        self.loop.setAccessibleName(f"Loop {name.lower()}")

    def _note(self) -> str:
        progress = self._practice.progress(self.bars)
        if progress.tempo:
            return f"Reached {progress.tempo:.0%}"
        easy = dict(self._practice.advice.easy_tempos).get(self.bars)
        if easy is None or easy < SLOWEST_PERCENT / 100:
            return "Not started" if progress.state is State.TO_DO else "No tempo yet"
        return "Within your level" if easy == 1 else f"Your level at {easy:.0%}"

    def _set_state(self, state: State) -> None:
        self._practice.marks.set_practice(replace(self._practice.progress(self.bars), state=state))

    def _forget_progress(self) -> None:
        self._practice.marks.set_practice(records.Progress(*self.bars))

    def _loop(self, wanted: bool) -> None:
        if wanted:
            self._practice.loop(self.bars)
        else:
            self._practice.transport.stop()
