"""The Character panel: the key, ranges, melody, rhythm and texture of a piece or a passage."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from core.features.character import Chart, Range, character
from core.model.pitch import MIDDLE_C
from core.model.score import Hand, Score
from gui.common.piano_keys import WHITE_KEYS, key_area, paint_keys
from gui.common.widgets import column, label

_MARGIN = 12


class CharacterPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Character")
        self._caption = label()
        self._key = _Columns("Key", "How long each note sounds. Pale ones lie outside the key.")
        self._ranges = _Ranges(
            "Range", "How often each hand strikes each key. The dot is middle C."
        )
        self._moves = _Columns("Melody", "The moves from note to note, in all voices.")
        self._values = _Columns("Note values", "Dotted notes and tuplets count under their value.")
        self._texture = _Columns("Texture", "The time for which so many notes sound together.")
        self._plots = (self._key, self._ranges, self._moves, self._values, self._texture)
        layout = column(self, margin=_MARGIN, spacing=16)
        layout.addWidget(self._caption)
        for plot in self._plots:
            layout.addWidget(plot)
            plot.hide()
        layout.addStretch()

    def show_bars(self, score: Score, first: int, last: int) -> None:
        """Describe the bars at positions `first` to `last`, inclusive."""
        found = character(score, first, last)
        self._caption.setText(found.caption if found else "The pianist has only rests here.")
        if found:
            self._key.show_chart(found.key)
            self._ranges.show_ranges(found.ranges)
            self._moves.show_chart(found.moves)
            self._values.show_chart(found.values)
            self._texture.show_chart(found.texture)
        for plot in self._plots:
            plot.setVisible(found is not None)


class _Plot(QWidget):
    """A heading and a summary on one line, and a picture below them."""

    LINES = 5.6  # its height, in lines of text

    def __init__(self, title: str, explanation: str) -> None:
        super().__init__()
        self._summary = ""
        self.setAccessibleName(title)
        self.setToolTip(explanation)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(240, round(self.LINES * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            line = self.fontMetrics().height()
            font = QFont(self.font())
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(self._ink())
            heading = QRectF(0, 0, self.width(), line)
            title = painter.drawText(heading, Qt.AlignmentFlag.AlignLeft, self.accessibleName())
            painter.setFont(self.font())
            room = int(self.width() - title.width() - _MARGIN)
            summary = self.fontMetrics().elidedText(
                self._summary, Qt.TextElideMode.ElideRight, room
            )
            painter.drawText(heading, Qt.AlignmentFlag.AlignRight, summary)
            font = QFont(self.font())
            font.setPixelSize(round(0.85 * self.fontInfo().pixelSize()))
            painter.setFont(font)
            self._draw(painter, QRectF(self.rect()).adjusted(0, line + 4, 0, 0))

    def _draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def _ink(self, strength: float = 1) -> QColor:
        return _faded(self.palette().color(QPalette.ColorRole.WindowText), strength)

    def _accent(self, strength: float = 1) -> QColor:
        # The active colour, since some styles grey it out while another window has the focus.
        colour = self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
        return _faded(colour, strength)


class _Columns(_Plot):
    _chart = Chart("")

    def show_chart(self, chart: Chart) -> None:
        self._chart, self._summary = chart, chart.summary
        shares = ", ".join(f"{each.name} {each.share:.0%}" for each in chart.columns)
        self.setAccessibleDescription(f"{chart.summary}. {shares}".strip())
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            columns = self._chart.columns
            if 0 <= (index := event.pos().x() * len(columns) // self.width()) < len(columns):
                text = f"{columns[index].name}: {columns[index].share:.0%}\n{self.toolTip()}"
                QToolTip.showText(event.globalPos(), text, self)
                return True
        return super().event(event)

    def _draw(self, painter: QPainter, area: QRectF) -> None:
        columns, line = self._chart.columns, painter.fontMetrics().height()
        floor = area.bottom() - line - 2
        painter.fillRect(QRectF(0, floor, area.width(), 1), self._ink(0.25))
        if not columns:
            return
        width = area.width() / len(columns)
        has_figures = width > painter.fontMetrics().horizontalAdvance("100%")
        scale = (floor - area.top() - line * has_figures) / max(each.share for each in columns)
        for index, each in enumerate(columns):
            left, height = index * width, each.share * scale
            if each.share:
                bar = QRectF(left + 0.16 * width, floor, 0.68 * width, -max(height, 1))
                painter.fillRect(bar.normalized(), self._accent(1 if each.stands_out else 0.4))
            painter.setPen(self._ink(0.85 if each.stands_out else 0.65))
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
            painter.drawText(QRectF(left, floor + 2, width, line), centred, each.label)
            if has_figures and each.share >= 0.005:
                painter.setPen(self._ink(0.7))
                above = QRectF(left, floor - height - line, width, line)
                painter.drawText(above, centred, f"{each.share:.0%}")


class _Ranges(_Plot):
    """The right hand above a keyboard, and the left hand below it."""

    LINES = 7.4
    _ranges: tuple[Range, ...] = ()

    def show_ranges(self, ranges: tuple[Range, ...]) -> None:
        self._ranges = ranges
        self.setAccessibleDescription(". ".join(each.summary for each in ranges))
        self.update()

    def _draw(self, painter: QPainter, area: QRectF) -> None:
        line, key = painter.fontMetrics().height(), area.width() / len(WHITE_KEYS)
        keys = QRectF(0, round(area.center().y() - 0.7 * line), area.width(), round(1.4 * line))
        self._draw_keyboard(painter, keys)
        for hand in self._ranges:
            is_right = hand.hand is Hand.RIGHT
            edge, away = (keys.top() - 2, -1) if is_right else (keys.bottom() + 2, 1)
            room = keys.top() - area.top() - line - 5
            low, high = (key_area(keys, p).center().x() for p in (hand.lowest, hand.highest))
            extent = QRectF(low - key / 2, edge, high - low + key, away * 2)
            painter.fillRect(extent.normalized(), self._accent(0.5))
            for pitch in hand.use.nonzero()[0].tolist():
                height = away * (2 + room * hand.use[pitch])
                bar = QRectF(key_area(keys, pitch).center().x() - key / 4, edge, key / 2, height)
                painter.fillRect(bar.normalized(), self._accent())
            width = painter.fontMetrics().horizontalAdvance(hand.summary) + 2
            left = max(min((low + high - width) / 2, area.width() - width), 0)
            top = area.top() if is_right else area.bottom() - line
            painter.setPen(self._ink(0.85))
            painter.drawText(QRectF(left, top, width, line), hand.summary)

    def _draw_keyboard(self, painter: QPainter, keys: QRectF) -> None:
        paint_keys(painter, keys, self.palette(), {})
        middle_c = key_area(keys, MIDDLE_C)
        dot = QPointF(middle_c.center().x(), keys.bottom() - 0.2 * keys.height())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._accent())
        painter.drawEllipse(dot, 0.4 * middle_c.width(), 0.4 * middle_c.width())


def _faded(colour: QColor, strength: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(strength * colour.alphaF())
    return faded
