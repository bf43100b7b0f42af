"""Remembers each file's rows, under its content, the recipe and the version of the program."""

import hashlib
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from core.features.tables.rows import Rows
from core.features.tables.settings import Recipe
from core.support.cache import versioned_folder
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.limits import MAX_FILE_BYTES


@dataclass(frozen=True)
class Cache:
    """A cache that cannot be read or written costs time, and nothing else."""

    folder: Path
    recipe: Recipe

    @classmethod
    def open(cls, recipe: Recipe) -> Self:
        return cls(versioned_folder("features"), recipe)

    def entry(self, path: Path) -> Path | None:
        """Where the rows of the file, as it is now, belong."""
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                digest = hashlib.sha256(f"{self.recipe!r}{path.suffix.lower()!r}".encode())
                digest.update(path.read_bytes())
                return self.folder / digest.hexdigest()
        return None

    def load(self, path: Path) -> tuple[bytes, Rows] | None:
        with suppress(OSError, zlib.error):
            if entry := self.entry(path):
                data = entry.read_bytes()
                return data, Rows.decode(data)
        return None

    def store(self, entry: Path, data: bytes) -> None:
        with suppress(OSError, HardbarsError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(entry) as scratch:
                scratch.write_bytes(data)
