"""Outlines of music glyphs and of words, in Verovio's units with y growing downwards."""

from functools import cache
from pathlib import Path as FilePath
from typing import Any

import numpy as np
import verovio
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path
from lxml import etree
from matplotlib import get_data_path
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

UNIT = 180  # Verovio's staff space
GLYPH_SCALE = 0.72  # of a glyph at full size
UPRIGHT_FONTS = ("STIXGeneral", "STIXGeneralBol", "cmb10", "DejaVuSerif-Bold", "DejaVuSans")
ITALIC_FONTS = ("STIXGeneralItalic", "STIXGeneralBolIta", "DejaVuSerif-BoldItalic")


class _Pen(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.points: list[Any] = []
        self.codes: list[Any] = []

    def _moveTo(self, point: Any) -> None:
        self.points.append(point)
        self.codes.append(Path.MOVETO)

    def _lineTo(self, point: Any) -> None:
        self.points.append(point)
        self.codes.append(Path.LINETO)

    def _curveToOne(self, *points: Any) -> None:
        self.points += points
        self.codes += [Path.CURVE4] * 3


def svg_outline(data: str) -> Path:
    """The outline that the `d` of an SVG path describes."""
    pen = _Pen()
    parse_path(data, pen)
    return Path(np.array(pen.points, float).reshape(-1, 2), pen.codes)


@cache
def glyph_outline(font: str, code: int) -> Path | None:
    """A SMuFL glyph about its origin, from Leipzig or Bravura where `font` lacks it."""
    for name in (font, "Leipzig", "Bravura"):
        file = FilePath(verovio.__file__).parent / "data" / name / f"{code:04X}.xml"
        if file.exists():
            data = " ".join(path.get("d", "") for path in etree.parse(file).iter("{*}path"))
            return svg_outline(data).transformed(Affine2D().scale(1, -1)) if data else None
    return None


@cache
def words_outline(font: str, words: str) -> Path:
    """Words of size 1, from the left end of their baseline."""
    file = FilePath(get_data_path()) / "fonts" / "ttf" / f"{font}.ttf"
    outline = TextPath((0, 0), words, size=1, prop=FontProperties(fname=file))
    drawn = np.asarray(outline.codes) != Path.CLOSEPOLY
    points = np.asarray(outline.vertices)[drawn] * (1, -1)
    return Path(points, np.asarray(outline.codes)[drawn])


def centre(outline: Path) -> tuple[float, float]:
    points = np.asarray(outline.vertices)
    x, y = (points.min(axis=0) + points.max(axis=0)) / 2
    return float(x), float(y)
