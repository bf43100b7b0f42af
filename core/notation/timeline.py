"""When each thing in a MusicXML part happens. A file lists them voice by voice, not in time.

Time is in quarter notes from the start of the bar. Nonsense in a field is read as its default.
"""

from dataclasses import dataclass, field
from functools import lru_cache

from core.support.markup import Element, number

LETTERS = "CDEFGAB"
NOTE_TYPES = ("breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th")


@dataclass(slots=True, eq=False)
class TimedNote:
    """A <note>, which may be a rest."""

    element: Element
    onset: float = 0.0
    length: float = 0.0  # 0 for a grace note
    staff: int = 1
    voice: str | None = None
    step: int | None = None  # lines and spaces above the C of octave 0; None without a pitch
    alteration: float = 0.0  # sharps, or minus flats
    accidental: Element | None = None
    type: str | None = None  # its written value, such as "quarter"
    dots: int = 0
    is_in_tuplet: bool = False
    is_in_chord: bool = False  # any note of a chord but its first
    is_visible: bool = True
    ends_tie: bool = False

    @property
    def end(self) -> float:
        return self.onset + self.length


@dataclass(eq=False)
class TimedBar:
    """A <measure>. Both lists are in the file's order."""

    element: Element
    divisions: float  # to a quarter note, as the bar ends
    notes: list[TimedNote] = field(default_factory=list)
    marks: list[tuple[float, Element]] = field(default_factory=list)  # attributes and directions


def timed_bars(part: Element) -> list[TimedBar]:
    bars, divisions = [], 1.0
    for measure in part.iterchildren("measure"):
        bars.append(_timed_bar(measure, divisions))
        divisions = bars[-1].divisions
    return bars


def _timed_bar(measure: Element, divisions: float) -> TimedBar:
    bar, now = TimedBar(measure, divisions), 0.0
    for element in measure:
        tag = element.tag
        if tag == "note":
            note = _note(element, bar.divisions)
            if note.is_in_chord and bar.notes:
                note.onset, note.voice = bar.notes[-1].onset, note.voice or bar.notes[-1].voice
            else:
                note.onset = round(max(now, 0.0), 6)
                now = max(now, 0.0) + note.length
            bar.notes.append(note)
        elif tag in ("backup", "forward"):
            length = _number(element.findtext("duration")) / bar.divisions
            now += length if tag == "forward" else -length
        elif tag in ("attributes", "direction"):
            bar.marks.append((round(max(now, 0.0), 6), element))
            if tag == "attributes" and (given := _number(element.findtext("divisions"))) > 0:
                bar.divisions = given
    return bar


def _note(element: Element, divisions: float) -> TimedNote:
    note = TimedNote(element, is_visible=element.get("print-object") != "no")
    is_grace = False
    for child in element:
        tag = child.tag
        if tag == "pitch":
            note.step, note.alteration = _pitch(*[each.text for each in child])
        elif tag == "duration":
            note.length = 0.0 if is_grace else max(_number(child.text), 0.0) / divisions
        elif tag == "voice":
            note.voice = child.text
        elif tag == "staff":
            note.staff = max(int(_number(child.text)), 1)
        elif tag == "type":
            note.type = child.text
        elif tag == "dot":
            note.dots += 1
        elif tag == "time-modification":
            note.is_in_tuplet = True
        elif tag == "chord":
            note.is_in_chord = True
        elif tag == "accidental":
            note.accidental = child
        elif tag == "grace":
            is_grace = True
        elif tag == "notehead" and child.text == "none":
            note.is_visible = False
        elif tag == "notations":
            note.ends_tie |= any(tie.get("type") == "stop" for tie in child.iterchildren("tied"))
    return note


@lru_cache(maxsize=1024)
def _pitch(*texts: str | None) -> tuple[int | None, float]:
    """From step, alteration if any, and octave."""
    letter = (texts[0] or "").strip().upper() if len(texts) > 1 else ""
    if len(letter) != 1 or letter not in LETTERS:
        return None, 0.0
    step = 7 * int(_number(texts[-1])) + LETTERS.index(letter)
    return step, _number(texts[1]) if len(texts) > 2 else 0.0


@lru_cache(maxsize=1024)
def _number(text: str | None) -> float:
    return number(text, 0.0)
