"""Copies of the whole library. A backup is a database like the library itself."""

from pathlib import Path

from core.store.database import DamagedError, Database
from core.support.errors import HardbarsError
from core.support.files import replacing


def back_up(library: Database, target: Path) -> None:
    """With any changes that wait to be saved."""
    _refuse_the_library(library, target)
    Database(library.path).is_empty()  # raises if it is damaged: waiting changes are no backup
    with library.reading() as original, replacing(target) as scratch:
        Database(scratch).copy_from(original)


def restore(library: Database, backup: Path) -> Path:
    """Put a backup in the library's place, and give the file in which the library is kept."""
    _refuse_the_library(library, backup)
    unfit = HardbarsError(
        f"{backup.name} is damaged or is not a Hardbars backup. Nothing has been changed."
    )
    try:
        if Database(backup).is_empty():
            raise unfit
        with Database(backup).reading() as original:
            kept = _set_aside(library)
            library.copy_from(original)
    except DamagedError as error:
        raise unfit from error
    return kept


def _refuse_the_library(library: Database, path: Path) -> None:
    if path.resolve() == library.path.resolve():
        raise HardbarsError(f"{path} is your library itself, so it cannot also be its backup.")


def _set_aside(library: Database) -> Path:
    kept = library.name_for_copy("restore")
    library.path.parent.mkdir(parents=True, exist_ok=True)
    try:
        back_up(library, kept)
    except DamagedError:
        library.path.rename(kept)
    return kept
