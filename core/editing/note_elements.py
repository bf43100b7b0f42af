"""Symbols as MusicXML notes, which take over the marks of the notes that they replace."""

from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from core.editing.layout import Timed, notations_of
from core.editing.symbols import StaffNote, Symbol
from core.model.pitch import letter_and_alteration, staff_step
from core.notation.grid import QUARTER
from core.notation.note_values import PLAIN_VALUES, Shape
from core.support.markup import Element

_NAMES = ("breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th")
_TYPES = dict(zip(PLAIN_VALUES, _NAMES, strict=True))
_DETACHED = ("staccato", "staccatissimo", "spiccato", "detached-legato")


class Written(NamedTuple):
    """A symbol on the page. Its time is in divisions."""

    symbol: Symbol
    start: int
    length: int
    elements: list[Element]  # one for each of its notes, or one for a rest

    def continues(self, voice: int | None) -> bool:
        """Whether it carries on this voice of the source. A new note may carry on any."""
        return any(voice is None or note.voice in (voice, None) for note in self.symbol.notes)


class OldNote(NamedTuple):
    """A note or rest of the source that has been taken out of its measure."""

    timed: Timed
    voice: int | None  # as read; None for a rest


def bar_rest(length: int, voice: str, staff: int) -> Element:
    return etree.fromstring(
        f'<note><rest measure="yes"/><duration>{length}</duration>'
        f"<voice>{voice}</voice><staff>{staff}</staff></note>"
    )


def write_voice(
    symbols: list[Symbol], voice: str, staff: int, stem: str, divisions: int, sparse: Shape | None
) -> list[Written]:
    """A second voice, given as `sparse`, prints only the rests within its own beats."""
    beats = {sparse.pulse_at(int(s.start)) for s in symbols if s.notes} if sparse else set()
    written = []
    for symbol in symbols:
        start, length = (int(t * divisions // QUARTER) for t in (symbol.start, symbol.length))
        duration, shape = (
            f"<duration>{length}</duration>",
            f"<voice>{voice}</voice>{_value(symbol)}",
        )
        place = f"<stem>{stem}</stem>" * bool(stem and symbol.notes) + f"<staff>{staff}</staff>"
        if symbol.notes:
            texts = [_note(symbol, note, duration, shape, place) for note in symbol.notes]
        else:
            is_seen = not sparse or symbol.tuplet or sparse.pulse_at(int(symbol.start)) in beats
            opening = "<note>" if is_seen else '<note print-object="no">'
            texts = [f"{opening}<rest/>{duration}{shape}{place}{_notations(_edge(symbol))}</note>"]
        written.append(Written(symbol, start, length, list(map(etree.fromstring, texts))))
    return written


def _note(symbol: Symbol, note: StaffNote, duration: str, shape: str, place: str) -> str:
    letter, alteration = letter_and_alteration(note.spelling_fifths)
    octave = staff_step(note.pitch_midi, note.spelling_fifths) // 7
    alter = f"<alter>{alteration}</alter>" if alteration else ""
    ties = ["stop"] * (note.is_tied_back or not symbol.is_first)
    ties += ["start"] * (note.is_tied_on or not symbol.is_last)
    marks = "".join(f'<tied type="{tie}"/>' for tie in ties)
    is_head = note is symbol.notes[0]
    if is_head:
        marks += _edge(symbol)
        place += f'<beam number="1">{symbol.beam}</beam>' * bool(symbol.beam)
    return (
        f"<note>{'' if is_head else '<chord/>'}"
        f"<pitch><step>{letter}</step>{alter}<octave>{octave}</octave></pitch>{duration}"
        + "".join(f'<tie type="{tie}"/>' for tie in ties)
        + f"{shape}{place}{_notations(marks)}</note>"
    )


def _value(symbol: Symbol) -> str:
    is_dotted = symbol.value not in _TYPES
    name = _TYPES[symbol.value * 2 // 3 if is_dotted else symbol.value]
    text = f"<type>{name}</type>" + "<dot/>" * is_dotted
    if tuplet := symbol.tuplet:
        text += (
            f"<time-modification><actual-notes>{tuplet.actual}</actual-notes>"
            f"<normal-notes>{tuplet.normal}</normal-notes>"
            f"<normal-type>{_TYPES[tuplet.unit]}</normal-type></time-modification>"
        )
    return text


def _edge(symbol: Symbol) -> str:
    """The mark that opens or closes the symbol's tuplet."""
    if not symbol.tuplet:
        return ""
    if symbol.start == symbol.tuplet.start:
        return f'<tuplet type="start" bracket="{"no" if symbol.beam else "yes"}"/>'
    return '<tuplet type="stop"/>' * (symbol.start + symbol.length == symbol.tuplet.end)


def _notations(content: str) -> str:
    return f"<notations>{content}</notations>" if content else ""


def copy_signs(written: Written, originals: list[Element]) -> None:
    """Give each note that keeps them its own ornament, arpeggio sign, head and loudness."""
    for note, element in zip(written.symbol.notes, written.elements, strict=False):
        if note.origin is None or note.is_tied_back or not written.symbol.is_first:
            continue
        original = originals[note.origin]
        if loudness := original.get("dynamics"):
            element.set("dynamics", loudness)
        for sign in original.iter("ornaments", "arpeggiate") if note.keeps_signs else ():
            copy = deepcopy(sign)
            # The strokes of a measured tremolo have been written out.
            for part in copy.findall("wavy-line") + copy.findall("tremolo"):
                if part.get("type") != "unmeasured":
                    copy.remove(part)
            if len(copy) if copy.tag == "ornaments" else len(written.elements) > 1:
                notations_of(element).append(copy)


def carry_marks(old: list[OldNote], voices: list[list[Written]], slack: int) -> None:
    """Move accents, pauses, dynamics and lyrics to whatever now stands at their moment."""
    for (element, start, length), voice in old:
        marks = list(element.iter("articulations", "fermata", "dynamics", "lyric"))
        if not marks:
            continue
        sounding = [w for line in voices for w in line if w.start <= start + slack]
        sounding = [w for w in sounding if start + slack < w.start + w.length]
        sounding.sort(key=lambda w: (not w.continues(voice), not w.symbol.notes))
        for heir in sounding[:1]:
            head, is_struck = heir.elements[0], abs(heir.start - start) <= slack
            for mark in marks:
                if mark.tag == "lyric":
                    if is_struck and heir.symbol.notes:
                        head.append(mark)
                    continue
                if mark.tag == "articulations":
                    if heir.length > length + slack:
                        etree.strip_elements(mark, *_DETACHED)
                    if not (len(mark) and is_struck and heir.continues(voice)):
                        continue
                if head.find(f"notations/{mark.tag}") is None:
                    _forget_position(mark)
                    notations_of(head).append(mark)


def _forget_position(mark: Element) -> None:
    """Stems may have turned, so the engraver places the mark afresh."""
    for element in mark.iter():
        for name in ("default-x", "default-y", "relative-x", "relative-y", "placement"):
            element.attrib.pop(name, "")
