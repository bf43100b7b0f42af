"""How a feature is declared. Its column is named `scope.family.feature`, then `.bin` if it has
several values.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import SupportsFloat

from core.features.context.statistics import Column
from core.features.context.view import View

TEXT = "text"  # the unit of a feature whose values are words

Value = SupportsFloat | str | Column | Sequence[float | str | None] | Mapping[str, float] | None


class Scope(StrEnum):
    """In the order of their columns."""

    SCORE = "score"
    HAND = "hand"
    OUTER = "outer"
    FAMILY = "family"
    INSTRUMENT = "instrument"
    PART = "part"


WHOLE = (Scope.SCORE,)
PLAYERS = (Scope.HAND, Scope.OUTER, Scope.PART)
WHOLE_AND_PLAYERS = (*WHOLE, *PLAYERS)
EVERY_SCOPE = tuple(Scope)

NAMED_BY_THE_SCORE = ("*",)  # the bins of a feature that returns its own names with its values


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    unit: str
    meaning: str
    function: Callable[[View], Value]
    bins: tuple[str, ...] = ()
    scopes: tuple[Scope, ...] = EVERY_SCOPE  # narrows the family's

    @cached_property
    def columns(self) -> tuple[str, ...]:
        if self.bins is NAMED_BY_THE_SCORE:
            return ()
        return tuple(f"{self.name}.{each}" for each in self.bins) or (self.name,)


def has_notes(view: View) -> bool:
    return len(view.notes) > 0


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    meaning: str
    scopes: tuple[Scope, ...]
    features: tuple[Feature, ...]
    applies: Callable[[View], bool] = has_notes  # elsewhere, its values are all missing
