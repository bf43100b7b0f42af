"""A radar chart."""

from collections.abc import Sequence
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsPolygonItem, QSizePolicy, QWidget

from gui.common.widgets import column, label
from gui.plots.charts import RINGS, Shape, polygon


class Radar(QWidget):
    def __init__(self, axes: Sequence[str], name: str) -> None:
        super().__init__()
        self.shapes: Sequence[Shape] = ()
        self._plot = pg.GraphicsView(background=None)
        self._plot.setAntialiasing(True)
        self.setMinimumHeight(190)
        self._plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._box = pg.ViewBox(lockAspect=True, enableMouse=False, invertY=True, enableMenu=False)
        self._box.setRange(xRange=(-1.8, 1.8), yRange=(-1.3, 1.3), padding=0)
        self._plot.setCentralItem(self._box)
        self._web = QGraphicsPathItem(_web(len(axes)))
        self._box.addItem(self._web)
        self._names = []
        for axis, tip in zip(axes, polygon([1.0] * len(axes)).toList(), strict=True):
            text = pg.TextItem(axis, anchor=(0.5 - tip.x() * 0.5, 0.5 - tip.y() * 0.5))
            text.setFont(label(size=0.9).font())
            text.setPos(tip + QPointF(tip.x() * 0.1, 0))
            self._box.addItem(text)
            self._names.append(text)
        self._outlines: list[QGraphicsPolygonItem] = []
        self._key = label(size=0.9)
        self._key.setTextFormat(Qt.TextFormat.RichText)
        self._key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self, margin=0, spacing=0)
        layout.addWidget(self._plot, 1)
        layout.addWidget(self._key)
        self.setAccessibleName(name)
        self._recolour()

    def show_shapes(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        while len(self._outlines) < len(shapes):
            self._outlines.append(QGraphicsPolygonItem())
            self._box.addItem(self._outlines[-1])
        for number, outline in enumerate(self._outlines):
            outline.setVisible(number < len(shapes))
        for outline, shape in zip(self._outlines, shapes, strict=False):
            style = Qt.PenStyle.DashLine if shape.dashed else Qt.PenStyle.SolidLine
            fill = QColor(shape.colour)
            fill.setAlpha(55)
            outline.setPolygon(polygon(shape.values))
            outline.setPen(pg.mkPen(shape.colour, width=1.8, style=style))
            outline.setBrush(fill)
        self._key.setText(" &nbsp; ".join(map(_key, shapes)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._recolour()

    def _recolour(self) -> None:
        self._plot.setBackground(self.palette().window().color())
        self._web.setPen(pg.mkPen(self.palette().mid().color()))
        for name in self._names:
            name.setColor(self.palette().windowText().color())


def _web(axes: int) -> QPainterPath:
    path = QPainterPath()
    for radius in RINGS:
        path.addPolygon(polygon([radius] * axes))
        path.closeSubpath()
    for tip in polygon([1.0] * axes).toList():
        path.moveTo(QPointF())
        path.lineTo(tip)
    return path


def _key(shape: Shape) -> str:
    stroke = "╍╍" if shape.dashed else "━━"
    return f'<span style="color: {shape.colour.name()}">{stroke}</span>&nbsp;{escape(shape.name)}'
