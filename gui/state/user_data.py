"""The player's data on the piece on show, kept in step with the store."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from core.model import words
from core.model.annotation import AnnotationKind, Details
from core.model.bar_range import BarRange
from core.model.note_address import NoteAddress
from core.model.player import Player
from core.piece import Piece
from core.store.loading import KIND_NAMES, by_bar
from core.store.merging import merged_marks
from core.store.records import (
    Anchor,
    Edit,
    Mark,
    NoteMark,
    NoteMarkKind,
    PieceKey,
    Progress,
    Record,
    Resume,
    new_id,
)
from core.store.store import Store
from core.support.errors import HardbarsError
from gui.state.history import Change, Typing
from gui.state.store_link import StoreLink

Shareable = TypeVar("Shareable", Mark, Edit)

_OPPOSITE = {
    AnnotationKind.HARD: AnnotationKind.NOT_HARD,
    AnnotationKind.NOT_HARD: AnnotationKind.HARD,
}


class UserData(QObject):
    """A change shows in `record` at once, and is written on another thread."""

    changed = Signal()  # `record`
    player_changed = Signal()  # her level or reach
    switched = Signal()  # to another player. It comes before those two
    refused = Signal(str)

    def __init__(self, link: StoreLink, parent: QObject) -> None:
        super().__init__(parent)
        self.link = link
        self.record = Record()
        self.player = Player()
        self.has_pupils = True  # `Players` sets it. With none, what is everyone's is her own
        self.history = QUndoStack(self)
        self._piece: Piece | None = None
        self._changes = 0  # tells whether what was read is older than what is shown
        link.outdated.connect(self.read_again)
        self.read_again()

    @property
    def key(self) -> PieceKey | None:
        return self._piece.key if self._piece else None

    def open(self, piece: Piece, is_edit: bool) -> None:
        """Turn to another piece, or to an edit of this one. The caller announces that."""
        key, record = piece.key, piece.record
        if is_edit:  # she may have gone on typing while it was read
            marks = by_bar(mark.placed_in(key) for mark in self.record.marks)
            record = replace(record, marks=marks)
        else:
            self.history.clear()
        self._piece, self.record = piece, record
        self._changes += 1
        self.read_again()
        self.link.ask(lambda: _follow(self.link.store, key), lambda _: None)

    def read_again(self) -> None:
        read = partial(_read, self.link.store, self.key)
        self.link.ask(read, partial(self._receive, self._changes))

    def switch_to(self, owner: str) -> None:
        """Until her data has been read, all that is shown and written stays the last player's."""

        def take(key: PieceKey | None, read: tuple[Record, Player]) -> None:
            if key != self.key:
                self.switch_to(owner)
            elif owner != self.link.store.owner:
                self.record, self.player = read
                self._changes += 1
                self.history.clear()
                self.link.turn_to(owner)
                for signal in (self.switched, self.changed, self.player_changed):
                    signal.emit()

        store = Store(self.link.database, owner)
        self.link.ask(partial(_read, store, self.key), partial(take, self.key))

    def own_marks(self, bars: BarRange, kind: AnnotationKind) -> list[Mark]:
        marks = self.record.marks
        return [m for m in marks if m.bars == bars and m.kind is kind and not m.is_shared]

    def comment(self, bars: BarRange, text: str, old: Mark | None = None) -> Mark | None:
        """Write a comment, or reword `old`. Without text, there is no comment."""
        text = text.strip()
        if text == (old.text if old else ""):
            return old
        new = replace(old or self._new(AnnotationKind.COMMENT, bars), text=text) if text else None
        self.history.push(
            Typing("comment", self._swap_marks, [old] if old else [], [new] if new else [])
        )
        return new

    def toggle(self, bars: BarRange, kind: AnnotationKind) -> None:
        """Mark bars as hard or as not hard, or take that marking off."""
        if marked := self.own_marks(bars, kind):
            self.delete(marked)
        else:
            opposed = self.own_marks(bars, _OPPOSITE[kind])
            self.history.push(
                Change(
                    f"marking as {KIND_NAMES[kind]}",
                    self._swap_marks,
                    opposed,
                    [self._new(kind, bars)],
                )
            )

    def delete(self, marks: Sequence[Mark]) -> None:
        self.history.push(Change("deleting a mark", self._swap_marks, marks, []))

    def place(self, mark: Mark, bars: BarRange) -> None:
        new = self._new(mark.kind, bars)
        placed = replace(mark, anchor=new.anchor, bars=bars, written_at=new.written_at)
        self.history.push(Change("placing a mark", self._swap_marks, [mark], [placed]))

    def set_shared(self, mark: Mark, is_shared: bool) -> None:
        """Make a mark everyone's, or this player's alone."""
        changed = replace(mark, is_shared=is_shared)
        self.history.push(
            Change("changing whom a mark is for", self._swap_marks, [mark], [changed])
        )

    def share(self, bars: BarRange, with_comments: bool) -> int:
        """Make what the player has on those bars everyone's, and say how much that was."""
        record = self.record
        marks = [m for m in record.marks if m.bars and m.bars.overlaps(bars) and not m.is_shared]
        marks = [m for m in marks if with_comments or m.kind is not AnnotationKind.COMMENT]
        on_bars: list[Edit] = [
            *(m for m in record.note_marks if m.address and m.address.bar in bars.positions),
            *(each for each in record.easier if each.bars.overlaps(bars)),
        ]
        edits = [edit for edit in on_bars if not edit.is_shared]
        if marks or edits:  # these take the place of what everyone had there
            old_marks = [*marks, *(m for m in record.rival_markings(marks) if m.is_shared)]
            old_edits = [*edits, *(e for e in record.rival_edits(edits) if e.is_shared)]
            self.history.beginMacro("giving marks to everyone")
            self.history.push(Change("", self._swap_marks, old_marks, _with_sharing(marks)))
            self.history.push(Change("", self._swap_edits, old_edits, _with_sharing(edits)))
            self.history.endMacro()
        return len(marks) + len(edits)

    def adopt(self, marks: Sequence[Mark], edits: Sequence[Edit] = ()) -> list[Mark]:
        """Add what the piece does not have yet, as one step, and give the new marks on bars."""
        marks, edits = self.record.new_among(marks, edits)
        if marks or edits:
            self.history.beginMacro("importing marks")
            self.history.push(Change("", self._swap_marks, [], marks))
            self.change_edits("", edits)
            self.history.endMacro()
        return marks

    def change_edits(self, name: str, add: Sequence[Edit], remove: Sequence[Edit] = ()) -> None:
        """What is added takes the place of whatever she had on the same note, or the same bars.

        What is everyone's is only overruled, and stays as it is for the other players.
        """
        assert self.key
        add = [replace(e, id=new_id(), is_shared=False) if e.is_shared else e for e in add]
        old = [*remove, *self.record.rival_edits(edit.placed_in(self.key) for edit in add)]
        if (own := [edit for edit in old if not (edit.is_shared and self.has_pupils)]) or add:
            self.history.push(Change(name, self._swap_edits, own, add))
        elif old:
            self.refused.emit("That is for everyone. To take it off, switch to “Everyone”.")

    def mark_notes(self, kind: NoteMarkKind, values: Mapping[NoteAddress, int | None]) -> None:
        """Give each note a hand, finger or ring, in place of any that it had. None clears."""
        assert self.key
        edition = self.key.fingerprint
        old = [m for m in self.record.note_marks if m.kind is kind and m.address in values]
        new = [NoteMark(kind, edition, note, v) for note, v in values.items() if v is not None]
        self.change_edits(f"changing a {kind}", new, old)

    def settle_displaced(self, wanted: bool) -> None:
        """Copy the marks of what the file held before onto the same bars, or stop offering them."""
        if key := self.key:
            if wanted:
                self.adopt([mark.copied_to(key) for mark in self.record.displaced])
            self._write(lambda store: store.forget_displaced(key, unless_others_have_marks=wanted))
            self._show(replace(self.record, displaced=()))

    def set_details(self, details: Details) -> None:
        if (key := self.key) and details != (old := self.record.details):
            self._write(lambda store: store.change_details(key, old, details))
            self._show(replace(self.record, details=details))

    def set_tags(self, tags: tuple[str, ...]) -> None:
        if (key := self.key) and set(tags) != set(old := self.record.tags):
            self._write(lambda store: store.change_tags([key], old, tags))
            self._show(replace(self.record, tags=tags))

    def set_practice(self, practice: Progress) -> None:
        if key := self.key:
            bars = practice.bars
            self._write(lambda store: store.set_practice(key, practice), (key, bars))
            kept = {each.bars: each for each in (*self.record.practice, practice)}
            self._show(replace(self.record, practice=tuple(kept[each] for each in sorted(kept))))

    def set_resume(self, resume: Resume) -> None:
        if (key := self.key) and resume != self.record.resume:
            self._write(lambda store: store.set_resume(key, resume), (key, Resume))
            self._show(replace(self.record, resume=resume))

    def keep_in_library(self) -> None:
        """Pages picked from a PDF are listed by themselves once the store knows of them."""
        self.set_resume(self.record.resume or Resume())

    def set_player(self, player: Player) -> None:
        if player != self.player:
            self._write(lambda store: store.set_player(player), Player)
            self._show_player(player)

    def _swap_marks(self, remove: Sequence[Mark], add: Sequence[Mark]) -> None:
        """The one change that all edits of marks come down to. It bypasses `history`."""
        key, marks = self.key, self.record.marks
        assert key
        outcome = merged_marks(marks, remove, add)
        old = [mark for mark in marks if mark.id in outcome]
        new = [mark.placed_in(key) for mark in outcome.values() if mark]
        self._write(lambda store: store.change_marks(key, old, new))
        others = [mark for mark in marks if mark.id not in outcome]
        self._show(replace(self.record, marks=by_bar([*others, *new])))

    def _swap_edits(self, remove: Sequence[Edit], add: Sequence[Edit]) -> None:
        key, ids = self.key, {edit.id for edit in (*remove, *add)}
        assert key
        self._write(lambda store: store.change_edits(key, remove, add))
        others = [edit for edit in self.record.edits if edit.id not in ids]
        added = {edit.id: edit.placed_in(key) for edit in add}
        self._show(replace(self.record, edits=(*others, *added.values())))

    def _new(self, kind: AnnotationKind, bars: BarRange) -> Mark:
        assert self._piece
        name = words.bar_range(self._piece.score.bars, *bars)
        return Mark(kind, Anchor(self._piece.key.fingerprint, *bars), bars, name)

    def _write(self, change: Callable[[Store], object], supersedes: Hashable = None) -> None:
        self._changes += 1
        self.link.write(change, supersedes)

    def _receive(self, changes: int, read: tuple[Record, Player]) -> None:
        if changes != self._changes:
            return  # the later change leads to another reading
        self._show(read[0])
        self._show_player(read[1])

    def _show(self, record: Record) -> None:
        before, self.record = self.record, record
        if record != before:
            self.changed.emit()

    def _show_player(self, player: Player) -> None:
        if player != self.player:
            self.player = player
            self.player_changed.emit()


def _follow(store: Store, key: PieceKey) -> None:
    with suppress(HardbarsError):  # the next change that is saved does the same
        store.follow([key])


def _read(store: Store, key: PieceKey | None) -> tuple[Record, Player]:
    return store.load(key) if key else Record(), store.player()


def _with_sharing(written: Sequence[Shareable]) -> list[Shareable]:
    return [replace(each, is_shared=True) for each in written]
