"""The form on which the user gives her reach and her level."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QWidget,
)

from core.difficulty import henle
from core.difficulty.examples import example_at
from core.model.player import REACHES, Player, Reach
from core.support.text import capitalised
from gui.common.widgets import column, label
from gui.state.user_data import UserData

_REACH_TIP = "The widest interval that this hand can strike in comfort"


class HandsForm(QWidget):
    """A change takes effect at once, and holds for every piece."""

    def __init__(self, marks: UserData, only_above: QAction) -> None:
        super().__init__()
        self._marks, self._only_above = marks, only_above
        self.left = _choice("Reach of my left hand", _REACH_TIP)
        self.right = _choice("Reach of my right hand", _REACH_TIP)
        self.level = _choice("My level", "The level that you play at")
        self.tint = QCheckBox(only_above.iconText())
        self.tint.setToolTip(only_above.toolTip())
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        boxes = {"Left reach": self.left, "Right reach": self.right, "My level": self.level}
        for place, (caption, box) in enumerate(boxes.items()):
            box.activated.connect(self._store)
            grid.addWidget(label(caption, quiet=True), 0, place)
            grid.addWidget(box, 1, place)
            grid.setColumnStretch(place, 1)
        grid.setRowMinimumHeight(2, 2)
        grid.addWidget(self.tint, 3, 0, 1, 3)
        for name, semitones in REACHES.items():
            self.left.addItem(capitalised(name), semitones)
            self.right.addItem(capitalised(name), semitones)
        for level in range(henle.EASIEST, henle.HARDEST + 1):
            self.level.addItem(f"Level {level}", float(level))
            self.level.setItemData(level, example_at(level).name, Qt.ItemDataRole.ToolTipRole)
        self.tint.toggled.connect(only_above.setChecked)
        only_above.changed.connect(self._show)
        marks.player_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        player = self._marks.player
        for box, value in (
            (self.left, player.reach.left),
            (self.right, player.reach.right),
            (self.level, player.level),
        ):
            box.setCurrentIndex(max(box.findData(value), 0))
        self.tint.setEnabled(self._only_above.isEnabled())
        self.tint.setChecked(self._only_above.isChecked())

    def _store(self) -> None:
        reach = Reach(self.right.currentData(), self.left.currentData())
        self._marks.set_player(Player(reach, self.level.currentData()))


class HandsDialog(QDialog):
    def __init__(self, marks: UserData, only_above: QAction, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("My hands and level")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(380)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = column(self, margin=16, spacing=12)
        layout.addWidget(
            label(
                "Your reach is the widest interval that a hand strikes in comfort: an octave and "
                "one more white key is a ninth. Wider chords are flagged on the page, with a "
                "suggestion."
            )
        )
        layout.addWidget(HandsForm(marks, only_above))
        layout.addWidget(buttons)


def _choice(name: str, tip: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setToolTip(tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.addItem("Not set")
    return box
