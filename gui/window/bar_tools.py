"""What can be done with the selected bars, in the Advice tab and on a right click."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton

from gui.practice.practice import Practice
from gui.practice.progress import ProgressButton
from gui.window.frame import Frame


class BarTools(QObject):
    def __init__(
        self,
        window: Frame,
        practice: Practice,
        remedies: Sequence[QAction],
        others: Sequence[QAction],
    ) -> None:
        """`remedies` get buttons too. `others` are only in the menu."""
        super().__init__(window)
        self._view, self._document, self._practice = window.view, window.document, practice
        self.loop = QAction("Loop", self, checkable=True, toolTip="Play these bars over and over")
        self.loop.triggered.connect(self._loop)
        self._remedies = [self.loop, *remedies]
        self.menu = QMenu(window)
        self.progress = ProgressButton(window.document)
        self.menu.addActions(self._remedies)
        self.menu.addMenu(self.progress.menu())
        self.menu.addSeparator()
        self.menu.addActions(others)
        self._view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._view.customContextMenuRequested.connect(self._pop_up)
        for signal in (practice.transport.playing_changed, practice.actions.loop.toggled):
            signal.connect(self._check)
        self._document.selection_changed.connect(self._offer_progress)
        self._document.fit.paced.connect(self._name_tempo)

    def fill(self, row: QHBoxLayout) -> None:
        for action in self._remedies:
            button = QToolButton()
            button.setDefaultAction(action)
            row.addWidget(button)
        row.addStretch()
        row.addWidget(self.progress)
        self._offer_progress()
        self._name_tempo()

    def _loop(self, wanted: bool) -> None:
        if wanted:
            self._practice.transport.listen_to(self._document)
            self._practice.loop(self._document.bars_in_focus)
        else:
            self._practice.transport.stop()
            self._practice.actions.loop.setChecked(False)

    def _offer_progress(self) -> None:
        is_selected = self._document.selection is not None
        self.progress.menu().menuAction().setVisible(is_selected)
        self.progress.setVisible(is_selected and self.progress.parentWidget() is not None)

    def _name_tempo(self) -> None:
        tempo = self._document.fit.start_tempo(self._document.bars_in_focus)
        self.loop.setText(f"Loop at {tempo:.0%}" if tempo and tempo != 1 else "Loop")

    def _check(self) -> None:
        practice = self._practice
        self.loop.setChecked(practice.transport.is_playing and practice.actions.loop.isChecked())

    def _pop_up(self, point: QPoint) -> None:
        """A click outside the selection chooses the bar under it."""
        view, selection = self._view, self._document.selection
        bar = view.pages.bar_at(view.to_screen().inverted()[0].map(point.toPointF()))
        if bar is not None and not (selection and bar in selection.bars.positions):
            self._document.select(bar)
        self.menu.popup(view.viewport().mapToGlobal(point))
