"""Keeping slurs when the notes on which they begin or end are written anew."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import count

from core.editing.layout import detach, notations_of
from core.editing.note_elements import OldNote, Written
from core.support.markup import Element

Moment = tuple[int, float]  # a bar's position, and divisions into it
_LINES = ("wavy-line", "glissando", "slide")


class Slurs:
    """Made before a part is changed, told of each bar that is rewritten, and then `mend`ed."""

    def __init__(self, part: Element) -> None:
        self._part = part
        self._bars = {measure: bar for bar, measure in enumerate(part.iterchildren("measure"))}
        self._pairs = [
            (start, stop, self._bar_of(start), self._bar_of(stop))
            for tag in ("slur", *_LINES)
            for start, stop in _pairs(part, tag)
        ]
        self._old: dict[Element, tuple[int, Moment, int | None]] = {}
        self._new: defaultdict[int, list[tuple[Moment, Written]]] = defaultdict(list)

    def replace(self, bar: int, staff: int, old: list[OldNote], new: list[Written]) -> None:
        """Bars must come in order."""
        self._old |= {
            each.timed.element: (staff, (bar, each.timed.start), each.voice) for each in old
        }
        chords = [((bar, each.start), each) for each in new if each.symbol.notes]
        self._new[staff] += sorted(chords, key=lambda chord: chord[0])

    def mend(self) -> None:
        """A slur shrinks to the notes that are left of its voice, and goes if only one is."""
        joined: set[tuple[Element | None, Element | None]] = set()
        kept = []
        for start, stop, first_bar, last_bar in self._pairs:
            ends = _note_of(start), _note_of(stop)
            if ends[0] in self._old or ends[1] in self._old:
                since = self._old[ends[0]][1] if ends[0] in self._old else (first_bar, 0)
                until = self._old[ends[1]][1] if ends[1] in self._old else (last_bar, float("inf"))
                first, last = (self._heir(ends[end], since, until, -end) for end in (0, 1))
                detach(start)
                detach(stop)
                if first is None or last is None or first is last or start.tag in _LINES:
                    continue
                if (first, last) in joined or first.findtext("staff") != last.findtext("staff"):
                    continue
                joined.add((first, last))
                for mark, note, kind in ((start, first, "start"), (stop, last, "stop")):
                    mark.attrib.clear()
                    mark.set("type", kind)
                    notations_of(note).append(mark)
                if first not in ends and (stem := first.findtext("stem")):  # one of two voices
                    start.set("placement", "above" if stem == "up" else "below")
            if start.tag == "slur":
                kept.append((start, stop))
        _renumber(self._part, kept)

    def _heir(self, note: Element, since: Moment, until: Moment, end: int) -> Element | None:
        """The first (`end` 0) or last (-1) chord of the note's voice between those moments."""
        if note not in self._old:
            return note
        staff, _, voice = self._old[note]
        chords = self._new[staff]
        # A file's rounded tuplets may be a division or two from their exact places.
        slack = min((each.length for _, each in chords[:64]), default=0) // 16
        first = bisect_left(chords, (since[0], since[1] - slack), key=lambda chord: chord[0])
        stop = bisect_right(chords, (until[0], until[1] + slack), key=lambda chord: chord[0])
        heirs = [each for _, each in chords[first:stop] if each.continues(voice)]
        if len(heirs) > 1 and not any(each.symbol.is_first for each in heirs[1:]):
            heirs = heirs[:1]  # one note in tied values
        return heirs[end].elements[0] if heirs else None

    def _bar_of(self, mark: Element) -> int:
        return self._bars[next(mark.iterancestors("measure"))]


def _note_of(mark: Element) -> Element:
    return next(mark.iterancestors("note"))


def _pairs(part: Element, tag: str) -> list[tuple[Element, Element]]:
    """A slur from a lower voice to an upper one is closed earlier in its measure than opened."""
    pairs = []
    opened: dict[str, Element] = {}
    for measure in part.iterchildren("measure"):
        early: dict[str, Element] = {}
        for note in measure.iterchildren("note") if measure.find(f".//{tag}") is not None else ():
            marks = list(note.iter(tag))
            closes = [
                m for m in marks if m.get("type") == "stop" and m.get("number", "1") in opened
            ]
            for mark in closes + [mark for mark in marks if mark not in closes]:
                name, kind = mark.get("number", "1"), mark.get("type")
                if kind == "stop" and name in opened:
                    pairs.append((opened.pop(name), mark))
                elif kind == "stop":
                    early[name] = mark
                elif kind == "start" and name in early and _is_in_other_voice(note, early[name]):
                    pairs.append((mark, early.pop(name)))
                elif kind == "start":
                    opened[name] = mark
    return pairs


def _is_in_other_voice(note: Element, mark: Element) -> bool:
    return note.findtext("voice") != _note_of(mark).findtext("voice")


def _renumber(part: Element, pairs: list[tuple[Element, Element]]) -> None:
    """Voices have changed places in the file, so slurs that are open at once may share a number."""
    partner = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    in_use: dict[Element, int] = {}
    for mark in list(part.iter("slur")):
        if mark in in_use:
            mark.set("number", str(in_use.pop(mark)))
        elif mark in partner:
            in_use[partner[mark]] = next(n for n in count(1) if n not in in_use.values())
            mark.set("number", str(in_use[partner[mark]]))
        else:
            detach(mark)  # with its other end missing, it would catch another slur's
