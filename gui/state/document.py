"""The open piece, with the user's data on it. Every panel reads and changes this."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal

from core.engraving.system import System
from core.model.bar_range import BarRange
from core.store.owners import ME
from core.store.write_queue import QueuedDatabase
from gui.common.worker import close_workers
from gui.state.selection import moved_selection, resumed
from gui.state.sheet import Sheet
from gui.state.shown_score import ShownScore

if TYPE_CHECKING:
    from core.piece import Piece
    from gui.state.player_fit import PlayerFit
    from gui.state.players import Players
    from gui.state.store_link import StoreLink
    from gui.state.user_data import UserData


class Document(ShownScore):
    resumed = Signal()  # at the player's own place: in another piece, or for another player
    details_changed = Signal()
    record_changed = Signal()  # `user_data.record`, for those who cannot wait for `user_data`
    offered = Signal(str, object)  # as `told`, with a dict from each button's label to its action

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.database = QueuedDatabase()

    @property
    def owner(self) -> str:
        """The player whose marks are shown: at first, the one who was last chosen."""
        if "link" in vars(self):
            return self.link.store.owner
        return str(QSettings().value("player", ME))

    # These bring NumPy, which the first page can spare.
    @cached_property
    def link(self) -> StoreLink:
        from gui.state.store_link import StoreLink

        link = StoreLink(self.database, self.owner, self)
        link.failed.connect(self.told)
        return link

    @cached_property
    def user_data(self) -> UserData:
        """Her marks and settings for the piece, and their undo."""
        from gui.state.user_data import UserData

        user_data = UserData(self.link, self)
        user_data.changed.connect(self._show_record)
        user_data.switched.connect(self._resume_for_player)
        user_data.refused.connect(self.told)
        return user_data

    @cached_property
    def players(self) -> Players:
        from gui.state.players import Players

        return Players(self.user_data)

    @cached_property
    def fit(self) -> PlayerFit:
        from gui.state.player_fit import PlayerFit

        return PlayerFit(self, self.user_data, self.players)

    @property
    def practice_passages(self) -> list[BarRange]:
        """The hard passages, and then any other bars that the player has practised."""
        begun = (each.bars for each in self.user_data.record.practice if each.is_begun)
        return list(dict.fromkeys([*(passage.bars for passage in self.sheet.passages), *begun]))

    def open(self, piece: Piece, systems: tuple[System, ...] = ()) -> None:
        """Another piece opens where she left it. In an edit of this one, she keeps her place."""
        alignment = piece.alignment_with(self.piece)
        if alignment and self.analysis:
            tempo, self.selection = self.analysis.tempo, moved_selection(self.selection, alignment)
        else:
            tempo, self.selection = resumed(piece.record)
        self.systems, self.highlighted, self.cursor_quarter = systems, frozenset(), None
        self.user_data.open(piece, is_edit=alignment is not None)
        self.details = self.user_data.record.details
        self._show_only_own(piece)
        self.sheet = Sheet()
        self._take(piece, tempo)
        self.opened.emit()
        if alignment is None:
            self.resumed.emit()
        self.analysed.emit()
        self.selection_changed.emit()
        self.user_data.changed.emit()

    def close(self) -> None:
        """Stops its workers, and saves what waits."""
        close_workers(self)
        if "link" in vars(self):
            self.link.close()

    def set_reading(self, piece: Piece) -> None:
        """Take the same version of the file, read with other overrides."""
        if (
            self.selection
            and self.piece
            and (piece.score.played_parts, piece.source)
            != (self.piece.score.played_parts, self.piece.source)
        ):
            self._set_selection(replace(self.selection, notes=()))
        self._annotations["hands"] = piece.hand_annotations
        self._take(piece, self.analysis.tempo if self.analysis else 1.0)
        self.analysed.emit()

    def _resume_for_player(self) -> None:
        QSettings().setValue("player", self.owner)
        if self.piece:
            tempo, self.selection = resumed(self.user_data.record)
            self.highlighted = frozenset()
            self._show_only_own(self.piece)
            self._take(self.piece, tempo)
            for signal in (self.resumed, self.analysed, self.selection_changed):
                signal.emit()

    def _show_only_own(self, piece: Piece) -> None:
        """Drop all that is written on the page but the player's own marks."""
        marks = piece.annotations_of(self.user_data.record)
        self._annotations = {"marks": marks, "hands": piece.hand_annotations}

    def _show_record(self) -> None:
        record = self.user_data.record
        self.annotate("marks", self.piece.annotations_of(record) if self.piece else ())
        if record.details != self.details:
            self.details = record.details
            self._redraw()
            self.details_changed.emit()
        self.record_changed.emit()
