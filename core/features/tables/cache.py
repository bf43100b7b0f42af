"""Remembers each file's rows, under its content, the recipe and the version of the program."""

import hashlib
import shutil
import sys
import zlib
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from core.difficulty.shipped import model_version
from core.features.tables.rows import Rows
from core.features.tables.settings import Recipe
from core.readers.limits import MAX_FILE_BYTES
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.folders import cache_folder

_LIBRARIES = ("numpy", "lxml", "music21", "verovio")


def program_version() -> str:
    """Changes with any edit to the readers or the features, and with the models and libraries."""
    digest = hashlib.sha256(model_version().encode())
    for source in sorted(Path(__file__).parents[2].rglob("*.py")):
        digest.update(source.read_bytes())
    # A packaged program has no sources, but is built anew; and so is an upgraded library.
    specs = filter(None, map(find_spec, _LIBRARIES))
    for file in (sys.executable, *(spec.origin for spec in specs if spec.origin)):
        with suppress(OSError):
            digest.update(str(Path(file).stat().st_mtime_ns).encode())
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class Cache:
    """A cache that cannot be read or written costs time, and nothing else."""

    folder: Path
    recipe: Recipe

    @classmethod
    def open(cls, recipe: Recipe) -> Self:
        """Also clears out what other versions have left."""
        folder = cache_folder() / "features" / program_version()
        for other in folder.parent.glob("*"):
            if other != folder:
                shutil.rmtree(other, ignore_errors=True)
        return cls(folder, recipe)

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
