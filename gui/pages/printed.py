"""A publisher's page with our layer on it. Nothing on the page moves to make room."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import inf

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.engraving.system import MARGIN, PAGE_WIDTH, PageInk, System
from gui.pages.layout import Block
from gui.pages.music import SystemBlock, music_blocks
from gui.pages.page_pictures import page_pictures
from gui.pages.remarks import whole_lines
from gui.state.sheet import Sheet

Picture = Callable[[QPainter, PageInk], None]  # paints the page over what is there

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
    for _, on_page in groupby(systems, key=lambda system: _ink(system).page):
        yield PrintedPage(list(on_page), sheet, picture)


class PrintedPage(Block):
    """Remarks go in the gap under their system, as far as it has room."""

    def __init__(self, systems: Sequence[System], sheet: Sheet, picture: Picture | None) -> None:
        self.ink, self._picture = _ink(systems[0]), picture
        self.height = self.ink.page_height
        self.rows: list[tuple[SystemBlock, float]] = []  # each with its top
        self.is_crowded = False  # whether some remarks found no room
        self._remarks: list[tuple[Block, float]] = []
        floors = [*(_ink(system).top for system in systems[1:]), self.height]
        for system, floor in zip(systems, floors, strict=True):
            if system.boxes:
                block, *remarks = music_blocks([system], sheet, inf, lambda *_: None)
                assert isinstance(block, SystemBlock)
                self.rows.append((block, _ink(system).top - block.music_top))
                self._place(remarks, _ink(system).top + system.height, floor)

    def holds(self, first: int, last: int) -> bool:
        return any(block.holds(first, last) for block, _ in self.rows)

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        for block, top in [*self.rows, *self._remarks]:
            painter.save()
            painter.translate(0, top)
            block.paint(painter, sheet)
            painter.restore()
        if self._picture:
            self._picture(painter, self.ink)

    def _place(self, remarks: Sequence[Block], top: float, floor: float) -> None:
        floor = max(floor - 30, top + _LEAST_ROOM)
        for remark in remarks:
            if top + remark.height > floor:
                self.is_crowded = True
                self._remarks += [(_Cut(remark, floor - top), top)] * (floor - top >= _LEAST_ROOM)
                return
            self._remarks.append((remark, top))
            top += remark.height


class _Cut(Block):
    def __init__(self, remarks: Block, room: float) -> None:
        self._remarks, self.height = remarks, whole_lines(room)

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        painter.setClipRect(QRectF(-MARGIN, 0, PAGE_WIDTH, self.height))
        self._remarks.paint(painter, sheet)


def _ink(system: System) -> PageInk:
    assert isinstance(system.ink, PageInk)
    return system.ink
