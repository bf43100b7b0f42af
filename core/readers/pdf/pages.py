"""The symbols of each page of a PDF or a picture, from whichever front end suits the page.

The front end for scans needs SciPy, so it is imported only when a page calls for it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from core.readers.pdf.document import grey_page, is_picture, page_sizes
from core.readers.pdf.symbols import PageSymbols
from core.readers.pdf.vector.drawing import Drawing
from core.readers.pdf.vector.file import VectorFile
from core.readers.pdf.vector.read import lacks_clefs, vector_symbols
from core.readers.pdf.vector.staves import find_staves
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError

SCAN_PIXELS = 8_700_000  # an A4 page at 300 dpi
_GLANCE_PIXELS = 2_200_000
_PAGES_GLANCED_AT = 8
_PICTURE_SHARE = 0.1  # of the page, from which its pictures may hold music


def page_symbols(data: bytes, pages: Iterable[int] | None = None) -> Iterator[PageSymbols]:
    """Each of these pages (from 0), or all of them. A page without music has no staves.

    Raises HardbarsError for a damaged, locked or enormous file, or a page that it has not got.
    """
    sizes = page_sizes(data)
    file = None if is_picture(data) else VectorFile(data)
    for page in range(len(sizes)) if pages is None else pages:
        check_cancelled()
        if not 0 <= page < len(sizes):
            raise HardbarsError(f"it has no page {page + 1}: its last is {len(sizes)}")
        width, height = sizes[page]
        drawing = file.drawing(page) if file else None
        symbols = PageSymbols(page, width, height)
        if drawing is not None:
            symbols = vector_symbols(drawing, symbols)
        if _lacks_glyphs(symbols) or (not symbols.staves and _may_be_scan(drawing, width * height)):
            scanned = _scanned(data, page)
            if scanned.heads or not symbols.staves:
                texts = symbols.texts or scanned.texts
                symbols = replace(scanned, page=page, width=width, height=height, texts=texts)
        yield symbols


def has_staves(data: bytes) -> bool:
    """Whether there are staves on any of a few pages from all through the document."""
    sizes = page_sizes(data)
    file = None if is_picture(data) else VectorFile(data)
    spread = np.linspace(0, len(sizes) - 1, _PAGES_GLANCED_AT).round().astype(int).tolist()
    # The middle comes first, since a volume opens with its title and preface.
    for page in sorted({*spread, min(1, len(sizes) - 1)}, key=lambda p: abs(p - len(sizes) // 2)):
        check_cancelled()
        drawing = file.drawing(page) if file else None
        if drawing is not None and find_staves(drawing.level_lines)[0]:
            return True
        width, height = sizes[page]
        if _may_be_scan(drawing, width * height) and _shows_staves(data, page):
            return True
    return False


def _lacks_glyphs(symbols: PageSymbols) -> bool:
    """Whether it has staves but signs that geometry cannot name, such as those of a bitmap font."""
    return bool(symbols.staves) and (
        not symbols.heads or lacks_clefs(symbols.signs, symbols.staves)
    )


def _may_be_scan(drawing: Drawing | None, page_area: float) -> bool:
    """Also true of a page that could not be taken apart, and of a scan traced into outlines."""
    if drawing is None or drawing.picture_area > _PICTURE_SHARE * page_area:
        return True
    return any(
        mark.font is None
        and mark.outline.width**2 > page_area / 4
        and len(mark.outline.edges) > 999
        for mark in drawing.marks
    )


def _scanned(data: bytes, page: int) -> PageSymbols:
    from core.readers.pdf.scan.read import scan_symbols

    return scan_symbols(*grey_page(data, page, SCAN_PIXELS))


def _shows_staves(data: bytes, page: int) -> bool:
    from core.readers.pdf.scan import read

    return read.has_staves(grey_page(data, page, _GLANCE_PIXELS)[0])
