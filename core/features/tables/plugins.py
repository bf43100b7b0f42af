"""Users' own features and hooks: marked functions in Python files that they name."""

import inspect
import runpy
import sys
import traceback
from collections import ChainMap, UserDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from core.features.families.catalogue import CUSTOM, FAMILIES
from core.features.families.declaration import Family
from core.features.tables.rows import Cell
from core.model.score import Score
from core.support.errors import HardbarsError

Function = TypeVar("Function", bound=Callable[..., Any])


def feature(function: Function) -> Function:
    """Mark `function(score)` or `function(score, row)` as a feature of a plugin file.

    It returns a number, a text or None, or a dictionary of those. `row` holds the values so far,
    and also gives any built-in column that is asked for by name.
    """
    function.__dict__["hardbars_role"] = feature
    return function


def hook(function: Function) -> Function:
    """Mark `function(score)` as a hook of a plugin file. It returns the Score to describe."""
    function.__dict__["hardbars_role"] = hook
    return function


class RowSoFar(UserDict[str, Cell]):
    """A row's values. A column of a family that was not chosen is computed when it is asked for."""

    def __init__(self, cells: Mapping[str, Cell], compute: Callable[[Family], dict[str, Cell]]):
        super().__init__(cells)
        self._compute = cache(compute)

    def __missing__(self, column: str) -> Cell:
        return self._of_family(column)[column]

    def __contains__(self, column: object) -> bool:
        return column in self.data or column in self._of_family(str(column))

    def _of_family(self, column: str) -> dict[str, Cell]:
        name = column.split(".")[1:2]
        return next((self._compute(each) for each in FAMILIES if [each.name] == name), {})


@dataclass(frozen=True)
class Plugins:
    hooks: tuple[Callable[..., Any], ...]
    features: tuple[Callable[..., Any], ...]

    def change(self, score: Score) -> Score:
        for function in self.hooks:
            with _blaming(f"the hook {function.__name__}"):
                score = function(score)
            if not isinstance(score, Score):
                raise HardbarsError(f"the hook {function.__name__} did not return a Score")
            notes = score.notes
            order = np.lexsort((notes.pitch_midi, notes.onset_quarter))
            score = replace(score, notes=notes.take(order))
        return score

    def describe(self, score: Score, row: RowSoFar) -> dict[str, Cell]:
        found: dict[str, Cell] = {}
        for function in self.features:
            name = function.__name__
            wants_row = len(inspect.signature(function).parameters) > 1
            with _blaming(f"the feature {name}"):
                result = (
                    function(score, ChainMap(dict(found), row)) if wants_row else function(score)
                )
            named = result if isinstance(result, Mapping) else {None: result}
            for key, value in named.items():
                if not isinstance(value, Real | np.bool_ | str | None):
                    kind = type(value).__name__
                    raise HardbarsError(f"the feature {name} gave a {kind}, not a number or a text")
                column = f"{CUSTOM}.{name}" + ("" if key is None else f".{key}")
                found[column] = value if isinstance(value, str | None) else float(value)
        return found


def load_plugins(files: tuple[str, ...]) -> Plugins:
    """Run the files. Their functions are called in the order in which they are written."""
    marked = [function for file in files for function in _marked(Path(file).absolute())]
    hooks, features = (
        tuple(function for function in marked if function.hardbars_role is role)
        for role in (hook, feature)
    )
    names = [function.__name__ for function in features]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise HardbarsError(f"Two custom features are named {twice}.")
    return Plugins(hooks, features)


plugins_of_worker = cache(load_plugins)  # a worker lives for one run, so this cannot go stale


def _marked(file: Path) -> list[Any]:
    if not file.is_file():
        raise HardbarsError(f"Cannot read the plugin {file}: there is no such file.")
    sys.path.append(str(file.parent))  # as a script can, it may import the files beside it
    try:
        with _blaming(f"The plugin {file}"):
            names = runpy.run_path(str(file))
    finally:
        sys.path.remove(str(file.parent))
    marked = [each for each in names.values() if "hardbars_role" in getattr(each, "__dict__", ())]
    if not marked:
        raise HardbarsError(f"{file} has no function marked @hardbars.feature or @hardbars.hook.")
    return list(dict.fromkeys(marked))


@contextmanager
def _blaming(culprit: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = (frame for frame in frames if frame.filename not in (__file__, "<frozen runpy>"))
        place = next((f" at line {frame.lineno}" for frame in own), "")
        raise HardbarsError(f"{culprit} failed{place} ({type(error).__name__}: {error})") from error
