"""Keeps drawn music as screen-sharp tiles, so that scrolling and recolouring draw no SVG."""

from math import ceil, floor

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap, QPixmapCache

from core.engraving.system import SYSTEM_WIDTH, System
from gui.pages.ink import vector_ink

CACHE_KILOBYTES = 48 * 1024
_TILE = 2048


def tiled_ink(painter: QPainter, system: System) -> None:
    ratio = painter.device().devicePixelRatioF()
    origin = painter.worldTransform().map(QPointF()) * ratio
    scale = painter.worldTransform().m11() * ratio
    painter.resetTransform()
    corner = QPointF(round(origin.x()), round(origin.y()))
    whole = QRectF(0, 0, ceil(SYSTEM_WIDTH * scale), ceil(system.height * scale))
    screen = QRectF(-corner, painter.window().size().toSizeF() * ratio)
    seen = whole.intersected(screen)
    for row in range(floor(seen.top() / _TILE), ceil(seen.bottom() / _TILE)):
        for column in range(floor(seen.left() / _TILE), ceil(seen.right() / _TILE)):
            area = whole.intersected(QRectF(column * _TILE, row * _TILE, _TILE, _TILE))
            painter.drawPixmap((corner + area.topLeft()) / ratio, _tile(system, area, scale, ratio))


def _tile(system: System, area: QRectF, scale: float, ratio: float) -> QPixmap:
    key = f"{hash(system.ink)} {scale:.5f} {ratio} {area.x()} {area.y()}"
    tile = QPixmap()
    if not QPixmapCache.find(key, tile):
        tile = QPixmap(area.size().toSize())
        tile.fill(Qt.GlobalColor.transparent)
        with QPainter(tile) as painter:
            painter.translate(-area.topLeft())
            painter.scale(scale, scale)
            vector_ink(painter, system)
        tile.setDevicePixelRatio(ratio)
        QPixmapCache.insert(key, tile)
    return tile
