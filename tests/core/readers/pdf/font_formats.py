"""The glyphs of a TrueType font written again as CFF or as Type 1, and a PDF that uses them."""

import io
from functools import cache

from fontTools.fontBuilder import FontBuilder
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString, T2CharString
from pypdf import PdfWriter

from core.readers.pdf.vector.font_programs import font_program
from tests.core.readers.pdf.engraved import saved


@cache
def _commands(truetype, *close):
    """For each glyph, the commands that draw it with straight lines, in thousandths of an em."""
    font, glyphs = font_program(truetype), []
    for name in font.names:
        commands, x, y = [], 0, 0
        for contour in font.draw(name):
            for place, point in enumerate(contour):
                new_x, new_y = (round(1000 * font.unit * length) for length in point)
                commands += [new_x - x, new_y - y, "rlineto" if place else "rmoveto"]
                x, y = new_x, new_y
            commands += close
        glyphs.append(commands)
    return glyphs


def as_cff(truetype, spoil=bytes):
    glyphs = _commands(truetype)
    names = [".notdef", *(f"g{number}" for number in range(1, len(glyphs)))]
    programs = [T2CharString(program=[*commands, "endchar"]) for commands in glyphs]
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(names)
    builder.setupCFF("Music", {}, dict(zip(names, programs, strict=True)), {})
    return spoil(builder.font["CFF "].compile(builder.font))


def as_type1(truetype, spoil=bytes):
    """Each glyph calls a subroutine. `spoil` is given each layer before it is encrypted."""

    def entry(label, commands, spoil=bytes):
        program = T1CharString(program=commands)
        program.compile()
        secret = eexec.encrypt(b"salt" + spoil(program.bytecode), 4330)[0]
        return b"%s %d RD %s NP\n" % (label, len(secret), secret)

    private = b"salt /lenIV 4 def\n"
    for number, commands in enumerate(_commands(truetype, "closepath")):
        private += entry(b"dup %d" % number, [*commands, "return"], bytes if number % 4 else spoil)
        private += entry(b"/g%d" % number, [0, 500, "hsbw", number, "callsubr", "endchar"])
    clear = b"%!PS-AdobeFont-1.0\n/FontMatrix [0.001 0 0 0.001 0 0] def\ncurrentfile eexec\n"
    return clear + eexec.encrypt(spoil(private), 55665)[0]


def with_fonts(pdf, rewrite):
    """MuseScore's PDF, with each embedded font replaced by what `rewrite` makes of it."""
    writer = PdfWriter(clone_from=io.BytesIO(pdf))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        file = font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"][
            "/FontFile2"
        ]
        file.set_data(rewrite(file.get_data()))
    return saved(writer)
