"""One place for the selected bars: why they are hard, how to practise them, and the tools to do it.

With no bars selected, it speaks of the whole piece.
"""

from functools import partial
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout

from core.difficulty.analysis import Analysis
from core.difficulty.reasons import Reason, each_reason
from core.model.bar_range import BarRange
from core.model.words import bar_ranges
from core.support.text import capitalised
from gui.common.heat import tint
from gui.common.widgets import column, label
from gui.common.worker import Worker
from gui.inspector.cards import Card, Cards
from gui.inspector.chords import ChordList
from gui.inspector.overview import Overview
from gui.inspector.slowing import Slowing
from gui.inspector.steps import StepList
from gui.inspector.tab import Tab
from gui.state.document import Document

_MOST_REASONS = 3
_LEAST_SHARE = 0.25  # of the chief reason: a lesser one is not worth the room


class AdviceTab(Tab):
    tempo_asked = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._reasons: list[Reason] = []
        self._explained: object = None
        self.worker = Worker(self, waits_for_paint=True)
        self.heading, self.tools = label(size=1.15, bold=True), QHBoxLayout()
        self.overview, self.notice = Overview(document), label()
        self.reasons = Cards("Reasons; choose one to see its notes")
        self.chords, self.steps = ChordList(document), StepList(document)
        self.slowing = Slowing(document)
        layout = column(self)
        layout.addWidget(self.heading)
        layout.addLayout(self.tools)
        for widget in (self.overview, self.notice, self.reasons, self.steps, self.chords):
            layout.addWidget(widget)
        layout.addSpacing(6)
        layout.addWidget(self.slowing)
        layout.addStretch()
        self.reasons.chosen.connect(self._highlight)
        self.overview.set_tempo.clicked.connect(self.tempo_asked)
        document.selection_changed.connect(lambda: self.reasons.mark(None))
        document.opened.connect(lambda: self._show_reasons([]))  # their notes are another score's

    def show_bars(self, analysis: Analysis, first: int, last: int, name: str) -> None:
        """The reasons are those at full speed, so that they stay while she practises slowly."""
        is_selected, written = self.document.selection is not None, analysis.as_written
        level = f" · level {written.level_between(first, last):.1f}"
        if analysis is not written:
            level += f", or {analysis.level_between(first, last):.1f} at {analysis.tempo:.0%}"
        self.heading.setText(name + level * is_selected)
        self.overview.setVisible(not is_selected)
        self.notice.setText(self._notice(analysis, BarRange(first, last)) if is_selected else "")
        self.notice.setVisible(bool(self.notice.text()))
        if (written, first, last) != self._explained:
            self._explained = written, first, last
            self.worker.run(partial(_chief_reasons, written, first, last), self._show_reasons)
        for part in (self.chords, self.steps, self.slowing):
            part.refresh()

    def _show_reasons(self, reasons: list[Reason]) -> None:
        self._reasons = reasons
        self.reasons.show_cards([_card(reason) for reason in reasons])

    def _notice(self, analysis: Analysis, bars: BarRange) -> str:
        doubts = [why for bar, why in analysis.score.doubts.items() if bar in bars.positions]
        if doubts:
            return f"May be misread: {doubts[0]}. Press R to see what was read."
        rank = self.document.selected_passage
        again = () if rank is None else self.document.sheet.passages[rank].again
        return f"It comes again in {bar_ranges(analysis.score.bars, again)}." if again else ""

    def _highlight(self, number: int) -> None:
        on = self.reasons.buttons[number].isChecked()
        self.reasons.mark(number if on else None)
        notes = self.document.sheet.analysis.score.written_ids(self._reasons[number].notes)
        self.document.highlight(notes if on else frozenset())


def _chief_reasons(analysis: Analysis, first: int, last: int) -> list[Reason]:
    found = list(islice(each_reason(analysis, first, last), 2 * _MOST_REASONS))
    telling = [reason for reason in found if not reason.topic.is_general][:_MOST_REASONS]
    least = _LEAST_SHARE * max((reason.contribution for reason in telling), default=0)
    return [reason for reason in telling if reason.contribution >= least] or found[:1]


def _card(reason: Reason) -> Card:
    heading = f"{reason.skill.name}, {reason.hand.words}"
    shade = tint(0.15 + reason.contribution / 2.5)
    text = " ".join(f"{capitalised(each)}." for each in (reason.facts, reason.detail) if each)
    return Card(f"+{reason.contribution:.1f}", shade, heading, text)
