"""The user's data on the piece on show, kept in step with the store and the page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from core.model import words
from core.model.annotation import AnnotationKind, Details
from core.model.bar_range import BarRange
from core.model.player import Player
from core.store.records import Anchor, Mark, PieceKey, Progress, Record, Resume
from core.store.store import KIND_NAMES, by_bar
from gui.marks.actions import MarksActions
from gui.state.document import Document
from gui.state.store_link import StoreLink

_OPPOSITE = {
    AnnotationKind.HARD: AnnotationKind.NOT_HARD,
    AnnotationKind.NOT_HARD: AnnotationKind.HARD,
}


class UserData(QObject):
    """A change shows in `record` at once, and is written on another thread."""

    loaded = Signal()  # follows `Document.opened`, once `record` and `player` have been read
    changed = Signal()  # `record`
    player_changed = Signal()

    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.link = StoreLink(self)
        self.store = self.link.store
        self.piece: PieceKey | None = None
        self.record = Record()
        self.player = Player()
        self.history = QUndoStack(self)
        self.actions = MarksActions(self, parent)
        self._edits = 0  # tells whether what was read is older than what is shown
        self._is_loading = False
        self.link.failed.connect(document.told)
        self.link.outdated.connect(self._read)
        document.opened.connect(self._open)
        self._open()

    def shut_down(self) -> None:
        """Saves what waits. Ask `actions.may_close()` first."""
        self.link.close()

    def at(self, bars: BarRange, kind: AnnotationKind) -> list[Mark]:
        return [mark for mark in self.record.marks if mark.bars == bars and mark.kind is kind]

    def comment(self, bars: BarRange, text: str, old: Mark | None = None) -> Mark | None:
        """Write a comment, or reword `old`. Without text, there is no comment."""
        text = text.strip()
        if text == (old.text if old else ""):
            return old
        new = replace(old or self._new(AnnotationKind.COMMENT, bars), text=text) if text else None
        _Change(self, "comment", [old] if old else [], [new] if new else [], is_typing=True).push()
        return new

    def toggle(self, bars: BarRange, kind: AnnotationKind) -> None:
        """Mark bars as hard or as not hard, or take that marking off."""
        if marked := self.at(bars, kind):
            self.delete(marked)
        else:
            opposed = self.at(bars, _OPPOSITE[kind])
            _Change(self, f"marking as {KIND_NAMES[kind]}", opposed, [self._new(kind, bars)]).push()

    def delete(self, marks: Sequence[Mark]) -> None:
        _Change(self, "deleting a mark", marks, []).push()

    def place(self, mark: Mark, bars: BarRange) -> None:
        placed = replace(self._new(mark.kind, bars), text=mark.text, id=mark.id)
        _Change(self, "placing a mark", [mark], [placed]).push()

    def adopt(self, marks: Sequence[Mark]) -> list[Mark]:
        """Add those that the piece does not have yet, and give them."""
        had = {(mark.kind, mark.bars, mark.text) for mark in self.record.marks}
        if new := [mark for mark in marks if (mark.kind, mark.bars, mark.text) not in had]:
            _Change(self, "importing marks", [], new).push()
        return new

    def set_details(self, details: Details) -> None:
        if (piece := self.piece) and details != (old := self.record.details):
            self._write(partial(self.store.change_details, piece, old, details))
            self._show(replace(self.record, details=details))

    def set_tags(self, tags: tuple[str, ...]) -> None:
        if (piece := self.piece) and set(tags) != set(old := self.record.tags):
            self._write(partial(self.store.change_tags, [piece], old, tags))
            self._show(replace(self.record, tags=tags))

    def set_practice(self, practice: Progress) -> None:
        if piece := self.piece:
            bars = practice.bars
            self._write(partial(self.store.set_practice, piece, practice), (piece, bars))
            kept = {each.bars: each for each in (*self.record.practice, practice)}
            self._show(replace(self.record, practice=tuple(kept[each] for each in sorted(kept))))

    def set_resume(self, resume: Resume) -> None:
        if (piece := self.piece) and resume != self.record.resume:
            self._write(partial(self.store.set_resume, piece, resume), (piece, Resume))
            self._show(replace(self.record, resume=resume))

    def set_player(self, player: Player) -> None:
        if player != self.player:
            self._write(partial(self.store.set_player, player), Player)
            self._show_player(player)

    def swap(self, remove: Sequence[Mark], add: Sequence[Mark]) -> None:
        """The one change that all edits of marks come down to. It bypasses `history`."""
        assert self.piece
        ids = frozenset(mark.id for mark in (*remove, *add))
        self._write(partial(self.store.change_marks, self.piece, remove, add), (self.piece, ids))
        others = [mark for mark in self.record.marks if mark.id not in ids]
        self._show(replace(self.record, marks=by_bar([*others, *add])))

    def _new(self, kind: AnnotationKind, bars: BarRange) -> Mark:
        assert self.piece
        assert self.document.analysis
        name = words.bar_range(self.document.analysis.score.bars, *bars)
        return Mark(kind, Anchor(self.piece.fingerprint, *bars), bars, name)

    def _write(self, change: Callable[[], object], supersedes: Hashable = None) -> None:
        self._edits += 1
        self.link.write(change, supersedes)

    def _open(self) -> None:
        if self.document.path and self.document.analysis:
            piece = PieceKey.of(self.document.path, self.document.analysis.score)
            if piece != self.piece:
                self.history.clear()
                self.record = Record(self.document.details)
            self.piece, self._is_loading = piece, True
            self._edits += 1
            self.document.annotate("marks", self.record.annotations)
            self.changed.emit()
        self._read()
        if self.piece:
            self.link.ask(partial(self.store.follow, [self.piece]), lambda _: None)

    def _read(self) -> None:
        piece, store = self.piece, self.store
        self.link.ask(
            lambda: (store.load(piece) if piece else Record(), store.player()),
            partial(self._receive, self._edits),
        )

    def _receive(self, edits: int, read: tuple[Record, Player]) -> None:
        if edits != self._edits:
            return  # the later edit leads to another reading
        self._show(read[0])
        self._show_player(read[1])
        if self._is_loading:
            self._is_loading = False
            self.loaded.emit()

    def _show(self, record: Record) -> None:
        before, self.record = self.record, record
        self.document.set_details(record.details)
        self.document.annotate("marks", record.annotations)
        if record != before:
            self.changed.emit()

    def _show_player(self, player: Player) -> None:
        if player != self.player:
            self.player = player
            self.player_changed.emit()


class _Change(QUndoCommand):
    def __init__(
        self,
        marks: UserData,
        name: str,
        old: Sequence[Mark],
        new: Sequence[Mark],
        is_typing: bool = False,
    ) -> None:
        super().__init__(name)
        self._marks, self._old, self._new, self._is_typing = marks, old, new, is_typing

    def push(self) -> None:
        self._marks.history.push(self)

    def redo(self) -> None:
        self._marks.swap(self._old, self._new)

    def undo(self) -> None:
        self._marks.swap(self._new, self._old)

    def id(self) -> int:
        return 1 if self._is_typing else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        """A run of typing is one step. Cutting or typing over words starts another."""
        if not (isinstance(other, _Change) and other._old and other._new):
            return False
        if other._old != self._new or len(other._new[0].text) < len(other._old[0].text) - 2:
            return False
        self._new = other._new
        return True
