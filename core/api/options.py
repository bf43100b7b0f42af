"""Options that several functions share, as the program's own types."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from core.difficulty import grades, henle
from core.model.metre import FASTEST, SLOWEST
from core.model.overrides import Overrides
from core.model.player import REACHES, Reach
from core.readers import suffixes
from core.support.errors import HardbarsError
from core.support.outputs import Output, is_signed

PathName = str | os.PathLike[str]
_Choice = TypeVar("_Choice")


def chosen(option: str, name: str, choices: Mapping[str, _Choice]) -> _Choice:
    if name not in choices:
        raise HardbarsError(f"The {option} must be one of {', '.join(choices)}, not “{name}”.")
    return choices[name]


def overrides_of(part: int | None) -> Overrides:
    return Overrides(parts=() if part is None else (part,))


def reach_of(name: str | None) -> Reach:
    """The same for both hands, from an interval such as "octave"."""
    span = chosen("reach", name, REACHES) if name else None
    return Reach(span, span)


def level_of(level: float | None, grade: float | None) -> float | None:
    """Whichever of the two was given, as a level."""
    if grade is not None:
        if level is not None or not grades.LOWEST <= grade <= grades.HIGHEST:
            raise HardbarsError(f"Give either a level, or a grade from {grades.SCALE}.")
        return grades.level_of(grade)
    if level is not None and not henle.EASIEST <= level <= henle.HARDEST:
        raise HardbarsError(f"The level must be from {henle.SCALE}, not {level:g}.")
    return level


def tempo_of(factor: float) -> float:
    if not SLOWEST <= factor <= FASTEST:
        raise HardbarsError(f"The tempo must be from {SLOWEST:g} to {FASTEST:g}, not {factor:g}.")
    return factor


def musicxml_target(output: PathName, stem: str, force: bool, *inputs: Path) -> Path:
    """The file to write, by the commands' rules. In a folder, it is named by `stem`."""
    is_folder = Path(output).is_dir() or os.fspath(output).endswith(("/", os.sep))
    return Output(Path(output), is_folder, force).file(stem, suffixes.MUSICXML, is_signed, inputs)
