"""The heat of the whole piece, a column a bar."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QMouseEvent
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsRectItem, QWidget

from gui.common.theme import ACCENT
from gui.common.widgets import column
from gui.plots.charts import bar_ticks, timeline_range
from gui.state.shading import Shading


class Timeline(QWidget):
    bar_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._count = 0
        self._heights = (0.0, 1.0)
        self._plot = pg.GraphicsView(background=None)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._axes = [pg.AxisItem(side, linkView=self._box) for side in ("left", "bottom")]
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(0, 5, 6, 0)
        grid.setSpacing(0)
        grid.addItem(self._axes[0], 0, 0)
        grid.addItem(self._box, 0, 1)
        grid.addItem(self._axes[1], 1, 1)
        self._plot.setCentralItem(grid)
        self._axes[0].setWidth(36)
        self._columns = QGraphicsPathItem()
        self._on_show, self._selected = QGraphicsRectItem(), QGraphicsRectItem()
        self._on_show.setPen(pg.mkPen(None))
        self._on_show.setBrush(QColor(ACCENT.red(), ACCENT.green(), ACCENT.blue(), 110))
        self._selected.setPen(pg.mkPen(ACCENT, width=2))
        # Drawn once, so that scrolling the score repaints only the marker.
        self._columns.setCacheMode(QGraphicsPathItem.CacheMode.DeviceCoordinateCache)
        for item in (self._on_show, self._columns, self._selected):
            self._box.addItem(item)
        column(self, margin=0).addWidget(self._plot)
        self.setAccessibleName("Timeline of the piece")
        self._recolour()

    def show_shading(self, shading: Shading, whole_scale: bool = False) -> None:
        values = np.array(shading.values)
        self._count = len(values)
        scale = shading.metric.scale(shading.analysis)
        highest = scale[1] if whole_scale else shading.high
        foot, top = timeline_range([*shading.values, highest], scale)
        # One outline, filled from a picture with a pixel a bar, is far quicker than a shape a bar.
        edges, heights = np.arange(self._count + 1).repeat(2), np.r_[foot, values.repeat(2), foot]
        colours = QImage(self._count, 1, QImage.Format.Format_RGB32)
        for bar in range(self._count):
            colours.setPixelColor(bar, 0, shading.colour(bar))
        self._columns.setPath(pg.arrayToQPath(edges.astype(float), heights))
        self._columns.setBrush(QBrush(colours))
        # The markers reach past the columns, so that tall ones cannot hide them.
        self._heights = (foot - (top - foot) / 10, top + (top - foot) / 10)
        self._box.setRange(xRange=(0, self._count), yRange=self._heights, padding=0)
        self._axes[0].setTicks([[(value, shading.text(value)) for value in (scale[0], top)]])
        self._axes[1].setTicks([bar_ticks(shading.analysis.score.bars, 12)])

    def mark_on_show(self, bars: range) -> None:
        self._mark(self._on_show, bars)

    def mark_selected(self, bars: range) -> None:
        self._mark(self._selected, bars)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._count:
            x = self._box.mapSceneToView(self._plot.mapToScene(event.position().toPoint())).x()
            self.bar_clicked.emit(min(max(int(x), 0), self._count - 1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._recolour()

    def _mark(self, marker: QGraphicsRectItem, bars: range) -> None:
        foot, top = self._heights
        marker.setVisible(bool(bars))
        marker.setRect(QRectF(bars.start, foot, len(bars), top - foot))

    def _recolour(self) -> None:
        palette = self.palette()
        self._plot.setBackground(palette.window().color())
        self._columns.setPen(pg.mkPen(palette.placeholderText().color()))
        for axis in self._axes:
            axis.setPen(pg.mkPen(palette.mid().color()))
            axis.setTextPen(palette.placeholderText().color())
            axis.setStyle(tickLength=3, hideOverlappingLabels=False)
