"""Every family of features, and the order of their columns."""

import re
from collections.abc import Iterable
from functools import cache

from core.features.families import expression, melody, outline, pitch, texture
from core.features.families.declaration import Family
from core.features.families.difficulty import DIFFICULTY
from core.features.families.figures import FIGURE
from core.features.families.harmony import HARMONY
from core.features.families.motion import MOTION
from core.features.families.music21_extractors import MUSIC21
from core.features.families.rhythm import RHYTHM
from core.features.families.timing import TIMING
from core.features.families.vertical import VERTICAL
from core.support.errors import HardbarsError

_NOTATION = (
    outline.SCORING, outline.CORE, outline.KEY, outline.TEMPO, outline.METRE, outline.AMBITUS,
    outline.DENSITY, melody.MELODY, MOTION, pitch.SCALE, pitch.LOCAL_SCALE, RHYTHM,
    expression.DYNAMICS, expression.LYRICS, HARMONY,
)  # fmt: skip
_SOUND = (
    outline.INSTRUMENTS, pitch.PITCH, VERTICAL, TIMING, texture.TEXTURE, texture.COUNTERPOINT,
    expression.VELOCITY,
)  # fmt: skip
FAMILIES = (*_NOTATION, *_SOUND, FIGURE, DIFFICULTY, MUSIC21)
SETS = {"notation": _NOTATION, "sound": _SOUND, "default": FAMILIES[:-1], "all": FAMILIES}

CUSTOM = "custom"  # stands in the place of the scope and family of a user's own feature
_SCOPE_ORDER = ("score", "right", "left", "top", "bottom", "family", "instrument", "part", CUSTOM)


def families_named(names: Iterable[str]) -> tuple[Family, ...]:
    """The families that these names of families and of sets stand for, in column order."""
    known = SETS | {family.name: (family,) for family in FAMILIES}
    chosen: set[Family] = set()
    for name in names:
        if name not in known:
            raise HardbarsError(f"There is no family “{name}”. Choose from {', '.join(known)}.")
        chosen.update(known[name])
    return tuple(family for family in FAMILIES if family in chosen)


def in_column_order(columns: Iterable[str]) -> list[str]:
    """By scope, then as declared. Which other columns there are makes no difference."""
    ranks = _declared_ranks()

    def place(column: str) -> tuple[tuple[int, str], int, str]:
        scope, _, name = column.partition(".")
        if (rank := ranks.get(name)) is not None:
            return _scope_place(scope), rank, ""
        feature = ".".join(name.split(".")[:2])
        return _scope_place(scope), ranks.get(feature, 0), _numbers_padded(name)

    return sorted(columns, key=lambda column: (*place(column), column))


@cache
def _declared_ranks() -> dict[str, int]:
    names = (
        f"{family.name}.{column}"
        for family in FAMILIES
        for feature in family.features
        for column in feature.columns or (feature.name,)
    )
    return {name: rank for rank, name in enumerate(names)}


@cache
def _scope_place(scope: str) -> tuple[int, str]:
    return _SCOPE_ORDER.index(scope.partition("_")[0]), _numbers_padded(scope)


def _numbers_padded(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(6), name)
