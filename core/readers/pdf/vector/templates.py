"""The shapes by which glyphs are named, and the command that makes them again.

    python -m core.readers.pdf.vector.templates

They are small bitmaps of the glyphs of Verovio's five music fonts, and of the letters and digits
of some text fonts that come with Matplotlib. All are under open font licences.
"""

import string
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import numpy as np
from fontTools.svgLib.path import parse_path
from fontTools.ttLib import TTFont

from core.readers.pdf.vector.font_programs import ContourPen
from core.readers.pdf.vector.meanings import LETTER, SLANTED_DIGIT, SMUFL, UPRIGHT_DIGIT
from core.readers.pdf.vector.outline import Outline, moved
from core.readers.pdf.vector.shapes import TEMPLATES
from core.support.markup import parse_xml

_MUSIC_FONTS = ("Bravura", "Gootville", "Leipzig", "Leland", "Petaluma")
_TEXT_FONTS = ("STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "STIXGeneralBolIta")
_TEXT_FONTS_TOO = ("DejaVuSans", "DejaVuSerif-Italic", "cmr10", "cmb10")
_UNITS_IN_A_SPACE = 250
_SPACES_IN_AN_EM = 2.2
_F_CLEF = 0xE062


def _music_shapes() -> Iterator[tuple[int, Outline]]:
    for font in _MUSIC_FONTS:
        for code in SMUFL:
            file = files("verovio") / "data" / font / f"{code:04X}.xml"
            if not file.is_file():
                continue
            pen = ContourPen()
            for path in parse_xml(file.read_bytes()).iter("path"):
                parse_path(path.get("d"), pen)
            scale = 1 / _UNITS_IN_A_SPACE
            contours = [moved(points, (scale, 0, 0, -scale, 0, 0)) for points in pen.contours]
            yield code, Outline(contours)
            if code == _F_CLEF:  # some programs draw its dots by themselves
                yield code, Outline([points for points in contours if Outline([points]).width > 1])


def _text_shapes() -> Iterator[tuple[int, Outline]]:
    for name in (*_TEXT_FONTS, *_TEXT_FONTS_TOO):
        font = TTFont(str(files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"))
        glyphs, names = font.getGlyphSet(), font.getBestCmap()
        scale = _SPACES_IN_AN_EM / font["head"].unitsPerEm
        digits = SLANTED_DIGIT if "Ita" in name else UPRIGHT_DIGIT
        for character in string.ascii_letters + string.digits + "(),":
            if character in "lIO":  # as like a line or a digit as a letter
                continue
            pen = ContourPen(glyphs)
            glyphs[names[ord(character)]].draw(pen)
            outline = Outline(
                [moved(points, (scale, 0, 0, -scale, 0, 0)) for points in pen.contours]
            )
            yield digits + int(character) if character.isdigit() else LETTER, outline


def write_templates(path: Path) -> None:
    codes, outlines = zip(*_music_shapes(), *_text_shapes(), strict=True)
    np.savez_compressed(
        path,
        code=np.array(codes, dtype=np.int32),
        ninths=np.array([np.rint(shape.bitmap.ravel() * 9) for shape in outlines], dtype=np.uint8),
        box=np.array([(s.width, s.height, s.top) for s in outlines], dtype=np.float32),
    )


if __name__ == "__main__":
    write_templates(Path(str(TEMPLATES)))
