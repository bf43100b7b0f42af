"""Who can be chosen to play, who has been, and her list of pieces."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.store.assignments import Assignment, Assignments
from core.store.owners import EVERYONE, ME
from core.store.pupils import Pupil, Pupils
from core.store.records import PieceKey
from core.store.store import Store
from gui.state.user_data import UserData


class Players(QObject):
    changed = Signal()  # `pupils`, `owner` or `assignments`

    def __init__(self, user_data: UserData) -> None:
        super().__init__(user_data)
        self.pupils: tuple[Pupil, ...] = ()
        self.assignments: tuple[Assignment, ...] = ()
        self._user_data, self._link = user_data, user_data.link
        self._writes = 0  # tells whether what was read is older than what is shown
        self._link.outdated.connect(self._read)
        user_data.switched.connect(partial(self._show_list, ()))
        self._read()

    @property
    def owner(self) -> str:
        return self._link.store.owner

    @property
    def pupil(self) -> Pupil | None:
        return next((each for each in self.pupils if each.id == self.owner), None)

    @property
    def name(self) -> str:
        """Of the pupil who is playing. Empty for the user herself, and for everyone."""
        return self.pupil.name if self.pupil else ""

    @property
    def whose(self) -> str:
        """Such as "Anna's" or "My"."""
        return f"{self.name}'s" if self.name else "Everyone's" if self.owner == EVERYONE else "My"

    @property
    def whose_in_a_sentence(self) -> str:
        """Such as "Anna's" or "my"."""
        return self.whose if self.name else self.whose.lower()

    def switch_to(self, owner: str) -> None:
        self._user_data.switch_to(owner)

    def save(self, pupil: Pupil) -> None:
        """Add her or change her, and turn to her."""
        self.write(lambda store: Pupils(store.database).save(pupil))
        self.switch_to(pupil.id)

    def remove(self, pupil: Pupil) -> None:
        self.write(lambda store: Pupils(store.database).remove(pupil))

    def assign(self, pieces: Sequence[tuple[PieceKey, Assignment]]) -> None:
        self.write(lambda store: [Assignments(store).add(*each) for each in pieces])

    def change(self, changed: Assignment) -> None:
        self.write(lambda store: Assignments(store).change(changed))
        self._show_list(tuple(changed if e.id == changed.id else e for e in self.assignments))

    def move(self, row: int, to_row: int) -> None:
        order = list(self.assignments)
        order.insert(to_row, order.pop(row))
        self.write(lambda store: Assignments(store).reorder(order))
        self._show_list(tuple(order))

    def unassign(self, assignment: Assignment) -> None:
        self.write(lambda store: Assignments(store).remove(assignment))
        self._show_list(tuple(each for each in self.assignments if each.id != assignment.id))

    def write(self, change: Callable[[Store], object]) -> None:
        """Make a change to the pupils, or to the chosen player's list, level or marks."""
        self._writes += 1
        self._link.write(change)
        self._read()  # now, since the store says nothing while it cannot save
        self._user_data.read_again()

    def _read(self) -> None:
        store = self._link.store
        self._link.ask(
            lambda: (Pupils(store.database).all(), Assignments(store).all()),
            partial(self._receive, (self._writes, store.owner)),
        )

    def _receive(
        self, asked: tuple[int, str], read: tuple[tuple[Pupil, ...], tuple[Assignment, ...]]
    ) -> None:
        if asked != (self._writes, self.owner):
            return
        self._user_data.has_pupils = bool(read[0])
        if read != (self.pupils, self.assignments):
            self.pupils = read[0]
            self._show_list(read[1])
        if self.owner != ME and not (self.pupil or (self.owner == EVERYONE and self.pupils)):
            self.switch_to(ME)  # she has been removed, here or in another window

    def _show_list(self, assignments: tuple[Assignment, ...]) -> None:
        self.assignments = assignments
        self.changed.emit()
