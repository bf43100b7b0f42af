"""Of the whole piece: the verdict for the player, what would bring it nearer, and its facts."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.common.widgets import column, flat_button, label
from gui.pages import phrases
from gui.state.document import Document


class Overview(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.verdict, self.facts = label(), label(quiet=True)
        self.set_tempo = flat_button("Set tempo…", "For a piece whose tempo is missing or wrong")
        self.set_tempo.setAutoRaise(False)
        layout = column(self, margin=0)
        layout.addWidget(self.verdict)
        layout.addWidget(self.facts)
        layout.addWidget(self.set_tempo, 0, Qt.AlignmentFlag.AlignLeft)
        self._stale = QTimer(self, singleShot=True, interval=0)  # one change sends several signals
        self._stale.timeout.connect(self._show)
        for signal in (document.appearance_changed, document.fit.changed):
            signal.connect(self._stale.start)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        verdict = self._document.fit.verdict
        self.verdict.setVisible(verdict is not None)
        if verdict:
            opening = f"{verdict.headline}. " * verdict.is_known
            self.verdict.setText(f"{opening}{verdict.reason}\n{verdict.advice}".strip())
        self.facts.setText("\n".join(phrases.piece_facts(self._document.sheet)))
