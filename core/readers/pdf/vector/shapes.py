"""Naming an outline by the template that it is most like, in shape and in size."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.model.score import Bools, Floats, Ints
from core.readers.pdf.symbols import SignKind
from core.readers.pdf.vector.meanings import MEANINGS, SLANTED_DIGIT, hinted_code
from core.readers.pdf.vector.outline import BITMAP_SIDE, Outline

TEMPLATES = files("resources") / "glyph_shapes.npz"

UNLIKE = 0.11  # the distance from which a shape is unknown
_ASPECT_WEIGHT = 0.12
_SIZE_WEIGHT = 0.35
_RARITY = 0.04  # the shortest rests are like any long slanting stroke
_HINT_BONUS = 0.06


class Match(NamedTuple):
    code: int
    distance: float
    anchor: float  # how far down the shape's box the template has its origin, as a share


class _Templates(NamedTuple):
    code: Ints
    bitmaps: NDArray[np.float32]
    squares: NDArray[np.float32]
    aspect: Floats  # logarithms, as is the size
    size: Floats
    anchor: Floats
    is_text: Bools
    is_rare: Bools
    meaning: Ints  # equal where two templates mean the same


def best_match(outline: Outline, space: float, text: str = "", name: str = "") -> Match:
    """`space` is that of the staff. The glyph's `text` and `name` only tip the balance."""
    known = _templates()
    bitmap = _blurred(outline.bitmap)
    distance = (known.squares - 2 * (known.bitmaps @ bitmap) + bitmap @ bitmap) / len(bitmap)
    width, height = max(outline.width, 0.01), max(outline.height, 0.01)
    distance = 1.5 * distance + _ASPECT_WEIGHT * (np.log(width / height) - known.aspect) ** 2
    # Grace notes and changes of clef are down to half size, and text comes in any size.
    larger = np.log(max(width, height) / space) - known.size
    excess = np.maximum(larger - np.where(known.is_text, 0.6, 0.15), -0.5 - larger)
    distance += _SIZE_WEIGHT * np.maximum(excess, 0) ** 2 + _RARITY * known.is_rare
    hint = hinted_code(text, name)
    if hint is not None:
        # A name is meant, but old fonts use SMuFL's range of codes for other things.
        bonus = 1.0 if "." in name and not name.startswith("uni") else _HINT_BONUS
        distance -= bonus * np.isin(known.meaning, known.meaning[known.code == hint][:1])
    best = int(distance.argmin())
    return Match(int(known.code[best]), max(float(distance[best]), 0), float(known.anchor[best]))


def _blurred(bitmaps: NDArray[np.float32]) -> NDArray[np.float32]:
    """Flattened, and softened so that a thin stroke a little out of place still matches."""
    blur = _blur()
    return np.asarray(blur @ bitmaps @ blur.T).reshape(*bitmaps.shape[:-2], -1)


@cache
def _blur() -> NDArray[np.float32]:
    apart = np.subtract.outer(np.arange(BITMAP_SIDE), np.arange(BITMAP_SIDE))
    weights = np.exp(-(apart**2) / 1.0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


@cache
def _templates() -> _Templates:
    with TEMPLATES.open("rb") as file, np.load(file, allow_pickle=False) as saved:
        code, ninths, (width, height, top) = saved["code"], saved["ninths"], saved["box"].T
    bitmaps = _blurred(ninths.reshape(-1, BITMAP_SIDE, BITMAP_SIDE).astype(np.float32) / 9)
    meanings = list(MEANINGS.values())
    kinds = np.array([str(MEANINGS[number].kind) for number in code.tolist()])
    values = np.array([MEANINGS[number].value for number in code.tolist()])
    return _Templates(
        code,
        bitmaps,
        (bitmaps**2).sum(axis=1),
        np.log(width / height),
        np.log(np.maximum(width, height)),
        -top / height,
        (code < SLANTED_DIGIT + 10) | (kinds == SignKind.METRONOME_NOTE),
        (kinds == SignKind.REST) & (values > 3),
        np.array([meanings.index(MEANINGS[number]) for number in code.tolist()]),
    )
