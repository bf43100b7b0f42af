"""A page to draw outlines on, and what printing and scanning then do to it."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from core.readers.pdf.scan.outputs import SPACE
from core.readers.pdf.scan.training.outlines import UNIT

FINENESS = 2  # pixels drawn along each pixel that the detector sees
PIXELS_A_UNIT = SPACE / UNIT


class Canvas:
    """Lengths are in Verovio's units."""

    def __init__(self, width: float, height: float, margin: float) -> None:
        self._scale = FINENESS * PIXELS_A_UNIT
        columns, rows = (FINENESS * int(side * PIXELS_A_UNIT) for side in (width, height))
        self._renderer: Any = RendererAgg(columns, rows, 72)  # type: ignore[no-untyped-call]
        to_pixels = Affine2D().translate(margin, margin).scale(self._scale, -self._scale)
        self._to_pixels = to_pixels.translate(0, rows)
        self._pen = self._renderer.new_gc()
        self._pen.set_snap(False)

    def fill(self, outline: Path, edge: float = 0) -> None:
        self._pen.set_linewidth(edge * self._scale)
        self._renderer.draw_path(self._pen, outline, self._to_pixels, (0, 0, 0, 1))

    def stroke(self, outline: Path, width: float) -> None:
        self._pen.set_linewidth(width * self._scale)
        self._renderer.draw_path(self._pen, outline, self._to_pixels)

    def scanned(self, chance: np.random.Generator) -> NDArray[np.uint8]:
        """The ink at the detector's scale, mostly spread or worn, with rough edges and specks."""
        drawn = Image.fromarray(np.asarray(self._renderer.buffer_rgba())[:, :, 3].copy())
        if chance.random() < 0.12:
            return np.asarray(drawn.reduce(FINENESS))
        blurred = np.asarray(drawn.filter(ImageFilter.BoxBlur(chance.uniform(0.5, 1.4))))
        ink = blurred.astype(np.int16)
        ink += _noise(chance, ink.shape, 2, chance.uniform(4, 20))
        ink += _noise(chance, ink.shape, 40, chance.uniform(0, 16))
        printed = (ink > chance.uniform(55, 115)) & (blurred > 0)
        for _ in range(chance.integers(0, 900)):
            y, x = chance.integers(0, ink.shape)
            height, width = chance.integers(1, 5, 2)
            printed[y : y + height, x : x + width] = chance.random() < 0.6
        return np.asarray(Image.fromarray(printed * np.uint8(255)).reduce(FINENESS))


def _noise(
    chance: np.random.Generator, shape: tuple[int, ...], grain: int, strength: float
) -> NDArray[np.int16]:
    side = 640
    coarse = chance.normal(0, strength, (side // grain, side // grain)).astype(np.float32)
    tile = np.asarray(Image.fromarray(coarse).resize((side, side), Image.Resampling.BICUBIC))
    repeats = (shape[0] // side + 1, shape[1] // side + 1)
    return np.tile(tile.astype(np.int16), repeats)[: shape[0], : shape[1]]
