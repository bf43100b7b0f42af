"""What she asks of an easier version."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from core.difficulty import grades
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.skills import SKILLS
from core.model.bar_range import BarRange
from core.model.player import Reach
from core.remedies.easier.request import Hold, Request
from gui.common.widgets import Choice, named

_STEPS = 10  # of the slider, to a level
_ONLY_REACH = "reach"


class RequestForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.level = named(QSlider(Qt.Orientation.Horizontal), "Level to reach")
        self.level.setRange(_STEPS * EASIEST, _STEPS * HARDEST)
        self.level.setSingleStep(_STEPS // 2)
        self.level.setPageStep(_STEPS)
        self._figure = QLabel()
        self._figure.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("Level 8.5, about grade 8") + 6
        )
        skills = ((f"Ease only {skill.name.lower()}", skill) for skill in SKILLS)
        self.ease = Choice(
            "What to ease", [("Ease anything", None), ("Only fit my reach", _ONLY_REACH), *skills]
        )
        held = {Hold.MELODY: "melody", Hold.RIGHT: "right hand", Hold.LEFT: "left hand"}
        holds = ((f"Leave the {name} alone", hold) for hold, name in held.items())
        self.hold = Choice("What to leave unchanged", [("Change any part", None), *holds])
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self._figure, 0, 0)
        grid.addWidget(self.level, 0, 1)
        for place, choice in enumerate((self.ease, self.hold)):
            choice.setSizeAdjustPolicy(
                Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            choice.view().setMinimumWidth(choice.view().sizeHintForColumn(0) + 24)
            choice.currentIndexChanged.connect(self._change)
            grid.addWidget(choice, 1, place)
        grid.setColumnStretch(1, 1)
        self.level.valueChanged.connect(self._change)
        self._change()

    @property
    def is_only_reach(self) -> bool:
        return bool(self.ease.value == _ONLY_REACH)

    def start_at(self, level: float) -> None:
        self.blockSignals(True)
        self.level.setValue(round(level * _STEPS))
        self.blockSignals(False)

    def request(self, bars: BarRange | None, reach: Reach) -> Request:
        """At the piece's own tempo, which is what she practises towards."""
        return Request(
            level=None if self.is_only_reach else self.level.value() / _STEPS,
            bars=(bars,) if bars else (),
            reach=reach,
            hold=frozenset(filter(None, [self.hold.value])),
            skill=None if self.is_only_reach else self.ease.value,
        )

    def _change(self) -> None:
        level = self.level.value() / _STEPS
        self._figure.setText(f"Level {level:g}, {grades.describe(level)}")
        for widget in (self.level, self._figure):
            widget.setEnabled(not self.is_only_reach)
        self.changed.emit()
