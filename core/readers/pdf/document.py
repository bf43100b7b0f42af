"""Opening a PDF or a picture: its pages, their sizes and their pixels, within the limits.

PDFium is used without its script engine or forms, so nothing that a PDF embeds or links to is
run or fetched. NumPy is imported only for pixels, so that a first page can be shown without it.
"""

from __future__ import annotations

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pypdfium2

from core.support.errors import HardbarsError
from core.support.limits import MAX_PDF_BYTES, check_limit, check_size

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

MAX_PAGES = 2_000
MAX_PAGE_POINTS = 14_400  # 200 inches, the most that the format allows
MAX_PICTURE_PIXELS = 150_000_000  # an A3 page at 600 dpi has 70 million
MAX_PAGE_SECONDS = 30
PICTURE_POINTS = 842.0  # a picture is shown as large as an A4 page is long

# PDFium must not be called from two threads at once, even for different documents.
PDFIUM_LOCK = threading.RLock()

_DAMAGED = "it is damaged, or is not a PDF"
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_ORIENTATION_TAG = 0x0112


def is_picture(data: bytes) -> bool:
    """Whether this is a PNG or JPEG file, which is read as one scanned page."""
    return data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"))


def page_count(data: bytes) -> int:
    """Raises HardbarsError for a damaged, locked or enormous file, as everything here does."""
    if is_picture(data):
        return len(page_sizes(data))
    with opened_pdf(data) as pdf:
        return len(pdf)


def page_sizes(data: bytes) -> list[tuple[float, float]]:
    """The width and height of each page in points, as displayed."""
    if is_picture(data):
        with _opened_picture(data) as picture:
            width, height = picture.size
            # Asking a PNG for its tags decodes it, unless they were met before the pixels.
            if "exif" in picture.info and picture.getexif().get(_ORIENTATION_TAG) in (5, 6, 7, 8):
                width, height = height, width
        scale = PICTURE_POINTS / max(width, height)
        return [(width * scale, height * scale)]
    with opened_pdf(data) as pdf:
        sizes = [pdf.get_page_size(page) for page in range(len(pdf))]
    if not all(min(size) >= 1 for size in sizes):
        raise HardbarsError(_DAMAGED)
    check_limit(max(map(max, sizes)), MAX_PAGE_POINTS, "points along the side of a page")
    return sizes


def grey_page(data: bytes, page: int, pixels: int) -> tuple[NDArray[np.uint8], float]:
    """A page drawn with about that many pixels, white being 255, and its pixels per point.

    A picture is never enlarged.
    """
    import numpy as np

    if is_picture(data):
        from PIL import Image, ImageOps

        with _opened_picture(data) as picture:
            shrink = min(1.0, math.sqrt(pixels / (picture.width * picture.height)))
            longest = max(1, round(max(picture.size) * shrink))
            picture.draft("L", (round(picture.width * shrink), round(picture.height * shrink)))
            grey = _on_white(
                ImageOps.exif_transpose(picture) if "exif" in picture.info else picture
            )
            grey.thumbnail((longest, longest), Image.Resampling.LANCZOS)
            return np.array(grey), max(grey.size) / PICTURE_POINTS
    with opened_pdf(data) as pdf:
        shown = pdf[page]
        for image in shown.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            check_limit(math.prod(image.get_px_size()), MAX_PICTURE_PIXELS, "pixels in a picture")
        scale = math.sqrt(pixels / max(math.prod(shown.get_size()), 1))
        bitmap = shown.render(scale=scale, grayscale=True, draw_annots=False, may_draw_forms=False)
        array = np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
        bitmap.close()
        return array, scale


def rewritten(data: bytes) -> bytes:
    """The same PDF with its tables mended, and without the encryption that needs no password."""
    copy = io.BytesIO()
    with opened_pdf(data) as pdf:
        pdf.save(copy, flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
    return copy.getvalue()


@contextmanager
def opened_pdf(data: bytes) -> Iterator[Any]:
    """PDFium's document. Other threads wait for the end of the block."""
    check_size(len(data), MAX_PDF_BYTES)
    with PDFIUM_LOCK:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                check_limit(len(pdf), MAX_PAGES, "pages")
                yield pdf
        except pypdfium2.PdfiumError as error:
            is_locked = error.err_code in _LOCKED
            raise HardbarsError("it is locked with a password" if is_locked else _DAMAGED) from None


@contextmanager
def _opened_picture(data: bytes) -> Iterator[Image]:
    from PIL import Image

    check_size(len(data), MAX_PDF_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
        with picture:
            check_limit(picture.width * picture.height, MAX_PICTURE_PIXELS, "pixels")
            yield picture
    except Image.DecompressionBombError:
        check_limit(math.inf, MAX_PICTURE_PIXELS, "pixels")
    except (OSError, SyntaxError, ValueError):
        raise HardbarsError("it is a damaged picture") from None


def _on_white(picture: Image) -> Image:
    from PIL import Image

    if picture.mode.startswith("I"):  # 16 bits, which Pillow would clip rather than scale
        return picture.convert("I").point(lambda value: value / 257).convert("L")
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture.convert("L")
