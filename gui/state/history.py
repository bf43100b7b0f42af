"""The steps that can be undone."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtGui import QUndoCommand

from core.store.records import Mark

T = TypeVar("T")


class Change(QUndoCommand, Generic[T]):
    """Takes some of the user's data away and adds other, by calling `swap(remove, add)`."""

    def __init__(
        self,
        name: str,
        swap: Callable[[Sequence[T], Sequence[T]], None],
        old: Sequence[T],
        new: Sequence[T],
    ) -> None:
        super().__init__(name)
        self._swap, self.old, self.new = swap, old, new

    def redo(self) -> None:
        self._swap(self.old, self.new)

    def undo(self) -> None:
        self._swap(self.new, self.old)


class Typing(Change[Mark]):
    """A run of typing in one comment is one step. Cutting or typing over words starts another."""

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not (isinstance(other, Typing) and self.new and other.old and other.new):
            return False
        (ours,), (before,), (after,) = self.new, other.old, other.new
        if (ours.id, ours.text) != (before.id, before.text) or len(after.text) < len(ours.text) - 2:
            return False
        self.new = other.new
        return True
