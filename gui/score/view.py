"""Scrolls and zooms over the pages, and turns clicks and keys into a selection."""

from enum import StrEnum

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPixmapCache,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from core.engraving.system import PAGE_WIDTH
from gui.pages.page_pictures import page_pictures
from gui.score.overlay import cursor_line, paint_overlay
from gui.score.pages import GAP, PITCH, Pages
from gui.state.sheet import Sheet
from gui.state.shown_score import ShownScore

ZOOM_STEP = 1.2
_LIFE_SIZE = 96 / 254  # pixels a page unit
_LEAST_ZOOM, _MOST_ZOOM = 0.25, 6.0
_WIDTH = PAGE_WIDTH + 2 * GAP
_Key = Qt.Key
_FINGERS = {str(finger): finger for finger in range(1, 6)}
_ERASING = (_Key.Key_0, _Key.Key_Delete, _Key.Key_Backspace)
_KEYS = "Arrow keys move from bar to bar, and Shift selects a range. Enter goes to the notes."


class Fit(StrEnum):
    WIDTH = "width"
    PAGE = "page"
    NONE = "none"


class ScoreView(QAbstractScrollArea):
    zoomed = Signal()
    scrolled = Signal()
    finger_typed = Signal(object)  # from 1 to 5, or None to take hers off
    painted = Signal(bool)  # music has been drawn; whether with its heat

    def __init__(self, shown: ShownScore) -> None:
        super().__init__()
        self.zoom = 1.0
        self.fit = Fit.WIDTH
        self.pages = Pages((), Sheet())
        self._shown = shown
        self._wanted_bar: int | None = None  # to be shown as soon as it has been engraved
        self._dragged_to: int | None = None
        self._stale = QTimer(self, singleShot=True, interval=100)
        self._stale.timeout.connect(self._lay_out)
        self.setAccessibleName("Score")
        self.setAccessibleDescription(_KEYS)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        shown.systems_changed.connect(self._systems_changed)
        shown.layout_changed.connect(self._lay_out)
        shown.appearance_changed.connect(self.viewport().update)
        shown.selection_changed.connect(self._selection_changed)
        shown.highlight_changed.connect(self.viewport().update)
        shown.fingers_changed.connect(self.viewport().update)
        page_pictures().drawn.connect(self.viewport().update)
        shown.cursor_moved.connect(self._follow_cursor)
        self.verticalScrollBar().actionTriggered.connect(self._forget_wanted_bar)

    def set_fit(self, fit: Fit) -> None:
        self.fit = fit
        size = self.viewport().size()
        across, down = size.width() / _WIDTH, size.height() / (PITCH + GAP)
        scale = {Fit.WIDTH: across, Fit.PAGE: min(across, down)}.get(fit, self._scale)
        self._set_zoom(scale / _LIFE_SIZE, QPointF(size.width() / 2, 0))

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        self.fit = Fit.NONE
        self._set_zoom(self.zoom * factor, about or self._point_of_interest())

    def show_bar(self, bar: int) -> None:
        area = self.pages.bar_area(bar)
        self._wanted_bar = bar if area is None else None
        if area is not None:
            self._reveal(area)

    def bars_on_show(self) -> range:
        """A system at the edge counts only if its middle shows, or if there is no other."""
        area = self._area_on_show()
        rows = list(self.pages.rows_in(area))
        inner = [
            row for row in rows if 0 <= row[1].y() + row[0].height / 2 - area.y() <= area.height()
        ]
        bars = [block.bars for block, _ in inner or rows]
        return range(bars[0].start, bars[-1].stop) if bars else range(0)

    def to_screen(self) -> QTransform:
        spare = max(self.viewport().width() - _WIDTH * self._scale, 0)
        left = round(spare / 2 + GAP * self._scale) - self.horizontalScrollBar().value()
        return QTransform(self._scale, 0, 0, self._scale, left, -self.verticalScrollBar().value())

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet, area = self._shown.sheet, self._area_on_show()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.palette().dark())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.to_screen())
            self.pages.paint(painter, area, sheet)
            paint_overlay(painter, area, self.pages, self._shown)
        if self.pages.rows:
            self.painted.emit(sheet.shading is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_fit(self.fit)
        if event.size().height() < 0.8 * event.oldSize().height() and self._shown.selection:
            self.show_bar(self._shown.selection.end)  # a second score has opened under this one

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.scrolled.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        bar = self._dragged_to = self._bar_under(event)
        if event.button() != Qt.MouseButton.LeftButton or self._click_note(event):
            return
        if bar is None:
            self._shown.clear_selection()
        else:
            self._move_to(bar, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        bar, selection = self._bar_under(event), self._shown.selection
        dragging = event.buttons() & Qt.MouseButton.LeftButton
        if dragging and selection and bar is not None and bar != self._dragged_to:
            self._dragged_to = bar
            self._move_to(bar, extend=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shown, key = self._shown, event.key()
        bar = shown.selection.end if shown.selection else None
        steps: dict[int, int] = {_Key.Key_Left: -1, _Key.Key_Right: 1}
        rows: dict[int, int] = {_Key.Key_Up: -1, _Key.Key_Down: 1}
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if shown.selected_notes and (event.text() in _FINGERS or key in _ERASING):
            self.finger_typed.emit(_FINGERS.get(event.text()))
            return
        if self._press_note_key(key, extend):
            return
        if key == _Key.Key_Escape:
            shown.clear_selection()
        elif key in (_Key.Key_Home, _Key.Key_End) and shown.analysis:
            self._move_to(len(shown.analysis.bar_levels) if key == _Key.Key_End else 0, extend)
        elif key not in steps | rows:
            super().keyPressEvent(event)
        elif bar is None:
            shown.select(self.bars_on_show().start)
        else:
            target = bar + steps[key] if key in steps else self.pages.bar_beside(bar, rows[key])
            self._move_to(target, extend)

    @property
    def _scale(self) -> float:
        return self.zoom * _LIFE_SIZE

    def _area_on_show(self) -> QRectF:
        return self.to_screen().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    def _point_of_interest(self) -> QPointF:
        """The middle of the selected bar if that is on show, and else of the view."""
        view, selection = QRectF(self.viewport().rect()), self._shown.selection
        area = self.pages.bar_area(selection.end) if selection else None
        if area is not None and view.contains(middle := self.to_screen().map(area.center())):
            return middle
        return view.center()

    def _bar_under(self, event: QMouseEvent) -> int | None:
        return self.pages.bar_at(self.to_screen().inverted()[0].map(event.position()))

    def _click_note(self, event: QMouseEvent) -> bool:
        note = self.pages.note_at(self.to_screen().inverted()[0].map(event.position()))
        if note is None or self._shown.analysis is None:
            return False
        from gui.score import note_choice  # brings NumPy, which the first page can spare

        return note_choice.click_note(self._shown, note, event.modifiers())

    def _press_note_key(self, key: int, extend: bool) -> bool:
        if self._shown.selection is None:
            return False
        from gui.score import note_choice

        return note_choice.press_key(self._shown, key, extend)

    def _move_to(self, bar: int, extend: bool) -> None:
        selection = self._shown.selection
        self._shown.select(selection.anchor if extend and selection else bar, bar)

    def _set_zoom(self, zoom: float, about: QPointF) -> None:
        held = self.to_screen().inverted()[0].map(about)
        self.zoom = min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM)
        self._size_scroll_bars()
        self._scroll_by(self.to_screen().map(held) - about)
        self.zoomed.emit()

    def _scroll_by(self, pixels: QPointF) -> None:
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        across.setValue(across.value() + round(pixels.x()))
        down.setValue(down.value() + round(pixels.y()))

    def _size_scroll_bars(self) -> None:
        size = self.viewport().size()
        for bar, length, room in (
            (self.verticalScrollBar(), self.pages.height, size.height()),
            (self.horizontalScrollBar(), _WIDTH, size.width()),
        ):
            bar.setRange(0, max(round(length * self._scale) - room, 0))
            bar.setPageStep(room * 9 // 10)
            bar.setSingleStep(32)
        self.viewport().update()
        self.scrolled.emit()

    def _systems_changed(self) -> None:
        # Systems come by the hundred. Only those that fill the screen are laid out one by one.
        rows = self.pages.rows
        if not rows or len(self._shown.systems) < len(rows) or self._has_room_below():
            self._lay_out()
        elif not self._stale.isActive():
            self._stale.start()

    def _has_room_below(self) -> bool:
        return self.pages.rows[-1][1].y() < self._area_on_show().bottom()

    def _lay_out(self) -> None:
        self._stale.stop()
        was_in_view = self._is_selection_in_view()
        before, self.pages = self.pages, Pages(self._shown.systems, self._shown.sheet)
        if before.rows and not self.pages.rows:
            QPixmapCache.clear()  # of the last piece's tiles
        held, scrolled = self._row_to_hold(before), self.verticalScrollBar().value()
        self._size_scroll_bars()
        if scrolled and held is not None and held < len(self.pages.rows):
            moved = self.pages.rows[held][1].y() - before.rows[held][1].y()
            self.verticalScrollBar().setValue(scrolled + round(moved * self._scale))
        if self._wanted_bar is not None:
            self.show_bar(self._wanted_bar)
        elif was_in_view and self._shown.selection and not self._is_selection_in_view():
            self.show_bar(self._shown.selection.end)

    def _is_selection_in_view(self) -> bool:
        area = self._shown.selection and self.pages.bar_area(self._shown.selection.end)
        return bool(area and self._area_on_show().contains(area))

    def _row_to_hold(self, pages: Pages) -> int | None:
        """The row that stays put when remarks come and go above it."""
        bars = [bar for block, _ in pages.rows_in(self._area_on_show()) for bar in block.bars]
        selection = self._shown.selection
        if selection and selection.end in bars:
            return pages.row_of(selection.end)
        return pages.row_of(bars[0]) if bars else None

    def _forget_wanted_bar(self) -> None:
        self._wanted_bar = None

    def _selection_changed(self) -> None:
        self._wanted_bar = None
        if selection := self._shown.selection:
            self.show_bar(selection.end)
        self.viewport().update()

    def _follow_cursor(self) -> None:
        if line := cursor_line(self.pages, self._shown):
            self._reveal(QRectF(line.p1(), line.p2()))
        self.viewport().update()

    def _reveal(self, area: QRectF) -> None:
        """Bring an area that is not wholly on show to the upper part of the view."""
        on_screen, view = self.to_screen().mapRect(area), QRectF(self.viewport().rect())
        shift = QPointF()
        if on_screen.top() < 0 or on_screen.bottom() > view.bottom():
            shift.setY(on_screen.top() - max(min(view.height() - on_screen.height(), 140), 0) / 2)
        if on_screen.left() < 0 or on_screen.right() > view.right():
            shift.setX(on_screen.left() - 40)
        self._scroll_by(shift)
