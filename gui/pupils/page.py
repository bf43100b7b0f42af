"""A player's list of pieces, as a page of the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.difficulty import grades
from core.store.assignments import Status
from core.support.text import capitalised
from gui.common.dialogs import confirm
from gui.common.widgets import button_for, column, label, make_action
from gui.common.worker import Worker
from gui.pupils.reviews import Review, reviews
from gui.pupils.table import AssignmentTable
from gui.state.document import Document

_LOSES_NOTE = "Your note on this piece will go. The marks on its pages are kept."
_EMPTY = (
    "No pieces yet. Open a score and choose “{action}” in the Pupils menu, or select "
    "some in the library and right-click."
)


class PiecesPage(QWidget):
    open_requested = Signal(Path)

    def __init__(self, document: Document, add: QAction, on_list: list[QAction]) -> None:
        """`add` puts the open piece on the list. `on_list` act on all of it."""
        super().__init__()
        self.setAccessibleName("List of pieces")
        self._document, self._players, self._add = document, document.players, add
        self._reviews: dict[str, Review] = {}
        self._reviewed: object = None
        self.reviewer = Worker(self)
        self.heading, self.about = label(size=1.35, bold=True), label()
        self.about.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.table, make = AssignmentTable(self._players), self._action
        self.open = make("Open", "", self._open)
        self.statuses = {
            status: make(capitalised(status), str(key), partial(self._set_status, status))
            for key, status in enumerate(Status, start=1)
        }
        self.note = make("Write a note", "F2", self.table.edit_note)
        self.up = make("Move up", "Alt+Up", partial(self._move, -1))
        self.down = make("Move down", "Alt+Down", partial(self._move, 1))
        self.remove = make("Take off the list", "Del", self._remove)
        self._lay_out(on_list)
        self.setFocusProxy(self.table)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.chosen.connect(self.open.trigger)
        self.table.currentCellChanged.connect(self._show_current)
        self.reviewer.failed.connect(document.told)
        self._players.changed.connect(self._show)
        document.user_data.player_changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._reviewed = None  # a file, or her settings for it, may have changed
        self._show()

    def _action(self, text: str, key: str, run: Callable[[], None]) -> QAction:
        action = make_action(self.table, text, run, key, f"{text} ({key or 'Enter'})")
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.addAction(action)
        return action

    def _lay_out(self, on_list: list[QAction]) -> None:
        top, foot = QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.heading, 1)
        for action in on_list:
            top.addWidget(button_for(action))
        for group in ([self.open], self.statuses.values(), [self.note, self.up, self.down]):
            for action in group:
                foot.addWidget(button_for(action))
            foot.addSpacing(14)
        foot.addStretch()
        foot.addWidget(button_for(self.remove))
        layout = column(self, margin=12, spacing=8)
        layout.addLayout(top)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.about)
        layout.addLayout(foot)

    def _show(self) -> None:
        if not self.isVisible():
            return
        players, player = self._players, self._document.user_data.player
        grade = f" · plays at {grades.describe(player.level)}" if player.level else ""
        self.heading.setText(f"{players.whose} pieces{grade}")
        asked = players.owner, players.name, player, {(e.id, e.path) for e in players.assignments}
        if asked != self._reviewed:
            self._reviewed, store = asked, self._document.link.store
            self.reviewer.stream(
                partial(reviews, players.assignments, store, players.name), self._take_review
            )
        self.table.show_list(self._reviews)
        self._show_current()

    def _take_review(self, found: tuple[str, Review]) -> None:
        self._reviews.update([found])
        self._show()

    def _show_current(self) -> None:
        current, row = self.table.current, self.table.currentRow()
        for action in self.table.actions():
            action.setEnabled(current is not None)
        self.up.setEnabled(row > 0)
        self.down.setEnabled(0 <= row < self.table.rowCount() - 1)
        if current is None:
            self.about.setText(_EMPTY.format(action=self._add.iconText()))
        elif verdict := (review := self._reviews.get(current.id, Review())).verdict:
            self.about.setText(f"{verdict.reason} {verdict.advice}")
        else:
            self.about.setText(review.trouble)

    def _open(self) -> None:
        if current := self.table.current:
            self.open_requested.emit(current.path)

    def _set_status(self, status: Status) -> None:
        if current := self.table.current:
            self._players.change(replace(current, status=status))

    def _move(self, step: int) -> None:
        self._players.move(self.table.currentRow(), self.table.currentRow() + step)

    def _remove(self) -> None:
        current = self.table.current
        if current and (not current.note or confirm(self, _LOSES_NOTE, "Take it off")):
            self._players.unassign(current)
