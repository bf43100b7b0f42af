"""Why the selected bars have their level: reasons, skills by hand, and a tempo that eases them."""

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QHBoxLayout, QLabel, QPushButton

from core.difficulty.analysis import Analysis, tempo_for_level
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.reasons import Reason, each_reason
from core.difficulty.skills import SKILLS
from core.model.bar_range import BarRange
from core.model.score import Hand
from core.model.words import describe_tempo, metronome_mark
from core.support.text import capitalised
from gui.common.heat import tint
from gui.common.widgets import column, label
from gui.common.worker import Worker
from gui.inspector.cards import Card, Cards
from gui.inspector.steps import StepList
from gui.inspector.tab import Tab
from gui.plots.charts import SKILL_AXES, skill_shapes
from gui.plots.radar import Radar
from gui.state.document import Document
from gui.state.shown_score import SLOWEST_PERCENT

_MOST_REASONS = 3
_HANDS = (Hand.LEFT, Hand.RIGHT)


class WhyTab(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._reasons: list[Reason] = []
        self._easier_tempo = 1.0
        self.worker = Worker(self)
        self.heading = label(size=1.15, bold=True)
        self.tempo = label(quiet=True)
        self.doubt = label()
        self.reasons = Cards("Reasons; choose one to see its notes")
        self.steps, self.tools = StepList(document), QHBoxLayout()
        self.radar = Radar(SKILL_AXES, "Skills, left hand against right")
        self.cells = {(hand, skill): _figure() for hand in _HANDS for skill in SKILLS}
        self.total = label(quiet=True)
        self.target = QDoubleSpinBox(minimum=EASIEST, maximum=HARDEST, decimals=1, singleStep=0.5)
        self.target.setValue(3)
        self.target.setAccessibleName("Level to slow down to")
        self.advice = label()
        self.slow_down = QPushButton("Try it")
        asking = QHBoxLayout()
        asking.addWidget(label("Slow down to level", bold=True), 1)
        asking.addWidget(self.target)
        asking.addWidget(self.slow_down)
        layout = column(self)
        layout.addWidget(self.heading)
        layout.addLayout(self.tools)
        for widget in (self.tempo, self.doubt, self.reasons, self.steps, self.radar):
            layout.addWidget(widget)
        layout.addLayout(self._table())
        layout.addWidget(self.total)
        layout.addSpacing(6)
        layout.addLayout(asking)
        layout.addWidget(self.advice)
        layout.addStretch()
        self.reasons.chosen.connect(self._highlight)
        self.target.valueChanged.connect(self._advise)
        self.slow_down.clicked.connect(lambda: document.set_tempo(self._easier_tempo))
        document.user_data.player_changed.connect(self._aim_at_her_level)
        self._aim_at_her_level()
        document.selection_changed.connect(lambda: self.reasons.mark(None))

    def show_bars(self, analysis: Analysis, first: int, last: int, name: str) -> None:
        level, shares = analysis.level_between(first, last), analysis.skills_between(first, last)
        left, right = (shares[hand].sum() for hand in _HANDS)
        total = f"{EASIEST} + {left:.2f} left + {right:.2f} right = level {level:.2f}."
        if self.document.selection:
            self.heading.setText(f"{name} · level {level:.1f}")
        else:
            self.heading.setText(f"{name} · average bar {level:.1f}")
            terms = ", ".join(f"{t.name.lower()} {t.levels:+z.1f}" for t in analysis.piece_terms)
            if analysis.score.can_be_rated:
                total += f"\nThe piece's level, {analysis.level:.1f}, is made of: {terms}."
        self.total.setText(total)
        doubts = [why for bar, why in analysis.score.doubts.items() if first <= bar <= last]
        self.doubt.setVisible(bool(doubts and self.document.selection))
        self.doubt.setText(f"May be misread: {''.join(doubts[:1])}. Press R to see what was read.")
        self.tempo.setText(describe_tempo(analysis.score, analysis.tempo, BarRange(first, last)))
        self.tempo.setVisible(self.document.selection is not None and not analysis.score.is_live)
        found = list(islice(each_reason(analysis, first, last), 2 * _MOST_REASONS))
        telling = [reason for reason in found if not reason.topic.is_general]
        self._reasons = telling[:_MOST_REASONS] or found[:1]
        self.reasons.show_entries([_entry(reason) for reason in self._reasons])
        self.steps.refresh()
        self.radar.show_shapes(skill_shapes(analysis, first, last))
        for (hand, skill), cell in self.cells.items():
            cell.setText(f"+{shares[hand, SKILLS.index(skill)]:.2f}")
        self._advise()

    def _table(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(1)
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

    def _aim_at_her_level(self) -> None:
        if (level := self.document.user_data.player.level) is not None:
            self.target.setValue(level)

    def _highlight(self, number: int) -> None:
        on = self.reasons.cards[number].isChecked()
        self.reasons.mark(number if on else None)
        notes = self.document.sheet.analysis.score.written_ids(self._reasons[number].notes)
        self.document.highlight(notes if on else frozenset())

    def _advise(self) -> None:
        analysis, level = self.document.sheet.analysis, self.target.value()
        first, last = bars = self.document.bars_in_focus

        def tell(tempo: float | None) -> None:
            if tempo is not None and tempo < SLOWEST_PERCENT / 100:
                tempo = None
            self.slow_down.setEnabled(tempo not in (None, analysis.tempo))
            if tempo is None:
                self.advice.setText(f"Slowing down alone does not bring this to level {level:g}.")
            elif tempo == analysis.tempo:
                self.advice.setText(f"This is within level {level:g} at the present tempo.")
            else:
                self._easier_tempo = tempo
                mark = "" if analysis.score.is_live else metronome_mark(analysis.score, bars, tempo)
                self.advice.setText(f"Level {level:g} at {tempo:.0%} tempo{mark and ': '}{mark}.")

        self.worker.run(lambda: tempo_for_level(analysis, first, last, level), tell)


def _figure() -> QLabel:
    cell = QLabel()
    cell.setTextFormat(Qt.TextFormat.PlainText)
    cell.setAlignment(Qt.AlignmentFlag.AlignRight)
    return cell


def _entry(reason: Reason) -> Card:
    heading = f"{reason.skill.name}, {reason.hand.words}"
    shade = tint(0.15 + reason.contribution / 2.5)
    return Card(
        f"+{reason.contribution:.1f}",
        shade,
        heading,
        " ".join(f"{capitalised(each)}." for each in (reason.facts, reason.detail) if each),
    )
