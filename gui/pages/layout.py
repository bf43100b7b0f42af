"""Stacks blocks onto pages. Lengths are page units: tenths of a millimetre on A4."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QFont, QPainter

from core.engraving.system import MARGIN, SYSTEM_WIDTH
from gui.common.theme import INK
from gui.pages.text import LINE_SPACING, wrapped, write

if TYPE_CHECKING:
    from gui.state.sheet import Sheet

A4_HEIGHT = 2970.0
TOP = 90.0
FOOT = 150.0
RULE = QColor("#c6c6c6")


class Block(ABC):
    """Something as wide as the music, which paints itself from its own top left corner."""

    height: float
    keep_with_previous = False

    @abstractmethod
    def paint(self, painter: QPainter, sheet: Sheet) -> None: ...


@dataclass(eq=False)
class Line(Block):
    text: str
    face: QFont
    colour: QColor
    align: float = 0.0
    indent: float = 0.0
    space_above: float = 0.0
    keep_with_previous: bool = False

    def __post_init__(self) -> None:
        self.height = self.space_above + self.face.pixelSize() * LINE_SPACING

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        x = self.indent + (SYSTEM_WIDTH - self.indent) * self.align
        baseline = self.space_above + self.face.pixelSize()
        write(painter, x, baseline, self.text, self.face, self.colour, self.align)


def paragraph(
    text: str,
    face: QFont,
    colour: QColor = INK,
    *,
    align: float = 0.0,
    indent: float = 0.0,
    space_above: float = 0.0,
    keep_with_previous: bool = True,
) -> Iterator[Line]:
    for line in wrapped(text, face, SYSTEM_WIDTH - indent):
        yield Line(line, face, colour, align, indent, space_above, keep_with_previous)
        space_above, keep_with_previous = 0.0, True


@dataclass(frozen=True)
class Placed:
    block: Block
    page: int
    top: float


def room(page_height: float) -> float:
    return page_height - TOP - FOOT


def paginate(blocks: Iterable[Block], page_height: float) -> list[Placed]:
    """Blocks that belong together share a page, unless no page could hold them all."""
    placed = []
    page, used = 0, 0.0
    for group in _groups(blocks):
        height = sum(block.height for block in group)
        if used and used + height > room(page_height) >= height:
            page, used = page + 1, 0.0
        for block in group:
            if used and used + block.height > room(page_height):
                page, used = page + 1, 0.0
            placed.append(Placed(block, page, TOP + used))
            used += block.height
    return placed


def paint_placed(painter: QPainter, placed: Placed, sheet: Sheet, page_top: float = 0.0) -> None:
    painter.save()
    painter.translate(MARGIN, page_top + placed.top)
    placed.block.paint(painter, sheet)
    painter.restore()


def _groups(blocks: Iterable[Block]) -> Sequence[list[Block]]:
    groups: list[list[Block]] = []
    for block in blocks:
        if not (groups and block.keep_with_previous):
            groups.append([])
        groups[-1].append(block)
    return groups


class OnSheet(Block):
    """A block of other music than the page's own: an exercise, or an easier version."""

    def __init__(self, block: Block, sheet: Sheet, keep_with_previous: bool = True) -> None:
        self.block, self._sheet = block, sheet
        self.height, self.keep_with_previous = block.height, keep_with_previous

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        self.block.paint(painter, self._sheet)
