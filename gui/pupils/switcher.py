"""The one control that chooses who is playing."""

from PySide6.QtCore import QTimer

from core.store.owners import EVERYONE, ME
from gui.common.widgets import Choice
from gui.state.players import Players

_LONGEST_SHOWN = 24  # letters of a name
_PATIENCE_MILLISECONDS = 400


class Switcher(Choice):
    def __init__(self, players: Players) -> None:
        super().__init__("Who is playing")
        self._players = players
        self.setToolTip("Whose marks, level and progress are shown (Ctrl+Shift+P)")
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(_LONGEST_SHOWN * self.fontMetrics().averageCharWidth() + 30)
        # If her data cannot be read, the last player stays chosen, and this must not say otherwise.
        self._overdue = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._overdue.timeout.connect(self._show)
        self.activated.connect(self._switch)
        players.changed.connect(self._show)
        self._show()

    def _switch(self) -> None:
        self._players.switch_to(self.value)
        self._overdue.start()

    def _show(self) -> None:
        pupils = ((pupil.name, pupil.id) for pupil in self._players.pupils)
        self.offer([("Me", ME), *pupils, ("Everyone", EVERYONE)])
        self.choose(self._players.owner)
