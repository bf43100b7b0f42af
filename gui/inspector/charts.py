"""The selected bars in figures: the seven features, each hand's skills, and their character."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from core.difficulty.analysis import Analysis
from core.difficulty.henle import EASIEST
from core.difficulty.metrics import METRICS
from core.difficulty.paper import PAPER_FEATURES
from core.difficulty.skills import SKILLS
from core.model import note_names
from core.model.score import Hand
from gui.common.widgets import column, label
from gui.inspector.tab import Tab
from gui.plots.character import CharacterPanel
from gui.plots.charts import FEATURE_AXES, SKILL_AXES, feature_shapes, skill_shapes
from gui.plots.radar import Radar
from gui.state.document import Document

_HANDS = (Hand.LEFT, Hand.RIGHT)
_CREDIT = (
    "The measure of Miyaji, Sawada, Huang and Toda, which pools both hands, gives level {:.1f}."
)


class ChartsTab(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.heading, self.credit = label(size=1.15, bold=True), label(quiet=True, size=0.9)
        self.feature_radar = Radar(FEATURE_AXES, "The seven features against the piece's average")
        self.values = {feature.key: _figure() for feature in PAPER_FEATURES}
        self.skill_radar = Radar(SKILL_AXES, "Skills, left hand against right")
        self.cells = {(hand, skill): _figure() for hand in _HANDS for skill in SKILLS}
        self.total, self.character = label(quiet=True), CharacterPanel()
        layout = column(self)
        layout.addWidget(self.heading)
        layout.addWidget(self.feature_radar)
        layout.addLayout(self._feature_table())
        layout.addWidget(self.credit)
        layout.addSpacing(12)
        layout.addWidget(label("What each hand has to do", size=1.15, bold=True))
        layout.addWidget(self.skill_radar)
        layout.addLayout(self._skill_table())
        layout.addWidget(self.total)
        layout.addSpacing(12)
        layout.addWidget(label("Character", size=1.15, bold=True))
        layout.addWidget(self.character)

    def show_bars(self, analysis: Analysis, first: int, last: int, name: str) -> None:
        self.heading.setText(f"{name} · seven features")
        self._show_features(analysis, first, last, name)
        self._show_skills(analysis, first, last)
        self.character.show_bars(analysis.score, first, last)

    def _show_features(self, analysis: Analysis, first: int, last: int, name: str) -> None:
        bars = slice(first, last + 1)
        bar_level = METRICS["paper"].values(analysis)[bars].mean()
        level = bar_level if self.document.selection else analysis.paper_level
        self.credit.setText(_CREDIT.format(level))
        self.feature_radar.show_shapes(feature_shapes(analysis, first, last, name))
        for key, text in self.values.items():
            metric = METRICS[key]
            text.setText(metric.form.format(metric.values(analysis)[bars].mean()))

    def _show_skills(self, analysis: Analysis, first: int, last: int) -> None:
        level, shares = analysis.level_between(first, last), analysis.skills_between(first, last)
        left, right = (shares[hand].sum() for hand in _HANDS)
        total = f"{EASIEST} + {left:.2f} left + {right:.2f} right = level {level:.2f}"
        if not self.document.selection and analysis.score.can_be_rated:
            terms = ", ".join(f"{t.name.lower()} {t.levels:+z.1f}" for t in analysis.piece_terms)
            total += f" for the average bar. The piece's {analysis.level:.1f} is made of: {terms}"
        self.total.setText(f"{total}.")
        self.skill_radar.show_shapes(skill_shapes(analysis, first, last))
        for (hand, skill), cell in self.cells.items():
            cell.setText(f"+{shares[hand, SKILLS.index(skill)]:.2f}")

    def _feature_table(self) -> QGridLayout:
        grid = _grid()
        grid.setColumnStretch(1, 1)
        for row, feature in enumerate(PAPER_FEATURES):
            cells = (
                label(feature.name, bold=True),
                label(feature.plain_name),
                self.values[feature.key],
            )
            for place, cell in enumerate(cells):
                cell.setToolTip(
                    note_names.reworded(f"{feature.meaning} The unit is {feature.unit}.")
                )
                grid.addWidget(cell, row, place)
        return grid

    def _skill_table(self) -> QGridLayout:
        grid = _grid()
        grid.addWidget(label("Levels added", quiet=True), 0, 0)
        for place, hand in enumerate(_HANDS, start=1):
            heading = label(hand.name.title(), quiet=True)
            grid.addWidget(heading, 0, place, Qt.AlignmentFlag.AlignRight)
            for row, skill in enumerate(SKILLS, start=1):
                grid.addWidget(self.cells[hand, skill], row, place)
        for row, skill in enumerate(SKILLS, start=1):
            name = QLabel(skill.name)
            name.setToolTip(skill.meaning)
            grid.addWidget(name, row, 0)
        return grid


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(2)
    return grid


def _figure() -> QLabel:
    cell = QLabel()
    cell.setTextFormat(Qt.TextFormat.PlainText)
    cell.setAlignment(Qt.AlignmentFlag.AlignRight)
    return cell
