"""Reads a drawn system as a pianist would: from the signs and where they stand, and nothing else.

Verovio's ids serve only to say which note was read, and its attributes which staff a thing is on.
Lengths are in Verovio's units.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from core.engraving.svg import Names
from core.engraving.svg_tree import CROSSED, Glyph, Page, numbers, staff_lines
from core.support.markup import Element

HEAD_WIDTH = 226.0

# By SMuFL code: the step of the line that a clef marks, and a sign's sharps or minus its flats.
_G, _C, _F = 32, 28, 24
_CLEFS = {"E050": _G, "E07A": _G, "E05C": _C, "E07B": _C, "E062": _F, "E07C": _F}
_CLEFS |= {"E051": _G - 14, "E052": _G - 7, "E055": _G - 7, "E053": _G + 7, "E054": _G + 14}
_CLEFS |= {"E05D": _C - 7, "E063": _F - 14, "E064": _F - 7, "E065": _F + 7, "E066": _F + 14}
_SIGNS = {"E260": -1, "E261": 0, "E262": 1, "E263": 2, "E264": -2, "E265": 3, "E266": -3}
_SIGNS |= {"E267": -1, "E268": 1, "E269": 2}
_BRACKETS = ("E26A", "E26B", "E26C", "E26D")
_OCTAVES = {"8": 7, "15": 14, "22": 21}
_ABBREVIATIONS = ("Trem", "Rpt")  # Verovio's classes for tremolos and repeat signs end so


class ReadNote(NamedTuple):
    written_id: int
    staff: int  # from 0
    x: float  # the leftmost head of its chord
    right_x: float  # the rightmost
    step: int | None  # as it sounds, above the C of octave 0; None under a clef without pitch
    # Where conventions differ, each is allowed. Empty for a sign that no piano can play.
    alterations: tuple[int, ...]
    has_clef: bool
    other_step: int | None  # for a head on its own under the other hand's 8va, which may not apply


class ReadBar(NamedTuple):
    written_id: int
    notes: list[ReadNote]
    alternating: set[int | None]  # the notes of two-note tremolos, which stand for many times
    is_abbreviated: bool  # a tremolo or a repeat sign stands for some of its notes
    blank: float  # the width between its barline, clef or signature and its first note


@dataclass(slots=True)
class _Head:
    name: str
    x: float
    y: float
    chord: list[float]  # the x of each of its chord's heads
    is_stray: bool  # on another staff than the rest of its chord
    signs: list[str] = field(default_factory=list)
    sign_x: float = 0.0


_Thing = tuple[float, int, str, _Head | list[tuple[str, float]]]  # x, staff, kind, and its glyphs


@dataclass
class _Staff:
    """What a reader of one staff has in mind."""

    number: int
    half_space: float = 90.0
    clef: tuple[float, int | None] | None = None  # the y of its line, and that line's step
    signature: dict[int, int] = field(default_factory=dict)  # by letter
    signs: dict[int, int | None] = field(default_factory=dict)  # in this bar, by sounding step
    signs_as_placed: dict[int, int | None] = field(default_factory=dict)  # without any 8va
    octaves: list[tuple[float, float, int]] = field(default_factory=list)  # left, right, steps

    def step_at(self, y: float) -> int | None:
        line, step = self.clef or (0.0, None)
        return None if step is None else step + round((line - y) / self.half_space)

    def read_signature(self, signs: list[tuple[str, float]]) -> None:
        placed = ((self.step_at(y), _SIGNS.get(code)) for code, y in signs)
        self.signature = {step % 7: sign for step, sign in placed if sign and step is not None}
        self.forget_signs()

    def forget_signs(self) -> None:
        self.signs, self.signs_as_placed = {}, {}

    def read_sign(self, head: _Head) -> None:
        if (placed := self.step_at(head.y)) is not None:
            sign = _SIGNS.get(head.signs[-1])
            self.signs[placed + self._shift(head)] = self.signs_as_placed[placed] = sign

    def read_head(self, head: _Head, written_id: int) -> ReadNote:
        step = placed = self.step_at(head.y)
        readings: tuple[int | None, ...] = ()
        if placed is not None:
            step = placed + self._shift(head)
            usual = self.signature.get(step % 7, 0)
            readings = (self.signs.get(step, usual), self.signs_as_placed.get(placed, usual))
        if head.signs:
            readings = (_SIGNS.get(head.signs[-1]),)
        known = () if None in readings else tuple(each or 0 for each in readings)
        left, right, other = min(head.chord), max(head.chord), placed if head.is_stray else None
        return ReadNote(written_id, self.number, left, right, step, known, bool(self.clef), other)

    def _shift(self, head: _Head) -> int:
        for left, right, steps in self.octaves:
            if left < max(head.chord) + HEAD_WIDTH / 2 and min(head.chord) + HEAD_WIDTH / 4 < right:
                return steps
        return 0


class _Staves(dict[int, _Staff]):
    def __missing__(self, number: int) -> _Staff:
        return self.setdefault(number, _Staff(number))


def sight_read(page: Page, names: Names) -> list[ReadBar]:
    staves = _Staves()
    for line in page.groups("octave"):
        if extent := _extent(line):
            steps = _OCTAVES.get(line.get("data-dis", ""), 7)
            is_below = line.get("data-dis.place") == "below"
            staff = staves[int(line.get("data-staff", "1").split()[0]) - 1]
            staff.octaves.append((*extent, -steps if is_below else steps))
    bars = []
    for measure in page.measures:
        left = 0.0
        for number, lines in staff_lines(measure):
            left = lines[0][0]
            if len(lines) > 1:
                staves[number].half_space = (lines[1][1] - lines[0][1]) / 2
        things = sorted(_things(page.glyphs[measure]), key=itemgetter(0))
        notes = _read_bar(things, staves, names)
        if (written_id := names.bar(measure.get("id", ""))) is not None:
            is_abbreviated = any(page.groups(kind, measure) for kind in _ABBREVIATIONS)
            pairs = (each for pair in page.groups("fTrem", measure) for each in pair.iter())
            alternating = {names.note(each.get("id", "")) for each in pairs}
            blank = _blank(things, left)
            bars.append(ReadBar(written_id, notes, alternating, is_abbreviated, blank))
    return bars


def _blank(things: list[_Thing], left: float) -> float:
    for x, _, _, thing in things:
        if isinstance(thing, _Head):
            return x - left
        left = x + (len(thing) + 1) * HEAD_WIDTH
    return 0.0


def _extent(line: Element) -> tuple[float, float] | None:
    """From the 8 to the end of its dashes."""
    places = [numbers(sign, "transform")[0] for sign in line.iterchildren("{*}use")]
    ends = [x for dashes in line.iterchildren("{*}path") for x in numbers(dashes, "d")[::2]]
    if not places:
        return None
    is_continued = "spanning" in line.get("class", "")  # from the system before
    return 0.0 if is_continued else min(places), max(ends, default=max(places) + HEAD_WIDTH)


def _read_bar(things: list[_Thing], staves: _Staves, names: Names) -> list[ReadNote]:
    notes = []
    for _, number, kind, thing in things:
        staff = staves[number]
        if isinstance(thing, _Head):
            if kind == "accid":
                staff.read_sign(thing)
            elif (written_id := names.note(thing.name)) is not None:
                notes.append(staff.read_head(thing, written_id))
        elif kind == "clef":
            staff.clef = thing[0][1], _CLEFS.get(thing[0][0])
        else:
            staff.read_signature(thing)
    for staff in staves.values():
        staff.forget_signs()
    return notes


def _things(glyphs: list[Glyph]) -> list[_Thing]:
    """The clefs, signatures, heads and accidentals of a bar."""
    things: list[_Thing] = []
    heads: dict[Element | None, tuple[int, _Head]] = {}
    chords: defaultdict[Element | None, list[float]] = defaultdict(list)
    signatures: dict[Element, list[tuple[str, float]]] = {}
    for kind, code, x, y, _, staff, owner in glyphs:
        if kind == "clef":
            things.append((x, staff, kind, [(code, y)]))
        elif kind == "keyAccid":
            if owner not in signatures:
                things.append((x, staff, kind, signatures.setdefault(owner, [])))
            signatures[owner].append((code, y))
        elif kind == "notehead" and owner not in heads:
            above = owner.getparent()
            is_chord = above is not None and above.get("class", "").startswith("chord")
            chord = chords[above] if is_chord else []
            chord.append(x)
            is_stray = is_chord and CROSSED in owner.get("class", "")
            heads[owner] = staff, _Head(owner.get("id", ""), x, y, chord, is_stray)
        elif kind == "accid" and code not in _BRACKETS:
            note = next((each for each in (owner, *owner.iterancestors()) if each in heads), None)
            if note is not None:
                heads[note][1].signs.append(code)
                heads[note][1].sign_x = x
    for staff, head in heads.values():
        if head.signs:  # an editor's sign stands over its note
            things.append((min(head.sign_x, head.x - 1), staff, "accid", head))
        things.append((head.x, staff, "notehead", head))
    return things
