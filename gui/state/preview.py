"""The pages of a PDF while they are being read: shown at once, and gaining their heat."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.engraving.printed_pages import page_systems
from core.engraving.system import PageInk, System
from core.readers.books import PageSpan
from core.readers.source import Source, naming
from core.support.errors import HardbarsError
from gui.common.heat import HeatView
from gui.state.sheet import Sheet
from gui.state.shown_score import ShownScore

_READING_SHARE = 5  # times as long as is spent on rating the pages read so far


class Preview(ShownScore):
    """It has no `piece`, since nothing may be stored on music that is only partly read."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source | None = None  # None while there is nothing to show
        self.pages_read = self.page_count = 0

    def steps(self, source: Source) -> Iterator[Callable[[], None]]:
        """Run this on a worker, and what it yields on the GUI thread."""
        systems = page_systems(source)
        yield partial(self._begin, source, systems)
        from core.readers.pdf.reading import read_pages

        pages = [system.ink.page for system in systems if isinstance(system.ink, PageInk)]
        due = time.monotonic() + 0.3  # pages that are cached come too fast to need showing
        with naming(source.path):
            for count, symbols in enumerate(read_pages(source.data, pages), start=1):
                yield partial(self._count, count)
                if count < len(pages) and (started := time.monotonic()) > due:
                    with suppress(HardbarsError):  # such as a title page, with no music yet
                        yield partial(self._show, *_heat_so_far(source, symbols.page))
                    due = time.monotonic() + _READING_SHARE * (time.monotonic() - started)

    def end(self) -> None:
        if self.source:
            self.source = None
            self.changed.emit()
            self._show(Sheet(), ())

    def _begin(self, source: Source, systems: tuple[System, ...]) -> None:
        self.source, self.page_count = source, len(systems)
        self._show(Sheet(), systems)
        self._count(0)

    def _count(self, pages_read: int) -> None:
        self.pages_read = pages_read
        self.changed.emit()

    def _show(self, sheet: Sheet, systems: tuple[System, ...]) -> None:
        self.sheet, self.systems = sheet, systems
        self.layout_changed.emit()
        self.appearance_changed.emit()


def _heat_so_far(source: Source, last_page: int) -> tuple[Sheet, tuple[System, ...]]:
    from core.piece import open_piece
    from gui.state.shading import Shading

    span = (source.span or PageSpan(0, 0))._replace(last=last_page, last_system=None)
    piece = open_piece(replace(source, span=span))
    sheet = Sheet(shading=Shading(piece.analysis, piece.analysis, HeatView()), brackets=False)
    return sheet, page_systems(source, piece.source.transcription.systems)
