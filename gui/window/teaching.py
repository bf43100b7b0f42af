"""Puts pupils in the window. Until there is one, all that shows is one entry in the File menu."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from core.model import words
from core.store.assignments import Assignment, Status
from core.store.owners import EVERYONE
from core.store.pupils import Pupil
from core.store.records import PieceKey
from gui.common.dialogs import confirm
from gui.common.widgets import literal, make_action
from gui.pupils.page import PiecesPage
from gui.pupils.player_dialog import PlayerDialog, PupilDialog
from gui.pupils.switcher import Switcher
from gui.pupils.transfer import Transfer
from gui.window.frame import Frame

if TYPE_CHECKING:
    from core.library.snapshot import Entry
    from gui.library.panel import LibraryPanel


class Teaching(QObject):
    open_requested = Signal(Path)
    booklet_asked = Signal()

    def __init__(self, window: Frame) -> None:
        super().__init__(window)
        self._window, self._document, do = window, window.document, window.do
        self._players = window.document.players
        self.switcher, self.transfer = Switcher(self._players), Transfer(window.document, window)
        make = partial(make_action, self)
        self.add_pupil = make("&Add a pupil…", lambda: self._ask_for_pupil(Pupil("")))
        self.describe = make("", self._describe)
        self.switch = make("&Switch pupil", self.switcher.showPopup, "Ctrl+Shift+P")
        self.assign = make("", self._assign_open_piece, "Ctrl+Shift+D")
        self.assign_selected = QAction(self)  # for the library
        self.share = make("Give the marks on these bars to &everyone", self._share)
        self.booklet = make("Print as a &booklet…", self.booklet_asked.emit)
        self.send = make("E&xport as one file…", self.transfer.send)
        self.remove = make("", self._remove)
        for group in (
            [self.switch, self.add_pupil, self.describe],
            [self.assign, do.pieces, self.booklet, self.send],
            [self.share, self.remove],
        ):
            do.pupils_menu.addSeparator()
            do.pupils_menu.addActions(group)
        do.file_menu.insertAction(do.export, self.add_pupil)
        do.practice_menu.insertAction(do.practise, self.describe)
        self._switcher_place = window.toolbar.addWidget(self.switcher)
        window.toolbar.addAction(do.pieces)
        self.transfer.received.connect(lambda: do.pieces.setChecked(True))
        self._players.changed.connect(self._show)
        self._document.selection_changed.connect(self._enable)
        self._show()

    @cached_property
    def page(self) -> PiecesPage:
        page = PiecesPage(self._document, self.assign, [self.booklet, self.send])
        page.open_requested.connect(self.open_requested)
        return page

    def serve_library(self, library: LibraryPanel) -> None:
        from core.library.scan import piece_of

        def assign(entries: Sequence[Entry]) -> None:
            pieces = [(piece_of(each.path, each.summary), each.title) for each in entries]
            self._assign(pieces, Status.PLANNED)

        library.add_selection_action(self.assign_selected, assign)

    def _assign(self, pieces: Sequence[tuple[PieceKey, str]], status: Status) -> None:
        """Each with its title."""
        self._players.assign([(key, Assignment(key.path, title, status)) for key, title in pieces])
        what = f"“{pieces[0][1][:80]}” is" if len(pieces) == 1 else f"{len(pieces)} pieces are"
        self._window.status.confirm(f"{what} on {self._players.whose_in_a_sentence} list.")

    def _show(self) -> None:
        players, do = self._players, self._window.do
        whose = literal(players.whose_in_a_sentence)
        for action in (do.pupils_menu.menuAction(), self._switcher_place, self.assign_selected):
            action.setVisible(bool(players.pupils))
        do.pieces.setVisible(bool(players.pupils or players.assignments) or do.pieces.isChecked())
        do.pieces.setText(f"{literal(players.whose)} &pieces")
        do.pieces.setIconText("Pieces" if players.pupils else "My pieces")
        self.describe.setText(f"{literal(players.whose)} &hands and level…")
        self.assign.setText(f"Add &this piece to {whose} list")
        self.assign_selected.setText(f"Add to {whose} list")
        self.remove.setText(f"&Remove {literal(players.name)}…")
        self.remove.setVisible(players.pupil is not None)
        self.describe.setVisible(players.owner != EVERYONE)
        self._enable()

    def _enable(self) -> None:
        players, document = self._players, self._document
        self.assign.setEnabled(document.piece is not None)
        self.share.setEnabled(players.owner != EVERYONE and document.selection is not None)
        for action in (self.booklet, self.send):
            action.setEnabled(bool(players.assignments))

    def _describe(self) -> None:
        if pupil := self._players.pupil:
            self._ask_for_pupil(pupil)
        else:
            user_data = self._document.user_data
            dialog = PlayerDialog(self._window, user_data.player)
            dialog.accepted.connect(lambda: user_data.set_player(dialog.player))
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def _ask_for_pupil(self, pupil: Pupil) -> None:
        dialog = PupilDialog(self._window, pupil, self._players.pupils)
        dialog.accepted.connect(lambda: self._players.save(dialog.pupil))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _assign_open_piece(self) -> None:
        if self._window.do.library.isChecked():
            self.assign_selected.trigger()
        elif piece := self._document.piece:
            self._assign([(piece.key, self._document.sheet.title)], Status.CURRENT)

    def _share(self) -> None:
        bars, score = self._document.bars_in_focus, self._document.sheet.analysis.score
        # What was said to one pupil is shared only a comment at a time.
        count = self._document.user_data.share(bars, with_comments=self._players.pupil is None)
        where = words.bar_range(score.bars, *bars)
        whose = self._players.whose_in_a_sentence
        self._window.status.confirm(
            f"Everyone now has {whose} {words.plural(count, 'mark')} on {where}."
            + f" {self._players.whose} comments are not shared." * bool(self._players.pupil)
            if count
            else f"There is nothing of {whose} own to share on {where}."
        )

    def _remove(self) -> None:
        pupil = self._players.pupil
        question = (
            f"Remove {self._players.name}, with all of {self._players.whose} comments, "
            "fingers, easier versions, progress and list of pieces? This cannot be undone."
        )
        if pupil and confirm(self._window, question, "Remove"):
            self._players.remove(pupil)
