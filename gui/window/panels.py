"""All that stands around the score. It is built after the first page, a piece at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt, QTimer
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from gui.inspector.piece import PiecePanel
from gui.widgets import column, scrolling
from gui.window import choices, dialogs
from gui.worker import Worker

if TYPE_CHECKING:
    from gui.plots.timeline import Timeline
    from gui.window.main import MainWindow


class Panels(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.is_ready = False
        self.timeline: Timeline | None = None
        self.pages: dict[str, QWidget] = {}
        self._window, self._document = window, window.document
        self.piece = PiecePanel(self._document)
        self.tabs = QTabWidget(documentMode=True, accessibleName="Inspector")
        self._split = QSplitter(Qt.Orientation.Vertical)
        self._split.addWidget(self.piece)
        self._split.addWidget(self.tabs)
        self._split.setSizes([4400, 5600])
        if isinstance(state := QSettings().value("window/inspector"), QByteArray):
            self._split.restoreState(state)
        column(window.side, margin=0).addWidget(self._split)
        self._makers: dict[str, Callable[[], QWidget]] = {
            "Why": self._why,
            "Measure": self._measure,
        }
        for name in self._makers:
            self.tabs.addTab(QWidget(), name)
        window.do.go_to_bar.triggered.connect(lambda: dialogs.go_to_bar(window, self._document))
        self._steps = [self._add_timeline, self._add_tabs]
        self._next_step = QTimer(self, singleShot=True, interval=0)
        self._next_step.timeout.connect(self._take_step)
        self._importer = Worker(self)
        self._importer.run(lambda: import_module("pyqtgraph"), lambda _: self._take_step())

    def shut_down(self) -> None:
        QSettings().setValue("window/inspector", self._split.saveState())
        self._next_step.stop()
        for worker in (self._importer, *self.tabs.findChildren(Worker)):
            worker.close()

    def _take_step(self) -> None:
        self._steps.pop(0)()
        self.is_ready = not self._steps
        if self._steps:
            self._next_step.start()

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

    def _add_tabs(self) -> None:
        self.tabs.currentChanged.connect(self._fill_tab)
        self._fill_tab(self.tabs.currentIndex())

    def _fill_tab(self, index: int) -> None:
        name, place = self.tabs.tabText(index), self.tabs.widget(index)
        if place and name not in self.pages:
            self.pages[name] = self._makers[name]()
            column(place, margin=0).addWidget(scrolling(self.pages[name]))

    def _why(self) -> QWidget:
        from gui.inspector.why import WhyTab

        return WhyTab(self._document)

    def _measure(self) -> QWidget:
        from gui.inspector.measure import MeasureTab

        return MeasureTab(self._document)
