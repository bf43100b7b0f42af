"""Changes that wait to be saved, as they must while the disk is full."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from sqlite3 import Connection
from threading import Lock

from core.store import schema
from core.store.database import Database, Transaction, in_memory
from core.support.errors import HardbarsError

Change = Callable[[Transaction], object]


class QueuedDatabase(Database):
    """The user's library as it will be once its waiting changes are saved.

    Whatever reads it, from any thread, sees those changes: a piece being opened, or a backup.
    """

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[Hashable, Change] = {}
        self._adding, self._saving = Lock(), Lock()

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def defer(self, change: Change, supersedes: Hashable = None) -> None:
        """A change that still waits under the same `supersedes` is dropped for this one."""
        key = object() if supersedes is None else supersedes
        with self._adding:
            self._waiting.pop(key, None)
            self._waiting[key] = change

    def save(self) -> None:
        """Write all that waits, in one transaction. If that fails, it all goes on waiting."""
        with self._saving:
            if changes := self._changes():
                with self.writing() as connection:
                    _apply(changes, connection)
                with self._adding:
                    for key, change in changes.items():
                        if self._waiting.get(key) is change:
                            del self._waiting[key]

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with ExitStack() as stack:
            with self._saving:  # or a change could be both on the disk and waiting
                changes = self._changes()
                connection = stack.enter_context(self._copy() if changes else super().reading())
            _apply(changes, connection)
            yield connection

    def _changes(self) -> dict[Hashable, Change]:
        with self._adding:
            return dict(self._waiting)

    @contextmanager
    def _copy(self) -> Iterator[Connection]:
        with in_memory(None) as copy:
            try:
                with super().reading() as saved:
                    saved.backup(copy)
            except HardbarsError:  # what she has written since it was damaged must still show
                schema.upgrade(copy, 0)
            yield copy


def _apply(changes: dict[Hashable, Change], connection: Connection) -> None:
    for change in changes.values():
        change(Transaction(connection))
