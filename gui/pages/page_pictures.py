"""The pages of PDFs and pictures as images. The window gets them from a thread, and never waits."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from math import sqrt

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter

from core.engraving.system import PAGE_WIDTH, PageInk
from core.support.errors import HardbarsError
from gui.pages.ink_map import COLUMNS, InkMap

PRINT_PIXELS = 2480  # across a page: 300 dpi on A4
_MOST_PIXELS = 16_000_000  # of one page
_MOST_BYTES = 120_000_000  # of all that are kept
_MOST_WAITING = 3  # when scrolling fast, pages that have gone by are not drawn

_Page = tuple[int, int]  # the hash of its file, and its number


def draw_page(ink: PageInk, width: int) -> QImage:
    """It is blank if the page cannot be drawn: reading the file gives the cause."""
    width = _bounded(ink, width)
    size = QSize(width, round(width * ink.page_height / PAGE_WIDTH))
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with suppress(HardbarsError), QPainter(image) as painter:
        painter.drawImage(0, 0, _drawn(ink, size))
    return image


def map_page(ink: PageInk) -> InkMap:
    return InkMap.of(draw_page(ink, COLUMNS))


def _drawn(ink: PageInk, size: QSize) -> QImage:
    from core.readers.pdf.document import grey_page, is_picture, opened_pdf

    if is_picture(ink.data):
        grey, _ = grey_page(ink.data, 0, size.width() * size.height())
        height, width = grey.shape
        picture = QImage(grey.tobytes(), width, height, width, QImage.Format.Format_Grayscale8)
        return picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation).copy()
    with opened_pdf(ink.data) as pdf:
        page = pdf[ink.page]
        scale = size.width() / page.get_width()
        bitmap = page.render(scale, may_draw_forms=False, prefer_bgrx=True)
        shape = bitmap.width, bitmap.height, bitmap.stride
        drawn = QImage(bytes(bitmap.buffer), *shape, QImage.Format.Format_RGB32).copy()
        bitmap.close()
    return drawn


class PagePictures(QObject):
    drawn = Signal()
    _finished = Signal(object, int, QImage, object)

    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[_Page, QImage] = {}  # the last used comes last
        self._maps: dict[_Page, InkMap] = {}  # of those pages
        self._waiting: dict[tuple[_Page, int], Future[None]] = {}
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._finished.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    def at_once(self, ink: PageInk, width: int) -> QImage | None:
        """The best that there is. If that is not the width asked for, `drawn` follows."""
        page, width = (hash(ink.data), ink.page), _bounded(ink, width)
        if (image := self._kept.pop(page, None)) is not None:
            self._kept[page] = image
        if (image is None or image.width() != width) and (page, width) not in self._waiting:
            for stale in list(self._waiting)[:-_MOST_WAITING]:
                self._waiting.pop(stale).cancel()
            self._waiting[page, width] = self._thread.submit(self._draw, ink, page, width)
        return image

    def ink_map(self, ink: PageInk) -> InkMap | None:
        """None until the page has been drawn."""
        return self._maps.get((hash(ink.data), ink.page))

    def _draw(self, ink: PageInk, page: _Page, width: int) -> None:
        image, ink_map = draw_page(ink, width), self._maps.get(page)
        ink_map = ink_map or (InkMap.of(image) if width >= COLUMNS else map_page(ink))
        self._finished.emit(page, width, image, ink_map)

    def _keep(self, page: _Page, width: int, image: QImage, ink_map: InkMap) -> None:
        self._waiting.pop((page, width), None)
        self._kept[page], self._maps[page] = image, ink_map
        while (
            sum(each.sizeInBytes() for each in self._kept.values()) > _MOST_BYTES
            and len(self._kept) > 2
        ):
            oldest = next(iter(self._kept))
            del self._kept[oldest], self._maps[oldest]
        self.drawn.emit()


@cache
def page_pictures() -> PagePictures:
    return PagePictures()


def _bounded(ink: PageInk, width: int) -> int:
    return max(min(width, int(sqrt(_MOST_PIXELS * PAGE_WIDTH / ink.page_height))), 1)
