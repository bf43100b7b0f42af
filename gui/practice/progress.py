"""The button that says where the player stands with the selected bars."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton

from core.store.records import Progress, State
from core.support.text import capitalised
from gui.common.dots import progress_dot
from gui.state.document import Document


class ProgressButton(QToolButton):
    def __init__(self, document: Document) -> None:
        super().__init__(autoRaise=True)
        self.setToolTip("Progress in these bars, and the tempo reached")
        self._document, self._user_data = document, document.user_data
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setMenu(menu := QMenu("Progress", self))
        self._choices = {
            state: menu.addAction(
                progress_dot(state.share_done), capitalised(state), partial(self._set_state, state)
            )
            for state in State
        }
        menu.addSeparator()
        self._forget = menu.addAction("Forget this progress", self._forget_progress)
        for signal in (document.selection_changed, document.record_changed):
            signal.connect(self._show)
        self._show()

    @property
    def _progress(self) -> Progress:
        return self._user_data.record.progress(self._document.bars_in_focus)

    def _show(self) -> None:
        progress = self._progress
        reached = f", {progress.tempo:.0%}" if progress.tempo else ""
        self.setText(capitalised(progress.state) + reached)
        self.setIcon(self._choices[progress.state].icon())
        self._forget.setEnabled(progress.is_begun)

    def _set_state(self, state: State) -> None:
        self._user_data.set_practice(replace(self._progress, state=state))

    def _forget_progress(self) -> None:
        self._user_data.set_practice(Progress(*self._document.bars_in_focus))
