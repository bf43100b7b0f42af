"""Replacing the notes of some staves in some measures of a part, and keeping all else in them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from math import lcm

from lxml import etree

from core.editing.clef_changes import mend_clefs
from core.editing.layout import Timed, detach, lay_out, timed_children, unify_divisions
from core.editing.note_elements import (
    OldNote,
    Written,
    bar_rest,
    carry_marks,
    copy_signs,
    write_voice,
)
from core.editing.slurs import Slurs
from core.editing.symbols import StaffNote, Symbol, write_voices
from core.model.pitch import staff_step
from core.notation.grid import QUARTER
from core.notation.note_values import Shape
from core.support.cancellation import check_cancelled
from core.support.markup import Element, number

_VOICES_A_STAFF = 4
_AFTER_OFFSET = ("footnote", "level", "voice", "staff", "sound", "listening")


@dataclass(frozen=True)
class Originals:
    """What is known of the source's notes."""

    elements: list[Element]  # by `written_id`
    lines: Mapping[Element, tuple[int, int]]  # of each that stays or went: its hand's staff, voice
    graces: set[Element]  # those that stay


def replace_notes(
    part: Element,
    notes: Mapping[tuple[int, int], list[StaffNote]],
    shapes: list[Shape],
    originals: Originals,
) -> list[Element]:
    """Write `notes`, which are by bar and staff (from 1). Returns the elements of changed ones."""
    voices = {place: write_voices(inside, shapes[place[0]]) for place, inside in notes.items()}
    lengths = {s.length for staff in voices.values() for voice in staff for s in voice}
    lengths |= {shapes[bar].length for bar, _ in notes}
    needed = lcm(*(Fraction(length, QUARTER).denominator for length in lengths))
    writer = _PartWriter(part, unify_divisions(part, needed), originals)
    measures = part.findall("measure")
    for bar, places in groupby(sorted(voices), key=lambda place: place[0]):
        check_cancelled()
        if bar < len(measures):
            staves = {staff: voices[bar, staff] for _, staff in places}
            writer.rewrite(measures[bar], bar, shapes[bar], staves)
    writer.slurs.mend()
    for staff in {staff for _, staff in notes}:
        steps = {
            bar: [staff_step(note.pitch_midi, note.spelling_fifths) for note in inside]
            for (bar, on), inside in notes.items()
            if on == staff
        }
        mend_clefs(part, staff, steps)
    return writer.changed


