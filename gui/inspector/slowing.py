"""The tempo at which the selected bars come down to a level."""

from functools import lru_cache, partial

from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QPushButton, QWidget

from core.difficulty.henle import EASIEST, HARDEST
from core.model.words import describe_tempo, metronome_mark
from core.remedies.tempo_ladder import playable_tempo
from gui.common.widgets import column, label, named
from gui.common.worker import Worker
from gui.state.document import Document

_USUAL_TARGET = 3


class Slowing(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.worker = document, Worker(self, waits_for_paint=True)
        self._found = 1.0
        self._playable_tempo = lru_cache(maxsize=1)(playable_tempo)  # the slider does not change it
        self.target = QDoubleSpinBox(minimum=EASIEST, maximum=HARDEST, decimals=1, singleStep=0.5)
        self.tempo, self.answer, self.try_it = label(quiet=True), label(), QPushButton("Try it")
        asking = QHBoxLayout()
        asking.addWidget(label("Slow down to level", bold=True), 1)
        asking.addWidget(named(self.target, "Level to slow down to"))
        asking.addWidget(self.try_it)
        layout = column(self, margin=0)
        layout.addLayout(asking)
        layout.addWidget(self.answer)
        layout.addWidget(self.tempo)
        self._aim_at_her_level()
        self.target.valueChanged.connect(self.refresh)
        self.try_it.clicked.connect(lambda: document.set_tempo(self._found))
        document.opened.connect(self._playable_tempo.cache_clear)
        document.user_data.player_changed.connect(self._aim_at_her_level)

    def refresh(self) -> None:
        analysis, selection = self._document.sheet.analysis, self._document.selection
        self.setVisible(selection is not None)
        if selection is None:
            self.worker.cancel()
            return
        self.tempo.setText(describe_tempo(analysis.score, analysis.tempo, selection.bars))
        self.tempo.setVisible(not analysis.score.is_live)
        asked = analysis.as_written, selection.bars, self.target.value()
        self.worker.run(partial(self._playable_tempo, *asked), self._tell)

    def _aim_at_her_level(self) -> None:
        self.target.setValue(self._document.user_data.player.level or _USUAL_TARGET)

    def _tell(self, tempo: float | None) -> None:
        analysis, level = self._document.sheet.analysis, self.target.value()
        self.try_it.setEnabled(tempo not in (None, analysis.tempo))
        self._found = tempo or self._found
        if tempo is None:
            self.answer.setText(f"Slowing down alone does not bring this to level {level:g}.")
        elif tempo == 1:
            self.answer.setText(f"This is within level {level:g} at full speed.")
        else:
            score, bars = analysis.score, self._document.bars_in_focus
            mark = "" if score.is_live else f": {metronome_mark(score, bars, tempo)}"
            self.answer.setText(f"Level {level:g} at {tempo:.0%} tempo{mark}.")
