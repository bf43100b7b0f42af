"""What to extract and how, from keywords, the command line or a TOML file."""

import math
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from core.features.families.catalogue import families_named
from core.support.errors import HardbarsError
from core.support.text_file import read_text

MERGES = ("sum", "mean", "max")


@dataclass(frozen=True)
class Recipe:
    """The settings that decide the values of a file's rows."""

    families: tuple[str, ...] = ("default",)
    parts: tuple[str, ...] = ()
    window: int = 0  # bars; 0 for the whole piece
    overlap: int = 0
    window_seconds: float = 0.0
    overlap_seconds: float = 0.0
    unfold: bool = False
    plugins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tidying:
    """Post-processing, in the order of its steps. Columns are named by shell patterns."""

    merge: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    merge_by: str = "sum"
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    fill: Mapping[str, float | str] = field(default_factory=dict)
    fill_below: float = 1.0
    max_row_nan: float = 1.0
    max_column_nan: float = 1.0
    nan_rule: bool = False


@dataclass(frozen=True)
class Settings:
    recipe: Recipe = Recipe()
    tidying: Tidying = field(default_factory=Tidying)
    exclude: tuple[str, ...] = ()
    jobs: int = 0  # 0 for one a core
    cache: bool = True


class _Unfit(Exception):
    """Says what a value should have been."""


def _names(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(item, str | os.PathLike | int) for item in items):
        raise _Unfit("a name or a list of names")
    return tuple(map(str, items))


def _number(kind: type, most: float, wanted: str) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        fits = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        if not (fits and 0 <= value <= most):
            raise _Unfit(wanted)
        return kind(value)

    return check


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise _Unfit("true or false")
    return value


def _merge_by(value: Any) -> str:
    if value not in MERGES:
        raise _Unfit(f"one of {', '.join(MERGES)}")
    return str(value)


def _filler(value: Any) -> float | str:
    if value == "mean":
        return "mean"
    if not isinstance(value, Real) or not math.isfinite(value):
        raise _Unfit('a table from patterns, in quotes, to numbers or "mean"')
    return float(value)


def _table(check: Callable[[Any], Any]) -> Callable[[Any], dict[str, Any]]:
    def table(value: Any) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise _Unfit("a table of names and values")
        return {str(name): check(each) for name, each in value.items()}

    return table


_count = _number(int, 1e9, "a whole number from 0")
_seconds = _number(float, 1e9, "a number of seconds from 0")
_share = _number(float, 1, "a share from 0 to 1")

OPTIONS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("families", "parts", "plugins", "exclude", "drop", "keep"), _names),
    **dict.fromkeys(("window", "overlap", "jobs"), _count),
    **dict.fromkeys(("window_seconds", "overlap_seconds"), _seconds),
    **dict.fromkeys(("unfold", "cache", "nan_rule"), _switch),
    **dict.fromkeys(("fill_below", "max_row_nan", "max_column_nan"), _share),
    "merge": _table(_names),
    "merge_by": _merge_by,
    "fill": _table(_filler),
}


def load_settings(file: Path | None, options: Mapping[str, object]) -> Settings:
    """`options` win over the file's, except where they are None."""
    return settings_from(read_settings(file), options)


def settings_from(saved: Mapping[str, Any], options: Mapping[str, object]) -> Settings:
    """As `load_settings`, given what `read_settings` found."""
    given = _checked({name: value for name, value in options.items() if value is not None}, "")
    values = {**saved, **given}

    def taken(kind: Any) -> dict[str, Any]:
        return {name: values[name] for name in kind.__dataclass_fields__ if name in values}

    recipe = Recipe(**taken(Recipe))
    _check_windows(recipe)
    families = tuple(family.name for family in families_named(recipe.families))
    return Settings(
        replace(recipe, families=families), Tidying(**taken(Tidying)), **taken(Settings)
    )


def read_settings(file: Path | None) -> dict[str, Any]:
    """The checked values of a TOML file, if there is one."""
    if file is None:
        return {}
    try:
        options = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise HardbarsError(f"Cannot read {file} as TOML: {error}.") from error
    values = _checked(options, f" in {file}")
    families_named(values.get("families", ()))
    values["plugins"] = tuple(str(file.parent / name) for name in values.get("plugins", ()))
    return values


def _checked(options: Mapping[str, object], where: str) -> dict[str, Any]:
    values = {}
    for name, value in options.items():
        if name not in OPTIONS:
            known = ", ".join(sorted(OPTIONS))
            raise HardbarsError(f"There is no setting “{name}”{where}. The settings are {known}.")
        try:
            values[name] = OPTIONS[name](value)
        except _Unfit as wanted:
            raise HardbarsError(f"“{name}”{where} must be {wanted}, not {value!r}.") from None
    return values


def _check_windows(recipe: Recipe) -> None:
    if recipe.window and recipe.window_seconds:
        raise HardbarsError("Give a window in bars or in seconds, not both.")
    for unit, window, overlap in (
        ("bars", recipe.window, recipe.overlap),
        ("seconds", recipe.window_seconds, recipe.overlap_seconds),
    ):
        if overlap and overlap >= window:
            raise HardbarsError(f"An overlap of {overlap:g} needs a longer window in {unit}.")
