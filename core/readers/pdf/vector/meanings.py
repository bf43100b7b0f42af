"""What each glyph means, by its code in SMuFL, the standard layout of music fonts."""

import re
from typing import NamedTuple

from core.readers.pdf.symbols import HeadKind, SignKind

WHOLE_NOTE = 0xE0A2
# Codes of our own for the shapes of text fonts.
LETTER = 1
UPRIGHT_DIGIT = 10
SLANTED_DIGIT = 20


class Meaning(NamedTuple):
    kind: HeadKind | SignKind | None  # None for a sign that does not concern the notes
    value: int = 0
    text: str = ""


def _run(first: int, kind: SignKind, values: range, stride: int = 1) -> dict[int, Meaning]:
    return {first + stride * n: Meaning(kind, value) for n, value in enumerate(values)}


def _all(meaning: Meaning, *codes: int) -> dict[int, Meaning]:
    return dict.fromkeys(codes, meaning)


DYNAMICS = dict(zip(range(0xE520, 0xE526), "pmfrsz", strict=True))
DYNAMICS |= {0xE52A: "ppp", 0xE52B: "pp", 0xE52C: "mp", 0xE52D: "mf", 0xE52F: "ff", 0xE530: "fff"}
DYNAMICS |= {0xE534: "fp", 0xE535: "fz", 0xE536: "sf", 0xE539: "sfz"}

SMUFL: dict[int, Meaning] = {
    0xE0A0: Meaning(HeadKind.BREVE),
    WHOLE_NOTE: Meaning(HeadKind.WHOLE),
    0xE0A3: Meaning(HeadKind.HALF),
    0xE0A4: Meaning(HeadKind.BLACK),
    **_all(Meaning(SignKind.G_CLEF), 0xE050, 0xE07A),
    0xE052: Meaning(SignKind.G_CLEF, -1),
    0xE053: Meaning(SignKind.G_CLEF, 1),
    **_all(Meaning(SignKind.C_CLEF), 0xE05C, 0xE07B),
    **_all(Meaning(SignKind.F_CLEF), 0xE062, 0xE07C),
    0xE064: Meaning(SignKind.F_CLEF, -1),
    0xE065: Meaning(SignKind.F_CLEF, 1),
    **_run(0xE260, SignKind.ACCIDENTAL, range(-1, 3)),
    0xE264: Meaning(SignKind.ACCIDENTAL, -2),
    **_all(Meaning(SignKind.DOT), 0xE1E7, 0xE044, 0xE4A2, 0xE4A3),
    0xE043: Meaning(SignKind.REPEAT_DOTS),
    **_all(Meaning(SignKind.BLOCK_REST), 0xE4E3, 0xE4E4, 0xE4F4, 0xE4F5),
    **_run(0xE4E5, SignKind.REST, range(6)),
    **_run(0xE240, SignKind.FLAG, range(1, 6), 2),
    **_run(0xE241, SignKind.FLAG, range(1, 6), 2),
    **_run(0xE080, SignKind.METRE_DIGIT, range(10)),
    0xE08A: Meaning(SignKind.COMMON_TIME),
    0xE08B: Meaning(SignKind.CUT_TIME),
    **_run(0xE880, SignKind.TUPLET_DIGIT, range(10)),
    **_run(0xED10, SignKind.DIGIT, range(6)),
    **_all(Meaning(SignKind.OTTAVA, 1), 0xE510, 0xE511, 0xE512, 0xE513, 0xE51C),
    **_all(Meaning(SignKind.OTTAVA, 2), 0xE514, 0xE515, 0xE516, 0xE51D),
    0xE000: Meaning(SignKind.BRACE),
    **_run(0xE220, SignKind.TREMOLO, range(1, 4)),
    0xE566: Meaning(SignKind.TRILL),
    **_all(Meaning(SignKind.ORNAMENT), 0xE567, 0xE568, 0xE56C, 0xE56D, 0xE56E),
    **_all(Meaning(SignKind.METRONOME_NOTE, -1), 0xECA3, 0xE1D3),
    **_all(Meaning(SignKind.METRONOME_NOTE, 0), 0xECA5, 0xE1D5),
    **_all(Meaning(SignKind.METRONOME_NOTE, 1), 0xECA7, 0xE1D7),
    **{code: Meaning(None, text=text) for code, text in DYNAMICS.items()},
    # Accents, wedges, fermatas, pedal marks, the segno and the coda, brackets and a trill's wave.
    **_all(Meaning(None), 0xE4A0, 0xE4A6, 0xE4A7, 0xE4A8, 0xE4A9, 0xE4AC, 0xE4AD, 0xE4C0, 0xE4C1),
    **_all(Meaning(None), 0xE650, 0xE655, 0xE047, 0xE048, 0xE003, 0xE004, 0xE26A, 0xE26B, 0xE4CE),
    **_all(Meaning(None), 0xE0A9, 0xE59D, 0xEAA4, 0xE4B0, 0xE4B1),
    **_all(Meaning(SignKind.ARPEGGIO), 0xEAA9, 0xEAAA),
}
MEANINGS = SMUFL | {LETTER: Meaning(None)}
MEANINGS |= _run(UPRIGHT_DIGIT, SignKind.DIGIT, range(10))
MEANINGS |= _run(SLANTED_DIGIT, SignKind.TUPLET_DIGIT, range(10))

# Bravura's own larger heads.
_ALTERNATES = {0xF4BA: 0xE0A0, 0xF4BC: 0xE0A2, 0xF4BD: 0xE0A3, 0xF4BE: 0xE0A4}
_LILYPOND_NAMES = {
    r"noteheads\.[sud]2": 0xE0A4,
    r"noteheads\.[sud]1": 0xE0A3,
    r"noteheads\.s0": 0xE0A2,
    r"noteheads\.sM1.*": 0xE0A0,
    r"rests\.[01]o?": 0xE4E3,
    r"rests\.2.*": 0xE4E5,
    **{rf"rests\.{3 + n}": 0xE4E6 + n for n in range(5)},
    **{rf"flags\.[ud]{3 + n}": 0xE240 + 2 * n for n in range(5)},
    r"scripts\.trill": 0xE566,
    r"scripts\.arpeggio": 0xEAA9,
    r"scripts\.\w*(prall|mordent|turn)\w*": 0xE56C,
    r"brace\d+": 0xE000,
    r"flags\..grace|pedal\..*|scripts\.(?!staccato).*": 0xE4A0,
}


def hinted_code(text: str, name: str) -> int | None:
    """The SMuFL code that a glyph's character or name suggests."""
    code = ord(text) if len(text) == 1 else 0
    if (code := _ALTERNATES.get(code, code)) in SMUFL:
        return code
    return next((c for pattern, c in _LILYPOND_NAMES.items() if re.fullmatch(pattern, name)), None)
