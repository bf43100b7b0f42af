"""A labelled page: what the detector is trained on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.readers.pdf.scan.outputs import Mark, Trait

MARK, X, Y, FIRST_TRAIT = range(4)  # columns of LabelledPage.marks
UNKNOWN = -1


def mark_row(mark: Mark, x: float, y: float, traits: dict[Trait, int] | None = None) -> list[float]:
    """One row of `LabelledPage.marks`. The traits that are left out are not trained on."""
    return [mark, x, y, *((traits or {}).get(trait, UNKNOWN) for trait in Trait)]


@dataclass(frozen=True)
class LabelledPage:
    """Places are in pixels, at the detector's scale."""

    ink: NDArray[np.uint8]  # 0 for paper, 255 for ink
    marks: NDArray[np.float32]
    staves: NDArray[np.float32]  # straight pieces of middle lines: left, its y, right, its y
    # Boxes where a mark may lie or not, so that neither answer is punished: the mark, and the
    # box's left, top, right and bottom.
    doubts: NDArray[np.float32]

    def save(self, path: Path) -> None:
        unfinished = path.with_suffix(".part")
        with unfinished.open("wb") as file:
            np.savez(file, ink=self.ink, marks=self.marks, staves=self.staves, doubts=self.doubts)
        unfinished.replace(path)

    @classmethod
    def load(cls, path: Path) -> "LabelledPage":
        with np.load(path) as arrays:
            return cls(**arrays)
