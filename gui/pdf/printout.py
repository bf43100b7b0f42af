"""The finished pages of a printout, which paint themselves for the preview, a PDF or a printer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter

from core.engraving.system import MARGIN, PAGE_WIDTH
from gui.pages.header_footer import paint_foot
from gui.pages.ink import page_ink
from gui.pages.layout import Placed, paint_placed
from gui.pages.printed import PrintedPage
from gui.state.sheet import Sheet


@dataclass(frozen=True)
class Bookmark:
    name: str
    target: Placed
    link: Placed | None = None  # a row that leads there when clicked


@dataclass(frozen=True)
class Printout:
    sheets: Sequence[Sheet]  # the one that each page is painted with
    paper: QPageSize
    placed: Sequence[Placed]
    bookmarks: Sequence[Bookmark]
    # Whether publishers' pages get our page numbers too, as a booklet's contents need.
    numbers_every_page: bool = False
    left_out: Sequence[str] = ()  # a sentence on each piece of a booklet that could not be opened

    @classmethod
    def of(
        cls, sheet: Sheet, paper: QPageSize, placed: Sequence[Placed], bookmarks: Sequence[Bookmark]
    ) -> "Printout":
        """Of a single piece."""
        return cls([sheet] * pages_in(placed), paper, placed, bookmarks)

    @property
    def sheet(self) -> Sheet:
        """The first page's, which names the whole."""
        return self.sheets[0]

    @property
    def page_count(self) -> int:
        return len(self.sheets)

    @property
    def page_height(self) -> float:
        return height_of(self.paper)

    @cached_property
    def printed(self) -> dict[int, PrintedPage]:
        """The pages that are the publisher's own."""
        return {p.page: p.block for p in self.placed if isinstance(p.block, PrintedPage)}

    def scale(self, page: int, size: QSizeF) -> float:
        height = self.printed[page].height if page in self.printed else self.page_height
        return min(size.width() / PAGE_WIDTH, size.height() / height)

    def paint(self, painter: QPainter, page: int, area: QRectF, layer_only: bool = False) -> None:
        """With `layer_only`, a publisher's page is left out from under what we write on it."""
        scale, sheet = self.scale(page, area.size()), self.sheets[page]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(area.topLeft())
        painter.scale(scale, scale)
        for placed in self._by_page[page]:
            paint_placed(painter, placed, sheet)
        if page not in self.printed:
            paint_foot(painter, sheet, page, self.page_height)
        else:
            painter.translate(MARGIN, 0)
            if self.numbers_every_page:
                self.printed[page].paint_number(painter, self.sheet.title, page)
            if not layer_only:
                page_ink(painter, self.printed[page].ink)
        painter.restore()

    @cached_property
    def _by_page(self) -> dict[int, list[Placed]]:
        pages = defaultdict(list)
        for placed in self.placed:
            pages[placed.page].append(placed)
        return pages


def height_of(paper: QPageSize) -> float:
    """In page units."""
    size = paper.sizePoints()
    return PAGE_WIDTH * size.height() / size.width()


def pages_in(placed: Sequence[Placed]) -> int:
    return placed[-1].page + 1 if placed else 0


def after(before: Sequence[Placed], placed: Sequence[Placed]) -> list[Placed]:
    """`placed`, moved to the pages that follow those of `before`."""
    return [replace(each, page=each.page + pages_in(before)) for each in placed]
