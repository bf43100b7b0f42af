"""A level or a grade, whichever the user thinks in. Each follows the other."""

from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QWidget

from core.difficulty import grades
from core.difficulty.henle import EASIEST, HARDEST, SCALE
from core.support.text import capitalised
from gui.common.widgets import Choice, named

_STEP = 0.5


class LevelEntry(QWidget):
    def __init__(self, name: str, unset: str = "Not set") -> None:
        """`name` is for screen readers. `unset` is the choice that stands for no level."""
        super().__init__()
        choices = [
            (capitalised(grades.about(grade)), grade)
            for grade in range(grades.LOWEST, grades.HIGHEST + 1)
        ]
        self.grade_box = Choice(f"{name}, as a grade", [(unset, None), *choices])
        self.grade_box.setToolTip(grades.CAVEAT)
        self.level_box = named(QDoubleSpinBox(decimals=1, singleStep=_STEP, prefix="Level "), name)
        self.level_box.setToolTip(f"From {SCALE}")
        self.level_box.setKeyboardTracking(False)
        self.level_box.setRange(EASIEST - _STEP, HARDEST)
        self.level_box.setSpecialValueText("No level")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.grade_box, 1)
        layout.addWidget(self.level_box)
        self.setFocusProxy(self.grade_box)
        self.grade_box.activated.connect(self._grade_chosen)
        self.level_box.valueChanged.connect(lambda: self.set_level(self.level))
        self.set_level(None)

    @property
    def level(self) -> float | None:
        value = self.level_box.value()
        return round(value, 1) if value >= EASIEST else None

    def set_level(self, level: float | None) -> None:
        self.level_box.blockSignals(True)
        self.level_box.setValue(level or self.level_box.minimum())
        self.level_box.blockSignals(False)
        self.grade_box.choose(None if self.level is None else grades.whole_grade(self.level))

    def _grade_chosen(self) -> None:
        """Choosing the grade that is already shown keeps a level that was typed."""
        grade = self.grade_box.value
        if grade != (None if self.level is None else grades.whole_grade(self.level)):
            self.set_level(None if grade is None else grades.level_of(grade))
