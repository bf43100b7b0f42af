"""A table of features that stays on disk and is read in pieces, so that memory stays flat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.features.tables.rows import Rows

if TYPE_CHECKING:
    import pandas as pd

# These say which music a row describes. They come first, and no tidying touches them.
IDENTITY = (
    "file", "title", "composer", "window", "first_bar", "last_bar", "start_seconds", "end_seconds",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class FeatureTable:
    columns: list[str]
    text_columns: frozenset[str]
    pieces: Callable[[], Iterator[Rows]]  # with any of the columns, in any order

    @cached_property
    def number_columns(self) -> list[str]:
        return [name for name in self.columns if name not in self.text_columns]

    def chunks(self) -> Iterator[Rows]:
        """The rows, each chunk with exactly the table's columns in the table's order."""
        places = {name: place for place, name in enumerate(self.number_columns)}
        texts = [name for name in self.columns if name in self.text_columns]
        for piece in self.pieces():
            numbers = piece.numbers_at(places)
            yield Rows(self.number_columns, numbers, {name: piece.text(name) for name in texts})

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        chunks = list(self.chunks())
        nothing = np.empty((0, len(self.number_columns)))
        numbers = np.concatenate([nothing, *(chunk.numbers for chunk in chunks)])
        texts = {
            name: pd.Series(
                [text for chunk in chunks for text in chunk.texts[name]], dtype="string"
            )
            for name in self.text_columns
        }
        halves = [pd.DataFrame(numbers, columns=self.number_columns), pd.DataFrame(texts)]
        return pd.concat(halves, axis=1)[self.columns]