class _PartWriter:
    def __init__(self, part: Element, divisions: int, originals: Originals) -> None:
        self.slurs = Slurs(part)
        self.changed: list[Element] = []
        self._divisions, self._originals = divisions, originals
        self._slack = divisions // 60  # files round the lengths of tuplets
        self._voice_names = _voice_names(part)

    def rewrite(
        self, measure: Element, bar: int, shape: Shape, staves: dict[int, list[list[Symbol]]]
    ) -> None:
        children = timed_children(measure)
        length = shape.length * self._divisions // QUARTER
        first_note = next(
            (i for i, c in enumerate(children) if c.element.tag == "note" or c.start), 0
        )
        opening, closing = children[:first_note], []
        by_staff: defaultdict[int, list[Timed]] = defaultdict(list)
        for child in children[first_note:]:
            if child.element.tag == "barline":
                closing.append(child)
            else:
                staff = child.staff
                home = self._originals.lines.get(child.element, (staff,))[0]
                by_staff[home if staff in staves and home in staves else staff].append(child)
        # A voice that crosses between two staves, neither of which is rewritten, stays in order.
        kept = [
            c for c in children[first_note:] if c.element.tag != "barline" and c.staff not in staves
        ]
        blocks = {min(by_staff.keys() - staves.keys()): self._filled(kept, length)} if kept else {}
        for staff, voices in staves.items():
            blocks[staff] = self._staff(bar, staff, shape, voices, by_staff[staff])
        body = [child for staff in sorted(blocks) for child in blocks[staff]]
        for barline in closing:
            if barline.element.get("location") == "left":
                opening.append(Timed(barline.element, 0))
            else:
                body.append(Timed(barline.element, length))
        lay_out(measure, opening + body)

    def _filled(self, kept: list[Timed], length: int) -> list[Timed]:
        """With the gap that a file may leave at the end of a staff, where it hides a rest."""
        last = max(reversed(kept), key=lambda each: each.start + each.length)
        end = last.start + last.length
        if not last.length or end >= length - self._slack:
            return kept
        gap = etree.fromstring(f"<forward><duration>{length - end}</duration></forward>")
        after = kept.index(last) + 1
        return [*kept[:after], Timed(gap, end, length - end), *kept[after:]]

    def _staff(
        self, bar: int, staff: int, shape: Shape, voices: list[list[Symbol]], old: list[Timed]
    ) -> list[Timed]:
        names, originals = self._voice_names[staff], self._originals
        lines = self._lines(voices, names, staff, shape)
        marks = [each for each in old if each.element.tag != "note"]
        graces = [each for each in old if each.element in originals.graces]
        gone = [
            OldNote(each, originals.lines.get(each.element, (0, None))[1])
            for each in old
            if each.element.tag == "note" and each.element not in originals.graces
        ]
        everything = [written for line in lines for written in line]
        for written in everything:
            copy_signs(written, originals.elements)
            pairs = zip(written.symbol.notes, written.elements, strict=False)
            self.changed += [element for note, element in pairs if note.is_changed]
        carry_marks([each for each in gone if each.timed.length], lines, self._slack)
        self.slurs.replace(bar, staff, gone, everything)

        leading: defaultdict[int, list[Timed]] = defaultdict(list)
        for mark in sorted(marks, key=lambda mark: mark.start):
            leading[0].append(self._anchored(mark, lines[0]))
        for grace in graces:
            index = self._line_led_to(grace, lines)
            _move_grace(grace.element, names[index], staff)
            leading[index].append(grace)
        return [c for i, line in enumerate(lines) for c in self._merged(line, leading[i])]

    def _anchored(self, mark: Timed, line: list[Written]) -> Timed:
        """A direction that now falls in the middle of a note stands before it, with an offset.

        A clef or an octave bracket cannot, and waits for the next note.
        """
        element, slack = mark.element, self._slack
        within = (w for w in line if w.start + slack < mark.start < w.start + w.length - slack)
        written = next(within, None)
        if written is None or element.tag not in ("direction", "harmony"):
            return mark
        if element.find(".//octave-shift") is not None:
            return mark
        offset = element.find("offset")
        if offset is None:
            offset = etree.Element("offset")
            later = next(element.iterchildren(*_AFTER_OFFSET), None)
            element.insert(len(element) if later is None else element.index(later), offset)
        offset.text = str(round(number(offset.text, 0)) + mark.start - written.start)
        offset.set("sound", "yes")
        return Timed(element, written.start)

    def _lines(
        self, voices: list[list[Symbol]], names: list[str], staff: int, shape: Shape
    ) -> list[list[Written]]:
        if not voices:
            length = shape.length * self._divisions // QUARTER
            rest = Symbol(0, shape.length, shape.length, [], None, True, True)
            return [[Written(rest, 0, length, [bar_rest(length, names[0], staff)])]]
        fullest = max(voices, key=lambda voice: sum(s.length for s in voice if s.notes))
        stems = ["up", *["down"] * len(voices)] if len(voices) > 1 else [""]
        return [
            write_voice(
                voice, name, staff, stem, self._divisions, None if voice is fullest else shape
            )
            for voice, name, stem in zip(voices, names, stems, strict=False)
        ]

    def _line_led_to(self, grace: Timed, lines: list[list[Written]]) -> int:
        voice = self._originals.lines[grace.element][1]
        for index, line in enumerate(lines):
            if any(abs(w.start - grace.start) <= self._slack and w.continues(voice) for w in line):
                return index
        return 0

    def _merged(self, line: list[Written], leading: list[Timed]) -> list[Timed]:
        """The voice, with each of `leading` before the first symbol that is not earlier."""
        waiting = sorted(leading, key=lambda each: each.start)
        merged = []
        for written in line:
            while waiting and waiting[0].start <= written.start + self._slack:
                merged.append(Timed(waiting.pop(0).element, written.start))
            merged += [Timed(each, written.start, written.length) for each in written.elements]
        return merged + [Timed(each.element, line[-1].start + line[-1].length) for each in waiting]


def _move_grace(note: Element, voice: str, staff: int) -> None:
    for tag, text in (("voice", voice), ("staff", str(staff))):
        if (child := note.find(tag)) is not None:
            child.text = text
    for finger in list(note.iter("fingering")):
        detach(finger)
    etree.strip_attributes(note, "default-x", "default-y")


def _voice_names(part: Element) -> defaultdict[int, list[str]]:
    """For each staff, names for its voices: first its own, since readers find the hand by them."""
    counts = Counter(
        (note.findtext("voice") or "", note.findtext("staff") or "1") for note in part.iter("note")
    )
    homes: dict[str, str] = {}
    mains: dict[str, str] = {}
    for (voice, staff), _ in counts.most_common():
        if voice.isalnum():
            homes.setdefault(voice, staff)
            mains.setdefault(staff, voice)
    names: defaultdict[int, list[str]] = defaultdict(list)
    taken = set(homes)
    for place in range(1, max([2, *(int(s) for _, s in counts if s.isdecimal())]) + 1):
        own = sorted(voice for voice, staff in homes.items() if staff == str(place))
        if (main := mains.get(str(place))) and not own:
            own = [main]
        first = _VOICES_A_STAFF * (place - 1) + 1
        spare = [name for n in range(first, 99) if (name := str(n)) not in taken]
        taken.update(spare[: max(_VOICES_A_STAFF - len(own), 0)])
        names[place] = own + spare
    return names
