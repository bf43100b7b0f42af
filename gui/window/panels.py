"""All that stands around the score. It is built after the first page, a piece at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from gui.common import qt_types
from gui.common.widgets import column
from gui.common.worker import Worker
from gui.inspector.piece import PiecePanel
from gui.inspector.tabs import Tabs
from gui.marks.actions import MarksActions
from gui.marks.notes import NoteActions
from gui.marks.panel import MarksPanel
from gui.window import choices, dialogs
from gui.window.frame import Frame

if TYPE_CHECKING:
    from gui.plots.timeline import Timeline
    from gui.practice.practice import Practice
    from gui.score.companion import Companion
    from gui.window.bar_tools import BarTools
    from gui.window.easing import Easing
    from gui.window.practising import Practising
    from gui.window.proofreading import Proofreading


class Panels(QObject):
    _exercise_asked = Signal(object)

    def __init__(self, window: Frame) -> None:
        super().__init__(window)
        self.is_ready = False
        self.timeline: Timeline | None = None
        self.practising: Practising | None = None
        self.easing: Easing | None = None
        self.companion: Companion | None = None
        self.bar_tools: BarTools | None = None
        self.proofreading: Proofreading | None = None
        self._window, self._document = window, window.document
        self.marks_actions = MarksActions(self._document, window)
        self.note_actions = NoteActions(self._document)
        self.piece, self.tabs = PiecePanel(self._document), Tabs()
        self._importer = Worker(self)
        self._next_turn = QTimer(self, singleShot=True, interval=5)
        self._steps = self._build()
        self._next_turn.timeout.connect(self._take_step)
        self._next_turn.start()

    def shut_down(self) -> None:
        self._next_turn.stop()
        if self.companion:
            self.companion.put_away()
        if self.practising:
            self.practising.shut_down()

    def _build(self) -> Iterator[str | None]:
        """Pauses for a turn of the event loop, or until the worker has imported a named module."""
        self._add_inspector()
        self._connect_actions()
        yield "gui.window.practising"
        from gui.window.practising import Practising

        self.practising = Practising(self._window)
        yield None
        yield "gui.window.easing"
        self._add_remedies(self.practising.practice)
        yield "gui.inspector.advice"
        self.tabs.start_building()
        yield from qt_types.build_all()
        yield "pyqtgraph"
        self._add_timeline()
        yield "gui.inspector.charts"
        self.is_ready = True

    def _take_step(self) -> None:
        if module := next(self._steps, None):
            self._importer.run(lambda: import_module(module), lambda _: self._take_step())
        elif not self.is_ready:
            self._next_turn.start()

    def _add_inspector(self) -> None:
        self.tabs.offer("Advice", self._advice)
        self.tabs.offer("Marks", lambda: MarksPanel(self._document))
        self.tabs.offer("Charts", self._charts)
        self._document.selection_changed.connect(lambda: self.tabs.scroll_to_top("Advice"))
        layout = column(self._window.side, margin=0, spacing=4)
        layout.addWidget(self.piece)
        layout.addWidget(self.tabs, 1)

    def _connect_actions(self) -> None:
        do, marks = self._window.do, self.marks_actions
        do.go_to_bar.triggered.connect(lambda: dialogs.go_to_bar(self._window, self._document))
        do.go_to_advice.triggered.connect(self._go_to_advice)
        do.comment.triggered.connect(self._comment)
        do.set_tempo.triggered.connect(self._set_tempo)
        self.piece.verdict_asked.connect(self._show_verdict)
        choices.offer_parts(do.parts, self._document, self._set_parts)
        do.edit_menu.insertActions(do.comment, [marks.undo, marks.redo])
        do.edit_menu.insertSeparator(do.comment)
        do.edit_menu.insertAction(do.set_tempo, marks.edit_details)
        notes = self.note_actions
        do.edit_menu.insertActions(marks.edit_details, [notes.ring, notes.other_hand])
        do.edit_menu.insertSeparator(marks.edit_details)
        do.view_menu.insertActions(
            do.heat_menu.menuAction(), [notes.show_fingering, notes.every_note]
        )
        self._window.view.finger_typed.connect(notes.set_finger)
        storing = [marks.export_marks, marks.import_marks, marks.back_up, marks.restore]
        do.file_menu.insertActions(do.quit, storing)
        do.file_menu.insertSeparator(do.quit)

    def _add_remedies(self, practice: Practice) -> None:
        from gui.score.companion import Companion
        from gui.window.bar_tools import BarTools
        from gui.window.easing import Easing
        from gui.window.exercising import Exercising
        from gui.window.proofreading import Proofreading

        window, do, transport = self._window, self._window.do, practice.transport
        companion = self.companion = Companion(self._document, practice.actions.loop)
        window.scores.addWidget(companion)
        window.scores.setSizes([1000, 1000])
        transport.follow(companion.shown)
        companion.closed.connect(lambda: transport.listen_to(self._document))
        self._exercise_asked.connect(Exercising(self._document, companion, transport).open)
        easing = self.easing = Easing(
            window, self.tabs, companion, transport, self.note_actions.fingers
        )
        companion.play.clicked.connect(practice.toggle_playback)
        transport.playing_changed.connect(
            lambda: companion.play.setText("Stop" if transport.is_playing else "Play")
        )
        self.proofreading = Proofreading(window, companion)
        do.edit_menu.addSeparator()
        do.edit_menu.addActions(self.proofreading.actions)
        do.practice_menu.addSeparator()
        do.practice_menu.addActions([easing.make, easing.keep, easing.switch, easing.put_back])
        remedies = [self.note_actions.show_fingering, easing.make]
        on_notes = [self.note_actions.ring, self.note_actions.other_hand]
        others = [do.comment, *on_notes, *self.proofreading.actions[:2]]
        self.bar_tools = BarTools(window, practice, remedies, others)
        do.need_a_score += (easing.make, self.note_actions.show_fingering)

    def _comment(self) -> None:
        if self._document.selection is None:
            self._document.select(self._window.view.bars_on_show().start)
        panel = self.tabs.bring_up("Marks")
        assert isinstance(panel, MarksPanel)
        panel.focus_comment()

    def _set_tempo(self) -> None:
        qpm = dialogs.ask_for_tempo(self._window, self._document.sheet.analysis.score)
        if qpm is not None:
            self._document.user_data.set_details(replace(self._document.details, qpm=qpm or None))

    def _set_parts(self, parts: tuple[int, ...]) -> None:
        self._document.user_data.set_details(replace(self._document.details, parts=parts))

    def _add_timeline(self) -> None:
        from gui.plots.timeline import Timeline

        document, view = self._document, self._window.view
        timeline = self.timeline = Timeline()
        column(self._window.timeline_place, margin=0).addWidget(timeline)

        def mark() -> None:
            first, last = document.bars_in_focus
            timeline.mark_selected(range(first, last + 1) if document.selection else range(0))
            timeline.mark_on_show(view.bars_on_show())

        def redraw() -> None:
            assert document.sheet.shading is not None
            timeline.show_shading(document.sheet.shading)
            mark()

        timeline.bar_clicked.connect(document.select)
        document.appearance_changed.connect(redraw)
        document.selection_changed.connect(mark)
        view.scrolled.connect(mark)
        redraw()

    def _go_to_advice(self) -> None:
        self.tabs.bring_up("Advice")
        self.tabs.tabBar().setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _show_verdict(self) -> None:
        self._document.clear_selection()
        self.tabs.bring_up("Advice")

    def _advice(self) -> QWidget:
        from gui.inspector.advice import AdviceTab

        tab = AdviceTab(self._document)
        tab.steps.exercise_asked.connect(self._exercise_asked)
        tab.tempo_asked.connect(self._set_tempo)
        if self.bar_tools:
            self.bar_tools.fill(tab.tools)
        return tab

    def _charts(self) -> QWidget:
        from gui.inspector.charts import ChartsTab

        return ChartsTab(self._document)
