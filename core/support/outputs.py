"""Where a command may write, so that a slip never costs the user a file.

A name that Hardbars chooses never replaces a file that it did not write. A name that the user
types replaces Hardbars's own earlier output, and anything else only when she insists.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from core.support.errors import HardbarsError

SIGNATURE = "Written by Hardbars"  # in each kind of file that has room for a remark
IsOwn = Callable[[Path], bool]  # whether an existing file is Hardbars's own output of one kind


@dataclass(frozen=True)
class Output:
    """What the user gave with -o."""

    path: Path
    is_folder: bool  # it is one already, or was typed with a closing slash
    force: bool = False

    def file(
        self, stem: str, suffixes: Sequence[str], is_own: IsOwn, inputs: Iterable[Path] = ()
    ) -> Path:
        """The one file to write. In a folder, it is named by `stem` and the first suffix."""
        if self.is_folder:
            return self.files([stem + suffixes[0]], is_own, inputs)[0]
        if self.path.suffix.lower() not in suffixes:
            endings = " or ".join(suffixes)
            raise HardbarsError(f"Cannot write {self.path}: its name must end in {endings}.")
        if _is_among(self.path, inputs):
            raise HardbarsError(f"Cannot write {self.path}: it is the score itself.")
        if os.path.exists(self.path) and not self.path.is_file():
            raise HardbarsError(f"Cannot write {self.path}: it is not a regular file.")
        if not (self.force or _is_replaceable(self.path, is_own)):
            raise HardbarsError(
                f"Cannot write {self.path}: a file of that name exists, and Hardbars did not write "
                "it. Choose another name, or add --force to replace it."
            )
        return self.path

    def files(self, names: Iterable[str], is_own: IsOwn, inputs: Iterable[Path] = ()) -> list[Path]:
        """A file for each name, in the output as a folder, which is made if need be."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HardbarsError(f"Cannot make the folder {self.path}: {error.strerror}.") from error
        inputs = list(inputs)
        return free_paths(self.path, names, lambda p: is_own(p) and not _is_among(p, inputs))


def free_paths(folder: Path, names: Iterable[str], is_own: IsOwn = lambda _: False) -> list[Path]:
    """Each name in the folder, numbered where it would clash with another or with a user's file."""
    paths, used = [], set()
    for wanted in map(folder.joinpath, names):
        for copy in count(1):
            path = wanted.with_stem(f"{wanted.stem} ({copy})") if copy > 1 else wanted
            if path.name.casefold() not in used and _is_replaceable(path, is_own):
                break
        paths.append(path)
        used.add(path.name.casefold())
    return paths


def is_signed(path: Path) -> bool:
    """Whether SIGNATURE stands near a file's start or its end."""
    with path.open("rb") as file:
        head = file.read(300)
        file.seek(max(path.stat().st_size - 100, 0))
        return SIGNATURE.encode() in head + file.read()


def _is_replaceable(path: Path, is_own: IsOwn) -> bool:
    try:
        return not os.path.exists(path) or (
            path.is_file() and (not path.stat().st_size or is_own(path))
        )
    except OSError:
        return False


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    for other in others if os.path.exists(path) else ():
        with suppress(OSError):
            if path.samefile(other):
                return True
    return False
