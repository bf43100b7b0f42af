"""Mending a MusicXML tree's damaged notes in place. None is removed, so written ids hold."""

import math

from lxml import etree

from core.readers.guesses import Guess, Guesses
from core.readers.musicxml.mending import duration_text, shape_quarter
from core.readers.musicxml.values import read_length, read_pitch, read_staff
from core.support.errors import HardbarsError
from core.support.markup import Element, number

LONGEST_NOTE_QUARTER = 256.0


def mend_notes(root: Element, guesses: Guesses) -> None:
    """Give each damaged note a length from its shape, or make it a rest. This visits every note."""
    lost: list[str] = []
    for part in root.iterfind("part"):
        divisions = 1.0
        for bar, measure in enumerate(part.iterfind("measure")):
            for element in measure:
                if element.tag == "attributes":
                    divisions = number(element.findtext("divisions"), divisions)
                elif element.tag in ("backup", "forward"):
                    _mend_move(element, divisions)
                elif element.tag == "note" and (guess := _mend_note(element, divisions)):
                    guesses.add(guess, [bar])
                    lost += [measure.get("number", "")[:12]] * (guess is Guess.NOTE_LEFT_OUT)
            for staff in list(measure.iter("staff", "staves")):
                try:
                    read_staff(staff.text)
                except ValueError:
                    staff.text = "1"
    if len(lost) > sum(1 for _ in root.iter("pitch")):
        raise HardbarsError(f"most of its notes are damaged, the first in bar {lost[0]}")


def _mend_note(note: Element, divisions: float) -> Guess | None:
    guess = None
    shape = shape_quarter(note)
    durations = note.findall("duration")
    is_grace = note.find("grace") is not None
    longest = LONGEST_NOTE_QUARTER * divisions if shape else math.inf
    if not all(_is_length(each.text, longest) for each in durations) or not (durations or is_grace):
        stated = number(note.findtext("duration"), 0)
        etree.strip_elements(note, "duration")
        if not is_grace:
            etree.SubElement(note, "duration").text = duration_text(shape * divisions)
            guess = Guess.NOTE_LENGTH if shape else Guess.NOTE_LEFT_OUT
            backup = next(note.itersiblings("backup"), None)
            # Finale's move back counts the negative length that it wrote.
            if stated < 0 and backup is not None and note.find("chord") is None:
                for move in backup.iterfind("duration"):
                    move.text = duration_text(number(move.text, 0) + shape * divisions - stated)
    for pitch in note.findall("pitch"):
        if guess is Guess.NOTE_LEFT_OUT or not _is_pitch(pitch):
            note.replace(pitch, etree.Element("rest"))
            guess = Guess.NOTE_LEFT_OUT
    return guess


def _mend_move(move: Element, divisions: float) -> None:
    """A damaged move back goes to the start of the bar, and a damaged gap is closed."""
    text = move.findtext("duration")
    if not _is_length(text, math.inf):
        text = duration_text(LONGEST_NOTE_QUARTER * divisions if move.tag == "backup" else 0)
    etree.strip_elements(move, "duration")
    move.insert(0, duration := etree.Element("duration"))
    duration.text = text


def _is_length(text: str | None, longest: float) -> bool:
    try:
        return read_length(text) <= longest
    except ValueError:
        return False


def _is_pitch(pitch: Element) -> bool:
    try:
        read_pitch(*[each.text for each in pitch])
    except (ValueError, KeyError, OverflowError):
        return False
    return True
