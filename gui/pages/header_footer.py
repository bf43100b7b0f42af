"""What frames the music: the title, the legend and the foot of each page."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from core.engraving.system import MARGIN, PAGE_WIDTH
from gui.common.heat import tint
from gui.common.theme import QUIET
from gui.pages.layout import Block, paragraph
from gui.pages.text import elided, font, width_of, write
from gui.state.sheet import Sheet

_LEGEND_STEPS = 36
_LONGEST_NAME = 300


def title_blocks(sheet: Sheet, *details: str) -> Iterator[Block]:
    """`details` share a line with the pupil's name."""
    yield from paragraph(sheet.title[:_LONGEST_NAME] or " ", font(58, serif=True), align=0.5)
    composer = sheet.composer[:_LONGEST_NAME] or " "
    yield from paragraph(composer, font(34, serif=True, italic=True), QUIET, align=0.5)
    if line := "  ·  ".join(filter(None, (sheet.pupil and f"For {sheet.pupil}", *details))):
        yield from paragraph(line, font(26), QUIET, align=0.5, space_above=6)


def paint_legend(painter: QPainter, area: QRectF, sheet: Sheet, face: QFont, pen: QColor) -> None:
    """The heat's name, then its colours between the real values at each end."""
    if (shading := sheet.shading) is None or shading.view.is_off:
        return
    gap = area.height() * 0.5
    baseline = area.center().y() + face.pixelSize() * 0.36
    low, high = f"{shading.caption}   {shading.text(shading.low)}", shading.text(shading.high)
    write(painter, area.left(), baseline, low, face, pen)
    write(painter, area.right(), baseline, high, face, pen, align=1.0)
    strip = area.adjusted(width_of(low, face) + gap, 0, -width_of(high, face) - gap, 0)
    for step in range(_LEGEND_STEPS):
        rest = strip.adjusted(strip.width() * step / _LEGEND_STEPS, 0, 0, 0)
        painter.fillRect(rest, tint(step / (_LEGEND_STEPS - 1), sheet.grey))
    painter.setPen(QColor(150, 150, 150))
    painter.drawRect(strip)


def legend_width(sheet: Sheet, face: QFont) -> float:
    return width_of(sheet.shading.caption if sheet.shading else "", face) + 15 * face.pixelSize()


def paint_foot(painter: QPainter, sheet: Sheet, page: int, page_bottom: float) -> None:
    face, baseline = font(23), page_bottom - 80
    legend = QRectF(MARGIN, baseline - 19, legend_width(sheet, face), 22)
    paint_legend(painter, legend, sheet, face, QUIET)
    name = elided(" ".join(sheet.title.split()), face, PAGE_WIDTH - legend.right() - MARGIN - 160)
    write(painter, PAGE_WIDTH - MARGIN, baseline, f"{name}  ·  {page + 1}", face, QUIET, align=1.0)
