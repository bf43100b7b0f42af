"""Worse copies of a grey page, as careless scanning and photographing make them."""

import io

import numpy as np
from PIL import Image, ImageFilter


def skewed(grey, degrees=3):
    """Turned anticlockwise."""
    page = Image.fromarray(grey)
    return np.asarray(page.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255))


def shadowed(grey):
    """Grey ink on grainy paper that darkens to the left, with a hand's shadow over one corner."""
    y, x = (axis / len(axis.ravel()) for axis in np.ogrid[: grey.shape[0], : grey.shape[1]])
    light = (0.5 + 0.4 * np.sqrt(x)) * (1 - 0.4 * np.clip(40 * (x + y - 1.2), 0, 1))
    grain = 4 * np.random.default_rng(0).standard_normal(grey.shape, np.float32)
    return np.clip((50 + 0.8 * grey) * light + grain, 0, 255).astype(np.uint8)


def coarse(grey):
    """Half as fine, which makes 150 dpi of 300, and saved as a JPEG."""
    file = io.BytesIO()
    Image.fromarray(grey).reduce(2).save(file, "JPEG", quality=60)
    return np.asarray(Image.open(file))


def curved(grey, depth=0.012):
    """Sagging towards the left, by `depth` of its width, as beside a book's spine."""
    height, width = grey.shape
    edges = np.linspace(0, width, 41).astype(int)
    sag = depth * width * (1 - edges / width) ** 3
    mesh = [
        ((a, 0, b, height), (a, -up, a, height - up, b, height - on, b, -on))
        for a, b, up, on in zip(edges, edges[1:], sag, sag[1:], strict=False)
    ]
    page = Image.fromarray(grey)
    return np.asarray(
        page.transform(
            page.size, Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=255
        )
    )


def tapered(grey, share=0.04):
    """Narrower at the top by `share` of its width on each side, as a camera held low sees it."""
    height, width = grey.shape
    corners = (-share * width, 0, 0, height, width, height, (1 + share) * width, 0)
    page = Image.fromarray(grey)
    return np.asarray(
        page.transform(
            page.size, Image.Transform.QUAD, corners, Image.Resampling.BILINEAR, fillcolor=255
        )
    )


def photographed(grey):
    """All of these at once, and out of focus."""
    page = Image.fromarray(skewed(tapered(curved(grey)), -2))
    return coarse(shadowed(np.asarray(page.filter(ImageFilter.GaussianBlur(1)))))


COPIES = {
    "plain": lambda grey: grey,
    "skewed": skewed,
    "shadowed": shadowed,
    "150dpi": coarse,
    "photographed": photographed,
}
