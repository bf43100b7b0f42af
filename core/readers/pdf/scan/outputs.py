"""What the detector's output channels mean. Training and reading both follow this layout.

The detector sees a page at `SPACE` pixels a staff space, and answers once for each square cell of
`CELL` pixels. For each `Mark` it says whether one lies in the cell, and where exactly. For each
`Trait` it scores every value that the mark there could have.
"""

from enum import IntEnum
from itertools import accumulate

from core.readers.pdf.symbols import HeadKind, SignKind

SPACE = 10
CELL = 4
RIM = 2  # cells at the edge, where too little of a symbol shows to judge by or to train on


class Mark(IntEnum):
    HEAD = 0
    STEM_TIP = 1  # the end away from the heads
    SIGN = 2
    DOT = 3  # after a note or of a repeat sign, but no staccato
    BARLINE = 4  # where it crosses a staff's middle line
    STAFF = 5  # every place on a middle line


class Trait(IntEnum):
    HEAD_KIND = 0  # a place in HEAD_KINDS
    IS_SMALL = 1
    STEM_UP = 2  # a head that two voices share has both stems
    STEM_DOWN = 3
    ON_LINE = 4
    SIDE = 5
    TIP_IS_UP = 6
    TIP_BEAMS = 7
    BEAM_TO_LEFT = 8
    BEAM_TO_RIGHT = 9
    SIGN = 10  # a place in SIGNS
    IS_THICK = 11


class Side(IntEnum):
    """Where a head's ledger lines put it, seen from its own staff."""

    WITHIN = 0
    ABOVE = 1
    BELOW = 2


HEAD_KINDS = (HeadKind.BLACK, HeadKind.HALF, HeadKind.WHOLE)
MOST_BEAMS = 4
SIGNS: tuple[tuple[SignKind, int], ...] = (
    (SignKind.G_CLEF, 0),
    (SignKind.F_CLEF, 0),
    (SignKind.C_CLEF, 0),
    *((SignKind.ACCIDENTAL, semitones) for semitones in range(-2, 3)),
    (SignKind.BLOCK_REST, 0),
    *((SignKind.REST, hooks) for hooks in range(5)),
    *((SignKind.METRE_DIGIT, digit) for digit in range(10)),
    (SignKind.COMMON_TIME, 0),
    (SignKind.CUT_TIME, 0),
    *((SignKind.TUPLET_DIGIT, digit) for digit in range(10)),
    (SignKind.OTTAVA, 1),
    (SignKind.TRILL, 0),
    (SignKind.ORNAMENT, 0),
)

_VALUE_COUNTS = dict.fromkeys(Trait, 2) | {
    Trait.HEAD_KIND: len(HEAD_KINDS),
    Trait.SIDE: len(Side),
    Trait.TIP_BEAMS: MOST_BEAMS + 1,
    Trait.SIGN: len(SIGNS),
}
# First a channel for each mark's presence, then two for each mark's place, then the traits.
_STARTS = list(accumulate(_VALUE_COUNTS.values(), initial=3 * len(Mark)))
TRAIT_CHANNELS = {trait: slice(_STARTS[trait], _STARTS[trait + 1]) for trait in Trait}
CHANNEL_COUNT = _STARTS[-1]


def offset_channel(mark: int) -> int:
    """The channel for x, in cells from the cell's centre to the mark. The next one is for y."""
    return len(Mark) + 2 * mark
