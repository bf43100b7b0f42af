"""Paints a PDF with Qt, but for the music, which is noted down and then written in directly."""

import zlib
from collections import defaultdict
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPdfWriter, QTransform

from core.engraving.system import SYSTEM_WIDTH, SvgInk
from gui.pages.ink import InkTakingPainter
from gui.pages.text import font, write
from gui.pdf.pdf_file import PdfFile, named
from gui.pdf.svg_to_pdf import Drawing, drawing_of

_BLACK = QColor(Qt.GlobalColor.black)
_FORM = "/Type /XObject /Subtype /Form"
_GLYPH_BOX = (
    "/BBox [-3000 -3000 3000 3000]"  # in the music font's units, of which a staff has 1,000
)


@dataclass(frozen=True)
class _Placement:
    drawing: Drawing
    place: QTransform  # from the drawing's units to the page's points
    clip: QRectF | None  # in the drawing's units


class PdfPainter(InkTakingPainter):
    def __init__(self, writer: QPdfWriter) -> None:
        super().__init__(writer)
        self.page = 0  # which its user keeps up to date
        self._placements: dict[int, list[_Placement]] = defaultdict(list)
        points, height = 72 / writer.resolution(), writer.pageLayout().fullRectPoints().height()
        self._to_points = QTransform(points, 0, 0, -points, 0, height)

    def take(self, ink: SvgInk) -> bool:
        if (drawing := drawing_of(ink)) is None:
            return False
        self.save()
        self.scale(SYSTEM_WIDTH / drawing.width, SYSTEM_WIDTH / drawing.width)
        for words in drawing.words:
            face = font(words.size, bold=words.bold, italic=words.italic, serif=True)
            write(self, words.x, words.baseline, words.text, face, _BLACK)
        clip = self.clipBoundingRect() if self.hasClipping() else None
        place = self.worldTransform() * self._to_points
        self._placements[self.page].append(_Placement(drawing, place, clip))
        self.restore()
        return True

    def write_music(self, pdf: PdfFile) -> None:
        """Into the file that this painter has made. Each glyph is written once."""
        drawings = [each.drawing for page in self._placements.values() for each in page]
        outlines = {name: outline for each in drawings for name, outline in each.glyphs.items()}
        glyphs = {
            name: pdf.add_stream(
                zlib.compress(outline.encode()), f"{_FORM} {_GLYPH_BOX} /Resources <<>>"
            )
            for name, outline in outlines.items()
        }
        resources = pdf.add(f"<< /XObject << {named(glyphs)} >> >>")
        for page, placements in self._placements.items():
            operators, forms = [], {}
            for number, each in enumerate(placements):
                width, m = each.drawing.width, each.place
                box = each.clip or QRectF(-width, -width, 3 * width, 9 * width)
                corners = " ".join(
                    f"{edge:.0f}" for edge in (box.left(), box.top(), box.right(), box.bottom())
                )
                entries = f"{_FORM} /BBox [{corners}] /Resources {resources}"
                forms[f"Music{number}"] = pdf.add_stream(each.drawing.stream, entries)
                matrix = f"{m.m11():.7f} 0 0 {m.m22():.7f} {m.dx():.3f} {m.dy():.3f}"
                operators.append(f"q {matrix} cm /Music{number} Do Q")
            pdf.draw_over(page, "\n".join(operators), forms)
