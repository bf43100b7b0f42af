"""A page of a printout, as it will be printed."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollBar, QWidget

from core.engraving.system import PAGE_WIDTH
from gui.common.widgets import named
from gui.pdf.printout import Printout


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.printout: Printout | None = None
        self._drawn: QPixmap | None = None
        self.page = named(QScrollBar(), "Page of the preview")
        self.page.setMaximum(0)
        self.page.setPageStep(1)
        self.page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.page.valueChanged.connect(self._forget_drawing)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch()
        row.addWidget(self.page)
        self.setMinimumSize(400, 420)

    def show_printout(self, printout: Printout | None) -> None:
        self.printout = printout
        self.page.setMaximum(printout.page_count - 1 if printout else 0)
        self._forget_drawing()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._forget_drawing()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.page.event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        desk = QRectF(self.rect().adjusted(0, 0, -self.page.width(), 0))
        with QPainter(self) as painter:
            painter.fillRect(desk, self.palette().dark())
            if self.printout:
                self._drawn = self._drawn or self._draw(self.printout, desk.size() - QSizeF(20, 20))
                paper = QRectF(desk.topLeft(), self._drawn.deviceIndependentSize())
                paper.moveCenter(desk.center())
                painter.drawPixmap(paper.topLeft().toPoint(), self._drawn)

    def _draw(self, printout: Printout, room: QSizeF) -> QPixmap:
        ratio = self.devicePixelRatioF()
        size = QSizeF(PAGE_WIDTH, printout.page_height)
        drawn = QPixmap(size.scaled(room * ratio, Qt.AspectRatioMode.KeepAspectRatio).toSize())
        drawn.fill(Qt.GlobalColor.white)
        with QPainter(drawn) as painter:
            printout.paint(painter, self.page.value(), QRectF(drawn.rect()))
        drawn.setDevicePixelRatio(ratio)
        return drawn

    def _forget_drawing(self) -> None:
        self._drawn = None
        self.update()
