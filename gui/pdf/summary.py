"""The summary page: level, timeline, radars and the hard passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from core.difficulty.paper import PAPER_FEATURES
from core.difficulty.passages import heading
from core.engraving.system import SYSTEM_WIDTH
from core.support.text import capitalised
from gui.common.chip import paint_chip
from gui.common.theme import INK, QUIET
from gui.pages import phrases
from gui.pages.layout import RULE, Block, paragraph
from gui.pages.text import font, width_of, wrapped, write
from gui.plots import charts
from gui.state.sheet import Sheet

_AXIS_WIDTH = 250.0  # of the name at a radar's tip
_FEATURE_AXES = tuple(capitalised(feature.plain_name) for feature in PAPER_FEATURES)
_TEXT_WIDTH = SYSTEM_WIDTH - 240


def summary_blocks(sheet: Sheet) -> Iterator[Block]:
    analysis = sheet.analysis
    yield from paragraph(phrases.headline(analysis), font(56, bold=True), space_above=40)
    for fact in phrases.facts(sheet):
        yield from paragraph(fact, font(29), QUIET, space_above=3)
    if analysis.score.can_be_rated:
        yield from paragraph(phrases.LEVELS_AND_GRADES, font(22), QUIET, space_above=8)
    yield _Timeline()
    yield _Radars()
    yield from paragraph(heading(sheet.passages), font(34, bold=True), space_above=10)
    if not sheet.passages:
        yield from paragraph(phrases.EVEN_PIECE, font(28), QUIET, space_above=10)
    for rank in range(len(sheet.passages)):
        yield PassageRow(sheet, rank)


class PassageRow(Block):
    def __init__(self, sheet: Sheet, rank: int) -> None:
        self.rank = rank
        self.passage = passage = sheet.passages[rank]
        self.page: int | None = None  # that it leads to, once the music has been placed
        self._lines = wrapped(phrases.passage_text(passage), font(26), _TEXT_WIDTH)
        self.height = 60 + 34 * len(self._lines)

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        assert sheet.shading is not None
        level = self.passage.level
        tint = sheet.shading.level_colour(level)
        paint_chip(painter, QRectF(0, 14, 74, 42), tint, f"{level:.1f}", font(26, bold=True))
        write(painter, 94, 45, phrases.passage_name(sheet, self.rank), font(26, bold=True))
        for number, line in enumerate(self._lines):
            write(painter, 94, 79 + 34 * number, line, font(26))
        if self.page is not None:
            write(painter, SYSTEM_WIDTH, 45, f"page {self.page + 1}", font(26), QUIET, align=1.0)


class _Timeline(Block):
    height = 420.0

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        shading = sheet.shading
        assert shading is not None
        write(painter, 0, 76, f"{shading.metric.name}, bar by bar", font(28, bold=True))
        area = QRectF(70, 130, SYSTEM_WIDTH - 70, 230)
        scale = shading.metric.scale(sheet.analysis)
        foot, top = charts.timeline_range([*shading.values, shading.high], scale)
        step = area.width() / len(shading.values)

        def y(value: float) -> float:
            return area.bottom() - area.height() * (value - foot) / (top - foot)

        outline = []
        for bar, value in enumerate(shading.values):
            left = area.left() + bar * step
            column = QRectF(QPointF(left, y(value)), QPointF(left + step + 0.5, area.bottom()))
            painter.fillRect(column, shading.colour(bar))
            outline += [column.topLeft(), QPointF(left + step, y(value))]
        painter.setPen(QPen(QUIET, 1.5))
        painter.drawPolyline([area.bottomLeft(), *outline, area.bottomRight(), area.bottomLeft()])
        for value in (scale[0], top):
            write(painter, 58, y(value) + 8, shading.text(value), font(22), QUIET, align=1.0)
        for place, text in charts.bar_ticks(sheet.analysis.score.bars, 20):
            write(painter, area.left() + place * step, 390, text, font(22), QUIET, align=0.5)
        for rank, passage in enumerate(sheet.passages, start=1):
            x = area.left() + (passage.first + passage.last + 1) / 2 * step
            peak = max(shading.values[passage.first : passage.last + 1])
            write(painter, x, y(peak) - 10, str(rank), font(22, bold=True), align=0.5)


@dataclass(frozen=True)
class _Chart:
    title: str
    axes: Sequence[str]
    shapes: Sequence[charts.Shape]


class _Radars(Block):
    height = 660.0

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        analysis, last = sheet.analysis, len(sheet.analysis.bar_levels) - 1
        hardest = next((p.bars for p in sheet.passages), (0, last))
        name = phrases.bars_name(analysis, *hardest) if sheet.passages else "Piece average"
        skills = _Chart("Skills", charts.SKILL_AXES, charts.skill_shapes(analysis, 0, last))
        shapes = charts.feature_shapes(analysis, *hardest, name)
        features = _Chart("Seven features of the music", _FEATURE_AXES, shapes)
        for chart, share in ((skills, 0.22), (features, 0.73)):
            _paint_radar(painter, chart, QPointF(SYSTEM_WIDTH * share, 335), sheet.grey)


def _paint_radar(painter: QPainter, chart: _Chart, centre: QPointF, grey: bool) -> None:
    place = QTransform(195, 0, 0, 195, centre.x(), centre.y())
    write(painter, centre.x(), 60, chart.title, font(28, bold=True), align=0.5)
    painter.setPen(QPen(RULE, 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for radius in charts.RINGS:
        painter.drawPolygon(place.map(charts.polygon([radius] * len(chart.axes))))
    for axis, tip in zip(chart.axes, charts.polygon([1.0] * len(chart.axes)).toList(), strict=True):
        painter.setPen(QPen(RULE, 1.5))
        painter.drawLine(QLineF(centre, place.map(tip)))
        at = place.map(tip * 1.1)
        align = 0.5 if abs(tip.x()) < 0.1 else float(tip.x() < 0)
        lines = wrapped(axis, font(24), _AXIS_WIDTH)
        first = at.y() + 9 + 4 * tip.y() - 14 * (len(lines) - 1) * (1 - tip.y())
        for number, line in enumerate(lines):
            write(painter, at.x(), first + 28 * number, line, font(24), align=align)
    x = centre.x() - sum(width_of(shape.name, font(24)) + 90 for shape in chart.shapes) / 2
    for shape in chart.shapes:
        colour = INK if grey else shape.colour
        style = Qt.PenStyle.DashLine if shape.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour, 3.5, style))
        painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 0 if grey else 45))
        painter.drawPolygon(place.map(charts.polygon(shape.values)))
        painter.drawLine(QLineF(x, 607, x + 46, 607))
        write(painter, x + 58, 615, shape.name, font(24), QUIET)
        x += width_of(shape.name, font(24)) + 90
