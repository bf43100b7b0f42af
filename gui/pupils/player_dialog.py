"""Asks for a player's level and reach, and for a pupil's name."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from core.model.player import REACHES, Player, Reach
from core.store.pupils import LONGEST_NAME, Pupil, is_same_name
from core.support.text import capitalised
from gui.common.dialogs import closing_buttons
from gui.common.level_entry import LevelEntry
from gui.common.widgets import Choice, label

_NOTE = (
    "A hand's reach is the widest interval that it strikes in comfort: an octave and one more "
    "white key is a ninth. Wider chords are ringed on the page, with a suggestion."
)


class PlayerDialog(QDialog):
    def __init__(self, parent: QWidget, player: Player) -> None:
        super().__init__(parent)
        self.setWindowTitle("My hands and level")
        self.setMinimumWidth(430)
        reaches = [("Not set", None), *((capitalised(n), size) for n, size in REACHES.items())]
        self.level = LevelEntry("Level")
        self.left, self.right = (
            Choice(f"{side} hand's reach", reaches) for side in ("Left", "Right")
        )
        self.level.set_level(player.level)
        self.left.choose(player.reach.left)
        self.right.choose(player.reach.right)
        self.note, buttons = label(_NOTE, quiet=True), closing_buttons(self, "Save")
        self.note.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.save = buttons.buttons()[0]
        self._form = QFormLayout(self)
        self._form.setContentsMargins(16, 16, 16, 16)
        self._form.setSpacing(10)
        self._form.addRow("&Plays at", self.level)
        self._form.addRow("&Left hand's reach", self.left)
        self._form.addRow("&Right hand's reach", self.right)
        self._form.addRow(self.note)
        self._form.addRow(buttons)
        self._last_left = self.left.value
        self.left.currentIndexChanged.connect(self._suggest_right)

    @property
    def player(self) -> Player:
        self.level.level_box.interpretText()
        return Player(Reach(self.right.value, self.left.value), self.level.level)

    def _suggest_right(self) -> None:
        """The right hand follows the left for as long as the two are alike."""
        if self.right.value == self._last_left:
            self.right.choose(self.left.value)
        self._last_left = self.left.value


class PupilDialog(PlayerDialog):
    def __init__(self, parent: QWidget, pupil: Pupil, pupils: Sequence[Pupil]) -> None:
        """A new pupil has no name yet. `pupils` are all that there are."""
        super().__init__(parent, pupil.player)
        self.setWindowTitle("Pupil" if pupil.name else "Add a pupil")
        self._old = pupil
        self._taken = ["Me", "Everyone", *(each.name for each in pupils if each.id != pupil.id)]
        self.name = QLineEdit(pupil.name, maxLength=LONGEST_NAME)
        self._form.insertRow(0, "&Name", self.name)
        QWidget.setTabOrder(self.name, self.level.grade_box)
        self.name.setFocus()
        self.name.textChanged.connect(self._check)
        self._check()

    @property
    def pupil(self) -> Pupil:
        return replace(self._old, name=" ".join(self.name.text().split()), player=self.player)

    def _check(self) -> None:
        is_taken = any(is_same_name(self.name.text(), each) for each in self._taken)
        self.note.setText(
            "That name is in the list already. Add an initial." if is_taken else _NOTE
        )
        self.save.setEnabled(bool(self.name.text().strip()) and not is_taken)
