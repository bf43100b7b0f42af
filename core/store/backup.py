"""Copies of the whole store. A backup is a database like the store itself."""

from datetime import datetime
from itertools import count
from pathlib import Path

from core.store.database import DamagedError, Database
from core.store.store import Store
from core.support.errors import HardbarsError
from core.support.files import replacing


def back_up(store: Store, target: Path) -> None:
    _refuse_the_store(store, target)
    with store.database.reading() as original, replacing(target) as scratch:
        Database(scratch).copy_from(original)


def restore(store: Store, backup: Path) -> Path:
    """Put a backup in the store's place, and give the file in which the store is kept."""
    _refuse_the_store(store, backup)
    unfit = HardbarsError(
        f"{backup.name} is damaged or is not a Hardbars backup. Nothing has been changed."
    )
    try:
        with Database(backup).reading() as original:
            if not original.execute("SELECT file FROM pragma_database_list").fetchone()[0]:
                raise unfit  # missing or empty, which reads as an empty store in memory
            kept = _set_aside(store)
            store.database.copy_from(original)
    except DamagedError as error:
        raise unfit from error
    return kept


def _refuse_the_store(store: Store, path: Path) -> None:
    if path.resolve() == store.database.path.resolve():
        raise HardbarsError(f"{path} is your library itself, so it cannot also be its backup.")


def _set_aside(store: Store) -> Path:
    path = store.database.path
    names = (f"before-restore-{datetime.now():%Y-%m-%d}-{number}.sqlite" for number in count(1))
    kept = next(each for name in names if not (each := path.with_name(name)).exists())
    path.parent.mkdir(parents=True, exist_ok=True)
    store.database = Database(path)  # so that it is checked for damage afresh
    try:
        back_up(store, kept)
    except DamagedError:
        path.rename(kept)
    return kept
