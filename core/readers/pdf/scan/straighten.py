"""Bring a page to what the detector expects: level, at one scale, and evenly lit."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from core.readers.pdf.scan.layers import COARSEST_STRIDE
from core.readers.pdf.scan.outputs import SPACE
from core.readers.pdf.scan.survey import Grey
from core.support.errors import HardbarsError

Ink = NDArray[np.float32]  # rows by columns, 0 for paper and 1 for ink

MOST_PIXELS = 12_000_000  # at the detector's scale, where an A4 page of piano music has 2 million
LIGHT_BLOCK = 4  # pixels that share one measure of the paper's brightness
WIDEST_INK = 4.4 * SPACE  # anything dark that is wider both ways is shadow


class StraightPage(NamedTuple):
    ink: Ink
    to_image: NDArray[np.float64]  # 2 by 3: from (x, y, 1) here to pixels of the given image


def straighten(grey: Grey, space: float, tilt: float) -> StraightPage:
    """Turn an image back by `tilt` degrees, and scale its staff spaces of `space` pixels."""
    given = np.array(grey.shape[::-1])
    scaled = np.maximum(np.rint(given * SPACE / space), 1).astype(int)
    cosine, sine = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    turn = np.array([[cosine, -sine], [sine, cosine]])
    size = COARSEST_STRIDE * np.ceil(np.abs(turn) @ scaled / COARSEST_STRIDE).astype(int)
    if size.prod() > MOST_PIXELS:
        raise HardbarsError("This page is too large, for the size of its staves, to be read.")
    small = Image.fromarray(grey).resize(scaled.tolist(), Image.Resampling.HAMMING)
    to_small = np.column_stack([turn, scaled / 2 - turn @ size / 2])
    level = Image.fromarray(_without_shadows(small)).transform(
        size.tolist(), Image.Transform.AFFINE, to_small.ravel().tolist(), Image.Resampling.BICUBIC
    )
    ink = np.asarray(level, np.float32) / np.float32(255)
    return StraightPage(ink, to_small * (given / scaled)[:, None])


def _without_shadows(image: Image.Image) -> NDArray[np.uint8]:
    """How much darker each pixel is than the paper about it: 255 for the page's full ink."""
    brightest = _block_maxima(np.asarray(image))
    paper = ndimage.grey_closing(brightest, size=round(WIDEST_INK / LIGHT_BLOCK))
    light = Image.fromarray(paper).resize(image.size, Image.Resampling.BILINEAR)
    # The floor keeps the grain of a black border from passing for ink.
    darkness = np.asarray(light, np.float32) - np.asarray(image, np.float32)
    darkness /= np.maximum(np.asarray(light, np.float32), 40)
    darkness -= np.median(darkness[::7, ::7])  # grain makes the brightest pixels too bright
    sample = darkness[::3, ::3]
    inked = sample[sample > 0.2]
    full_ink = float(np.quantile(inked, 0.9)) if len(inked) else 1.0
    ink: NDArray[np.uint8] = np.clip(darkness * (255 / full_ink), 0, 255).astype(np.uint8)
    return ink


def _block_maxima(grey: Grey) -> Grey:
    for axis in (0, 1):
        grey = np.maximum.reduceat(grey, range(0, grey.shape[axis], LIGHT_BLOCK), axis)
    return grey
