"""Making an easier version of a score."""

from collections.abc import Iterable
from pathlib import Path

from core.api.options import (
    PathName,
    chosen,
    level_of,
    musicxml_target,
    overrides_of,
    reach_of,
    tempo_of,
)
from core.difficulty.skills import SKILL_NAMED
from core.editing.editable import open_editable
from core.model.bar_numbers import find_ranges
from core.readers.source import load_source
from core.remedies.easier import simplify as arranger
from core.remedies.easier.request import Hold, Request, Simplification
from core.remedies.easier.version import save_version, simplified_stem, whole_version


def simplify(
    path: PathName,
    output: PathName | None = None,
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
    source, overrides = load_source(Path(path)), overrides_of(part)
    held = [hold] if isinstance(hold, str) else hold
    request = Request(
        level=level_of(level, grade),
        bars=find_ranges(open_editable(source, overrides).score.bars, bars),
        reach=reach_of(reach),
        tempo=tempo_of(tempo),
        hold=frozenset(chosen("hold", each, {h.value: h for h in Hold}) for each in held),
        skill=chosen("skill", skill, SKILL_NAMED) if skill else None,
        key=key,
    )
    result = arranger.simplify(source, overrides, request)
    if output is not None:
        target = musicxml_target(output, simplified_stem(source.path), force, source.path)
        save_version(whole_version(source, overrides, result), target)
    return result
