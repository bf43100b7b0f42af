"""One file's rows, in the compact form in which they are cached and passed between processes."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.model.score import Floats

Cell = float | str | None


@dataclass(frozen=True, eq=False)
class Rows:
    number_columns: list[str]
    numbers: Floats  # rows x number_columns
    texts: dict[str, list[str | None]]

    def __len__(self) -> int:
        return len(self.numbers)

    @classmethod
    def stacked(cls, pieces: Sequence["Rows"]) -> "Rows":
        """One below the other. A column that a piece lacks is missing there."""
        if len(pieces) == 1:
            return pieces[0]
        texts = dict.fromkeys(name for piece in pieces for name in piece.texts)
        names = dict.fromkeys(name for piece in pieces for name in piece.number_columns)
        places = {name: place for place, name in enumerate(n for n in names if n not in texts)}
        ends = np.cumsum([len(piece) for piece in pieces])
        numbers = np.empty((ends[-1], len(places)))
        for piece, end in zip(pieces, ends, strict=True):
            numbers[end - len(piece) : end] = piece.numbers_at(places)
        return cls(
            list(places),
            numbers,
            {name: [text for piece in pieces for text in piece.text(name)] for name in texts},
        )

    def numbers_at(self, places: dict[str, int]) -> Floats:
        """The numbers, each column moved to its place in a wider or narrower table."""
        spare = len(places)
        table = np.full((len(self), spare + 1), np.nan)
        table[:, [places.get(name, spare) for name in self.number_columns]] = self.numbers
        return table[:, :spare]

    def text(self, column: str) -> list[str | None]:
        if column in self.texts:
            return self.texts[column]
        if column.startswith("custom.") and column in self.number_columns:  # text in other rows
            numbers = self.numbers[:, self.number_columns.index(column)]
            return [None if np.isnan(number) else f"{number:g}" for number in numbers]
        return [None] * len(self)

    def encode(self) -> bytes:
        head = json.dumps([len(self), self.number_columns, self.texts]).encode()
        return zlib.compress(head + b"\0" + self.numbers.astype("<f8").tobytes(), 1)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Raises zlib.error where the data is damaged."""
        head, _, body = zlib.decompress(data).partition(b"\0")
        count, columns, texts = json.loads(head)
        return cls(columns, np.frombuffer(body, "<f8").reshape(count, len(columns)), texts)
