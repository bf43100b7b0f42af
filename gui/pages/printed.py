"""A publisher's page with our layer on it. Nothing on the page moves to make room."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from math import inf

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.engraving.system import MARGIN, PAGE_WIDTH, PageInk, System
from gui.pages.heat import ground, hatch
from gui.pages.ink_map import InkMap
from gui.pages.layout import Block
from gui.pages.music import SystemBlock, remarks_under
from gui.pages.page_labels import Label, Row, page_labels, page_number
from gui.pages.page_pictures import map_page, page_pictures
from gui.pages.remarks import RemarkRow, whole_lines
from gui.pages.text import elided, font
from gui.state.sheet import Sheet

Picture = Callable[[QPainter, PageInk], None]  # paints the page over what is there

_STRIP = 9.0
_LEAST_ROOM = 46.0  # one line of remarks is always written


def is_printed(systems: Sequence[System]) -> bool:
    return bool(systems) and isinstance(systems[0].ink, PageInk)


def picture_on_screen(painter: QPainter, ink: PageInk) -> None:
    ratio = painter.device().devicePixelRatioF()
    scale = painter.worldTransform().m11() * ratio
    if (image := page_pictures().at_once(ink, round(PAGE_WIDTH * scale))) is not None:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        area = painter.worldTransform().mapRect(QRectF(-MARGIN, 0, PAGE_WIDTH, ink.page_height))
        is_exact = image.width() == round(PAGE_WIDTH * scale)
        if is_exact:  # pixel for pixel, or thin lines would blur
            area = QRectF(
                (area.topLeft() * ratio).toPoint().toPointF() / ratio,
                image.size().toSizeF() / ratio,
            )
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not is_exact)
        painter.drawImage(area, image)


def printed_pages(
    systems: Sequence[System], sheet: Sheet, picture: Picture | None
) -> Iterator["PrintedPage"]:
    """With a `picture` they are for the window, and never wait for a page to be drawn."""
    for _, on_page in groupby(systems, key=lambda system: _ink(system).page):
        yield PrintedPage(list(on_page), sheet, picture)


class PrintedPage(Block):
    """Remarks go in the gap under their system, as far as it has room."""

    def __init__(self, systems: Sequence[System], sheet: Sheet, picture: Picture | None) -> None:
        self.ink, self._picture = _ink(systems[0]), picture
        self.height = self.ink.page_height
        self.rows: list[tuple[SystemBlock, float]] = []  # each with its top
        self._rows: list[Row] = []
        self._remarks: list[_Remarks] = []
        self._labelled: tuple[Sheet, list[Label]] | None = None
        starts = [_ink(system).top - _ink(system).upper_staves for system in systems]
        ends = [_ink(system).top + system.height for system in systems]
        neighbours = zip([0.0, *ends], [*starts[1:], self.height], strict=False)
        for system, end, (before, after) in zip(systems, ends, neighbours, strict=True):
            if system.boxes:
                block, ink = SystemBlock(system, sheet, inf), _ink(system)
                self.rows.append((block, ink.top - block.music_top))
                self._rows.append(Row(block, ink, (before + ink.top) / 2 - 25, (end + after) / 2))
                if rows := list(remarks_under(block, sheet)):
                    self._remarks.append(_Remarks(rows, end, max(after - 30 - end, _LEAST_ROOM)))

    @property
    def is_crowded(self) -> bool:
        """Whether some remarks found no room."""
        return any(each.height > each.room for each in self._remarks)

    def holds(self, first: int, last: int) -> bool:
        return any(block.holds(first, last) for block, _ in self.rows)

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        if sheet.has_heat:
            for block, top in self.rows:
                painter.save()
                painter.translate(0, top)
                if sheet.shading and not sheet.shading.view.is_off:
                    _paint_heat(painter, block, sheet)
                block.paint_rings(painter, sheet)
                painter.restore()
            for label in self._labels(sheet):
                painter.save()
                label(painter)
                painter.restore()
        if self._picture:
            self._picture(painter, self.ink)

    def paint_number(self, painter: QPainter, name: str, page: int) -> None:
        """For a booklet. Its name tells our number from the page's own."""
        text = f"{elided(name, font(21), 500)}  ·  {page + 1}"
        page_number(text, self._ink_map, self.height)(painter)

    def _labels(self, sheet: Sheet) -> list[Label]:
        if self._labelled is None or self._labelled[0] is not sheet:
            if not self._rows:
                return []
            page = page_pictures().ink_map(self.ink) if self._picture else self._ink_map
            if page is None:
                return []
            page = page.copy()
            remarks = [each.placed_on(page, sheet) for each in self._remarks]
            self._labelled = sheet, [*remarks, *page_labels(self._rows, page, sheet)]
        return self._labelled[1]

    @cached_property
    def _ink_map(self) -> InkMap:
        return map_page(self.ink)


def _paint_heat(painter: QPainter, block: SystemBlock, sheet: Sheet) -> None:
    """A pale ground, and a strip of the full tint along its foot. In grey, the strips alone."""
    assert sheet.shading is not None
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # no seams between bars
    for box, bars in block.boxes:
        column, staves = block.column(box), box.staves
        top, bottom = block.music_top - _STRIP, block.music_top + block.system.height
        inner = [block.music_top + (a.bottom + b.top) / 2 for a, b in pairwise(staves)]
        hands = sheet.shading.hands_on(bars.start, [staff.number for staff in staves])
        colours = [sheet.shading.colour(bars.start, hand) for hand in hands]
        for colour, (above, below) in zip(colours, pairwise([top, *inner, bottom]), strict=True):
            if not sheet.bands:
                painter.fillRect(
                    QRectF(column.x(), above, column.width(), below - above), ground(colour)
                )
        if sheet.shading.is_by_hand:
            painter.fillRect(QRectF(column.x(), top - _STRIP, column.width(), _STRIP), colours[0])
        foot = QRectF(column.x(), bottom - _STRIP, column.width(), _STRIP)
        painter.fillRect(foot, colours[-1])
        if bars.start in sheet.analysis.score.doubts:
            hatch(painter, foot.adjusted(0, -_STRIP, 0, 0))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)


@dataclass(frozen=True)
class _Remarks:
    """Those under one system."""

    rows: Sequence[RemarkRow]
    top: float  # of the gap
    room: float

    @property
    def height(self) -> float:
        return sum(row.height for row in self.rows)

    def placed_on(self, page: InkMap, sheet: Sheet) -> Label:
        """As high in the gap as is clear of ink, such as pedal signs."""
        tops = list(accumulate((row.height for row in self.rows[:-1]), initial=0.0))
        shown = QRectF(-MARGIN, 0, PAGE_WIDTH, self.room)
        areas = [
            a.translated(0, y) & shown
            for row, y in zip(self.rows, tops, strict=True)
            for a in row.areas()
        ]

        def inked(top: float) -> float:
            return sum(page.inked_width(area.translated(0, top)) for area in areas)

        drops = range(0, max(round(self.room - self.height), 0) + 1, 4)
        top = min((self.top + drop for drop in drops), key=inked)
        for area in areas:
            page.mark(area.translated(0, top))

        def paint(painter: QPainter) -> None:
            for row, y in zip(self.rows, tops, strict=True):
                if (room := self.room - y) >= min(row.height, _LEAST_ROOM):
                    painter.save()
                    painter.translate(0, top + y)
                    painter.setClipRect(QRectF(-MARGIN, 0, PAGE_WIDTH, whole_lines(room)))
                    row.paint(painter, sheet)
                    painter.restore()

        return paint


def _ink(system: System) -> PageInk:
    assert isinstance(system.ink, PageInk)
    return system.ink
