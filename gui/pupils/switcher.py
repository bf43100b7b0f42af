"""The one control that chooses who is playing."""

from core.store.owners import EVERYONE, ME
from gui.common.widgets import Choice
from gui.state.players import Players

_LONGEST_SHOWN = 24  # letters of a name


class Switcher(Choice):
    def __init__(self, players: Players) -> None:
        super().__init__("Who is playing")
        self._players = players
        self.setToolTip("Whose marks, level and progress are shown (Ctrl+U)")
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(_LONGEST_SHOWN * self.fontMetrics().averageCharWidth() + 30)
        self.activated.connect(lambda: players.switch_to(self.value))
        players.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        pupils = ((pupil.name, pupil.id) for pupil in self._players.pupils)
        self.offer([("Me", ME), *pupils, ("Everyone", EVERYONE)])
        self.choose(self._players.owner)
