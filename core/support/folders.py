"""Where Hardbars keeps things. `HARDBARS_HOME` moves all of them into one folder."""

import os
from importlib.util import find_spec
from pathlib import Path


def data_folder() -> Path:
    """What the user made and would miss: the library, marks and settings."""
    return _folder("data")


def cache_folder() -> Path:
    """What can be computed again, and so may be deleted at any time."""
    return _folder("cache")


def package_folder(name: str) -> Path:
    """Where an installed package keeps its files, found without the cost of importing it."""
    spec = find_spec(name)
    assert spec is not None, f"{name} is not installed"
    return Path(next(iter(spec.submodule_search_locations or ())))


def _folder(kind: str) -> Path:
    if home := os.environ.get("HARDBARS_HOME"):
        return Path(home) / kind
    import platformdirs

    locate = platformdirs.user_data_path if kind == "data" else platformdirs.user_cache_path
    return locate("hardbars", appauthor=False)
