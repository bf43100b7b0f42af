"""What stands on one page: the plain description that both front ends give.

Lengths are in points from the top left of the page, with y growing downwards. Staves run level
and stems upright, so a scan gives places on its straightened page, and `to_page` leads back.
A confidence runs from 0 to 1. Only staves, heads, clefs and barlines are needed to read a page;
everything else is used where it is given.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

Matrix = tuple[float, float, float, float, float, float]  # x' = ax + cy + e, y' = bx + dy + f
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class StaffLines(NamedTuple):
    """Five lines."""

    left: float
    right: float
    top: float  # of the top line
    space: float  # from one line to the next
    # Where the lines are not straight: how far below `top` the top line lies, at evenly spaced
    # places from `left` to `right`.
    bend: tuple[float, ...] = ()
    confidence: float = 1.0

    @property
    def bottom(self) -> float:
        return self.top + 4 * self.space

    @property
    def middle(self) -> float:
        return self.top + 2 * self.space

    def top_at(self, x: float) -> float:
        if len(self.bend) < 2:
            return self.top + sum(self.bend)
        last = len(self.bend) - 1
        place = min(max((x - self.left) / (self.right - self.left), 0.0), 1.0) * last
        before = min(int(place), last - 1)
        rise = self.bend[before + 1] - self.bend[before]
        return self.top + self.bend[before] + rise * (place - before)

    def step_at(self, x: float, y: float) -> float:
        """Lines and spaces above the middle line: 4 on the top line, -4 on the bottom one."""
        return 4 - 2 * (y - self.top_at(x)) / self.space


class HeadKind(StrEnum):
    BLACK = "black"
    HALF = "half"
    WHOLE = "whole"
    BREVE = "breve"


class Head(NamedTuple):
    """A note head, by its centre.

    A front end that finds no stems or beams may say of each head what they would have shown.
    """

    kind: HeadKind
    x: float
    y: float
    is_small: bool = False  # of a grace or cue note
    confidence: float = 1.0
    stem_up: bool | None = None
    beams: int | None = None  # beams or flags on its stem: 0 for a quarter, 2 for a sixteenth
    beams_confidence: float = 1.0
    width: float = 0.0  # 0 for the usual width


class Stem(NamedTuple):
    x: float
    top: float
    bottom: float
    beams: int | None = None  # beams or flags; left out, they are counted from the page's own
    confidence: float = 1.0


class Beam(NamedTuple):
    """One stroke of a beam or a tremolo, by the ends of its centre line."""

    left: float
    left_y: float
    right: float
    right_y: float
    confidence: float = 1.0

    def y_at(self, x: float) -> float:
        return self.left_y + (self.right_y - self.left_y) * (x - self.left) / (
            self.right - self.left
        )


class Curve(NamedTuple):
    """A tie or a slur, by its ends."""

    left: float
    left_y: float
    right: float
    right_y: float
    bulge: float = 0.0  # how far its middle lies below its ends; 0 where that is not known
    confidence: float = 1.0


class Barline(NamedTuple):
    """One upright stroke, over one staff or several. A double barline may be one or two.

    The line that joins the left ends of a system's staves is a barline too. Staves that no
    barline or brace joins are grouped by how their barlines line up.
    """

    x: float
    top: float
    bottom: float
    is_thick: bool = False
    confidence: float = 1.0


class Rule(NamedTuple):
    """A level line: a ledger line, an ending's bracket, or the dashes after "8va"."""

    left: float
    right: float
    y: float
    confidence: float = 1.0


class SignKind(StrEnum):
    G_CLEF = "G clef"  # `value` is the octaves that it adds, as for the other clefs
    F_CLEF = "F clef"
    C_CLEF = "C clef"
    ACCIDENTAL = "accidental"  # `value` is in semitones: -2 to 2, and 0 for a natural
    DOT = "dot"  # after a note, of a repeat sign or a staccato: its place tells which
    REPEAT_DOTS = "repeat dots"  # both dots as one sign
    BLOCK_REST = "block rest"  # a whole or a half rest: its place tells which
    REST = "rest"  # `value` is 0 for a quarter rest, 1 for an eighth, 2 for a sixteenth
    FLAG = "flag"  # `value` is the number of hooks
    METRE_DIGIT = "metre digit"  # `value` is the digit
    COMMON_TIME = "common time"
    CUT_TIME = "cut time"
    DIGIT = "digit"  # a small one, such as a finger or a bar's number; `value` is the digit
    TUPLET_DIGIT = "tuplet digit"  # a small one that slants; `value` is the digit
    OTTAVA = "ottava"  # "8va" or "15ma"; `value` is 1 or 2, and its place tells up from down
    BRACE = "brace"
    TREMOLO = "tremolo"  # `value` is the number of strokes
    TRILL = "trill"
    ORNAMENT = "ornament"  # a mordent or a turn
    ARPEGGIO = "arpeggio"  # the wavy line, or a piece of it
    UNKNOWN = "unknown"  # something on a staff that could not be named, so its bar is in doubt
    METRONOME_NOTE = "metronome note"  # `value` is -1 for a half, 0 a quarter, 1 an eighth


class Sign(NamedTuple):
    """Any other symbol, by the centre of its box.

    Where a sign names a line or a space, `y` is there instead: the line that a clef marks, and
    the middle of a flat's bowl.
    """

    kind: SignKind
    x: float
    y: float
    value: int = 0
    confidence: float = 1.0
    width: float = 0.0  # 0 where it is not known
    height: float = 0.0


class Text(NamedTuple):
    """Words in one line and one size."""

    words: str
    left: float
    right: float
    baseline: float
    size: float
    confidence: float = 1.0


@dataclass(frozen=True)
class PageSymbols:
    page: int  # from 0
    width: float  # as displayed
    height: float
    staves: tuple[StaffLines, ...] = ()  # from the top
    heads: tuple[Head, ...] = ()
    stems: tuple[Stem, ...] = ()
    beams: tuple[Beam, ...] = ()
    curves: tuple[Curve, ...] = ()
    barlines: tuple[Barline, ...] = ()
    ledgers: tuple[Rule, ...] = ()
    dashes: tuple[Rule, ...] = ()  # each dashed or dotted line, whole
    brackets: tuple[Rule, ...] = ()  # solid lines outside the staves, as over an ending
    signs: tuple[Sign, ...] = ()
    texts: tuple[Text, ...] = ()
    is_scan: bool = False  # so any symbol may be missing or false
    to_page: Matrix = IDENTITY  # from these places to those on the page as displayed
