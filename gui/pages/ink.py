"""Paints a system's ink on any device, a PDF or a printer included."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from core.engraving.system import MARGIN, PAGE_WIDTH, SYSTEM_WIDTH, PageInk, SvgInk, System
from gui.pages.page_pictures import PRINT_PIXELS, draw_page

_FADE = QColor(255, 255, 255, 190)


class InkTakingPainter(QPainter):
    """One that has a quicker way of its own to put music on its device."""

    def take(self, ink: SvgInk) -> bool:
        """Draw it `SYSTEM_WIDTH` wide from the origin. False leaves it to Qt."""
        raise NotImplementedError


def vector_ink(painter: QPainter, system: System) -> None:
    ink = system.ink
    if isinstance(ink, SvgInk):
        if not (isinstance(painter, InkTakingPainter) and painter.take(ink)):
            QSvgRenderer(ink.svg).render(painter, QRectF(0, 0, SYSTEM_WIDTH, system.height))
        return
    image = _stencil(ink.data, ink.page, ink.page_height)
    pixels, width = image.width() / PAGE_WIDTH, MARGIN + ink.right
    strip = QRect(0, round(ink.top * pixels), round(width * pixels), round(system.height * pixels))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(QRectF(-MARGIN, 0, width, system.height), image.copy(strip))
    painter.fillRect(
        QRectF(ink.others_from, 0, system.boxes[0].left - ink.others_from, system.height), _FADE
    )


def page_ink(painter: QPainter, ink: PageInk) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    image = _stencil(ink.data, ink.page, ink.page_height)
    painter.drawImage(QRectF(-MARGIN, 0, PAGE_WIDTH, ink.page_height), image)


@lru_cache(maxsize=1)
def _stencil(data: bytes, page: int, height: float) -> QImage:
    """Black, and as clear as the page is white: printers cannot multiply it with the heat."""
    grey = draw_page(PageInk(data, page, height), PRINT_PIXELS).convertToFormat(
        QImage.Format.Format_Grayscale8
    )
    grey.invertPixels()
    stencil = QImage(grey.size(), QImage.Format.Format_ARGB32_Premultiplied)
    stencil.fill(Qt.GlobalColor.black)
    stencil.setAlphaChannel(grey)
    return stencil
