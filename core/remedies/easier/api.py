"""`hardbars.simplify`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from core.difficulty import grades
from core.difficulty.skills import SKILLS
from core.editing.editable import open_editable
from core.model.bar_numbers import find_ranges
from core.model.overrides import Overrides
from core.model.player import REACHES, Reach
from core.readers import suffixes
from core.readers.source import load_source
from core.remedies.easier import simplify as arranger
from core.remedies.easier.request import Hold, Request, Simplification
from core.remedies.easier.version import save_version, whole_version
from core.support.errors import HardbarsError
from core.support.outputs import Output, is_signed

_Choice = TypeVar("_Choice")


def simplify(
    path: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    level: float | None = None,
    grade: float | None = None,
    bars: str = "",
    reach: str | None = None,
    tempo: float = 1.0,
    hold: str | Iterable[str] = (),
    skill: str | None = None,
    key: str | None = None,
    part: int | None = None,
    force: bool = False,
) -> Simplification:
    """Work out an easier version of a score, and write it to `output` (.musicxml or .mxl).

    The options are those of `hardbars simplify`: for example `level=3, bars="9-16",
    reach="octave", hold="melody"`. `part` counts from 0. The result has the phrases that changed,
    the level reached, and in `shortfall` a sentence if that is not the one asked for.
    """
    if grade is not None:
        if level is not None or not grades.LOWEST <= grade <= grades.HIGHEST:
            raise HardbarsError(f"Give either a level, or a grade from {grades.SCALE}.")
        level = grades.level_of(grade)
    source = load_source(Path(path))
    overrides = Overrides(parts=() if part is None else (part,))
    span = _chosen("reach", reach, REACHES) if reach else None
    held = [hold] if isinstance(hold, str) else hold
    request = Request(
        level=level,
        bars=find_ranges(open_editable(source, overrides).score.bars, bars),
        reach=Reach(span, span),
        tempo=tempo,
        hold=frozenset(_chosen("hold", each, {h.value: h for h in Hold}) for each in held),
        skill=_chosen("skill", skill, {each.key: each for each in SKILLS}) if skill else None,
        key=key,
    )
    result = arranger.simplify(source, overrides, request)
    if output is not None:
        place = Output(Path(output), Path(output).is_dir(), force)
        stem = f"{source.path.stem} (simplified)"
        target = place.file(stem, suffixes.MUSICXML, is_signed, [source.path])
        save_version(whole_version(source, overrides, result), target)
    return result


def _chosen(option: str, name: str, choices: Mapping[str, _Choice]) -> _Choice:
    if name not in choices:
        raise HardbarsError(f"The {option} must be one of {', '.join(choices)}, not “{name}”.")
    return choices[name]
