"""Line icons on a 24-unit grid, drawn in the palette's text colour."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

_PATHS = {
    "open": "M3 19V5h6l2 2.5h8V11M3 19l3-8h15.5L19 19z",
    "export": "M6 3h8l4 4v14H6zM14 3v4h4M12 10v7M9 14.5l3 3 3-3",
    "library": "M4 4h4v16H4zM8 7h4v13H8zM14 7.5l3.5-1 3.5 12.5-3.5 1z",
    "pieces": "M4 6h2M9 6h11M4 12h2M9 12h11M4 18h2M9 18h11",
    "practise": "M4 5h16v14H4zM9.3 13v6M14.7 13v6M8.3 5v8h2V5M13.7 5v8h2V5",
    "play": "M8 5l11 7-11 7z",
    "stop": "M7 7h10v10H7z",
    "loop": "M4 12V8h15M16 5l3 3-3 3M20 12v4H5M8 13l-3 3 3 3",
    "metronome": "M10 4h4l4 16H6zM12 16l7-9M7 16h10",
    "zoom-in": "M6 12h12M12 6v12",
    "zoom-out": "M6 12h12",
    "close": "M7 7l10 10M17 7L7 17",
}


def icon(name: str) -> QIcon:
    return QIcon(_LineIcon(_PATHS[name]))


class _LineIcon(QIconEngine):
    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    def clone(self) -> QIconEngine:
        return _LineIcon(self._path)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        disabled = mode is QIcon.Mode.Disabled
        group = QPalette.ColorGroup.Disabled if disabled else QPalette.ColorGroup.Active
        colour = QApplication.palette().color(group, QPalette.ColorRole.ButtonText).name()
        svg = (
            f'<svg viewBox="0 0 24 24"><path d="{self._path}" fill="none" stroke="{colour}"'
            ' stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>'
        )
        QSvgRenderer(svg.encode()).render(painter, rect)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap
