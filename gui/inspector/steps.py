"""How to practise the selected bars: a few steps, some with an exercise to open."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from core.model.bar_range import BarRange
from core.model.player import Reach
from core.model.score import Score
from core.remedies.advice.adviser import Adviser
from core.remedies.advice.spot import Step
from core.remedies.misfits import misfit_sentences
from core.technique.fingering.suggest import Fingering
from gui.common.widgets import column, label
from gui.common.worker import Worker
from gui.state.document import Document


class StepList(QWidget):
    exercise_asked = Signal(object)  # an `Exercise`

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("How to practise")
        self.steps: Sequence[Step] = ()
        self.buttons: list[QPushButton] = []
        self.worker = Worker(self, waits_for_paint=True)
        self._document, self._rows = document, QWidget()
        self._asked: object = None
        self._layout = column(self, margin=0)
        self._layout.addWidget(label("How to practise", bold=True))
        self._layout.addWidget(self._rows)
        self.misfits = label(quiet=True)
        self._layout.addWidget(self.misfits)
        document.fingers_changed.connect(self.refresh)
        document.user_data.player_changed.connect(self.refresh)

    def refresh(self) -> None:
        document, player = self._document, self._document.user_data.player
        self.setVisible(document.selection is not None)
        analysis, bars, rank = (
            document.as_written,
            document.bars_in_focus,
            document.selected_passage,
        )
        asked = analysis, bars, player, document.fingering, document.sheet.fingers
        if analysis and document.selection and asked != self._asked:
            self._asked = asked
            adviser = Adviser(analysis, player, document.fingering)
            what = bars if rank is None else document.sheet.passages[rank]
            misfits = partial(_misfits, analysis.score, bars, player.reach, *asked[3:])
            self.worker.run(
                lambda: (adviser.steps(what), misfits()), lambda found: self._show(*found)
            )

    def _show(self, steps: Sequence[Step], misfits: Sequence[str]) -> None:
        self.misfits.setText("\n".join(misfits))
        self.misfits.setVisible(bool(misfits))
        old, self._rows, self.steps, self.buttons = self._rows, QWidget(), steps, []
        rows = column(self._rows, margin=0)
        for number, step in enumerate(steps, start=1):
            rows.addWidget(label(f"{number}. {step.text}"))
            if step.exercise:
                button = QPushButton("Show and play this exercise")
                button.setAccessibleName(f"Show the exercise of step {number}")
                button.clicked.connect(partial(self.exercise_asked.emit, step.exercise))
                rows.addWidget(button, 0, Qt.AlignmentFlag.AlignLeft)
                self.buttons.append(button)
        if not steps:
            rows.addWidget(label("There are no notes to play here.", quiet=True))
        self._layout.replaceWidget(old, self._rows)
        old.hide()
        old.deleteLater()


def _misfits(
    score: Score, bars: BarRange, reach: Reach, fingering: Fingering | None, shown: Iterable[int]
) -> tuple[str, ...]:
    """Why some of the fingers on show in those bars are red. `shown` are their written ids."""
    notes = score.played
    is_chosen = np.isin(notes.bar, bars.positions) & np.isin(notes.written_id, list(shown))
    if fingering is None or not is_chosen.any():
        return ()
    return misfit_sentences(score, fingering, reach, is_chosen)
