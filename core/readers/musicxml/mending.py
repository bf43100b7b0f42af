"""Mending a flawed MusicXML tree in place. No note is added or removed, so written ids hold."""

import math
from collections import Counter

from lxml import etree

from core.readers.guesses import Guess, Guesses
from core.readers.musicxml.values import read_length, read_pitch, read_staff
from core.readers.tempo.metronome import NOTE_QUARTERS
from core.support.errors import HardbarsError
from core.support.markup import Element, number

LONGEST_NOTE_QUARTER = 256.0
FEWEST_DIVISIONS = 1e-3


def mend_timing(root: Element, guesses: Guesses) -> None:
    """Supply the divisions and the moves back that some programs leave out. Quick on any file."""
    for part in root.iterfind("part"):
        _supply_divisions(part, guesses)
        if part.find("measure/attributes/staves") is not None:
            _supply_backups(part, guesses)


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


def _supply_divisions(part: Element, guesses: Guesses) -> None:
    first = next(part.iter("divisions", "duration"), None)
    if first is None or (first.tag == "divisions" and _is_usable(first)):
        return
    measure = part.find("measure")
    stated = next(part.iter("divisions"), None)
    if measure is None:
        return
    if stated is not None and _is_usable(stated) and measure in stated.iterancestors():
        divisions = number(stated.text, 1)
    else:
        divisions = _divisions_by_shape(part)
        if not divisions and stated is not None and not _is_usable(stated):
            raise HardbarsError("it gives its notes no length (0 divisions)")
        if divisions in (0, 1) and first.tag != "divisions":
            return
        guesses.add(Guess.DIVISIONS)
    if first.tag != "divisions":
        measure.insert(0, attributes := etree.Element("attributes"))
        first = etree.SubElement(attributes, "divisions")
    first.text = _figure(divisions)


def _is_usable(divisions: Element) -> bool:
    return number(divisions.text, 0) >= FEWEST_DIVISIONS


def _divisions_by_shape(part: Element) -> float:
    """The divisions on which most notes agree, up to the first usable statement; else 0."""
    votes: Counter[float] = Counter()
    for element in part.iter("note", "divisions"):
        if element.tag == "divisions":
            if votes and _is_usable(element):
                break
        elif shape := _shape_quarter(element):
            votes[round(number(element.findtext("duration"), 0) / shape, 3)] += 1
    return next((each for each, _ in votes.most_common() if each >= FEWEST_DIVISIONS), 0.0)


def _supply_backups(part: Element, guesses: Guesses) -> None:
    """In a bar whose staves are each filled in turn, with no move back between them."""
    divisions, full = 1.0, math.inf
    for bar, measure in enumerate(part.iterchildren("measure")):
        has_backup = False
        for child in measure.iterchildren("attributes", "backup"):
            has_backup = child.tag == "backup"
            if has_backup:
                break
            divisions = number(child.findtext("divisions"), divisions)
            if unit := number(child.findtext("time/beat-type"), 0):
                full = 4 * number(child.findtext("time/beats"), math.inf) / unit
        if has_backup or len({each.text for each in measure.iter("staff")}) < 2:
            continue
        runs: list[tuple[str | None, str | None, Element]] = []  # staff, voice and first note
        lengths: list[float] = []
        for note in measure.iterfind("note"):
            if note.find("chord") is None:
                if not runs or runs[-1][0] != note.findtext("staff"):
                    runs.append((note.findtext("staff"), note.findtext("voice"), note))
                    lengths.append(0.0)
                lengths[-1] += number(note.findtext("duration"), 0)
        if len(runs) < 2 or len({run[0] for run in runs}) < len(runs) or len(set(lengths)) > 1:
            continue
        # One voice may well cross to the other staff half way through a bar.
        is_pickup = bar == 0 and len({run[1] for run in runs}) == len(runs)
        if math.isclose(lengths[0], full * divisions) or (
            is_pickup and sum(lengths) != full * divisions
        ):
            for _, _, note in runs[1:]:
                note.addprevious(backup := etree.Element("backup"))
                etree.SubElement(backup, "duration").text = _figure(lengths[0])
            guesses.add(Guess.STAVES_TOGETHER, [bar])


def _mend_note(note: Element, divisions: float) -> Guess | None:
    guess = None
    shape = _shape_quarter(note)
    durations = note.findall("duration")
    is_grace = note.find("grace") is not None
    longest = LONGEST_NOTE_QUARTER * divisions if shape else math.inf
    if not all(_is_length(each.text, longest) for each in durations) or not (durations or is_grace):
        stated = number(note.findtext("duration"), 0)
        etree.strip_elements(note, "duration")
        if not is_grace:
            etree.SubElement(note, "duration").text = _figure(shape * divisions)
            guess = Guess.NOTE_LENGTH if shape else Guess.NOTE_LEFT_OUT
            backup = next(note.itersiblings("backup"), None)
            # Finale's move back counts the negative length that it wrote.
            if stated < 0 and backup is not None and note.find("chord") is None:
                for move in backup.iterfind("duration"):
                    move.text = _figure(number(move.text, 0) + shape * divisions - stated)
    for pitch in note.findall("pitch"):
        if guess is Guess.NOTE_LEFT_OUT or not _is_pitch(pitch):
            note.replace(pitch, etree.Element("rest"))
            guess = Guess.NOTE_LEFT_OUT
    return guess


def _mend_move(move: Element, divisions: float) -> None:
    """A damaged move back goes to the start of the bar, and a damaged gap is closed."""
    text = move.findtext("duration")
    if not _is_length(text, math.inf):
        text = _figure(LONGEST_NOTE_QUARTER * divisions if move.tag == "backup" else 0)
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


def _shape_quarter(note: Element) -> float:
    """The length that a note's head, dots and tuplet give it, or 0 if it names no shape."""
    plain = NOTE_QUARTERS.get((note.findtext("type") or "").strip(), 0.0)
    actual, normal = (
        max(number(note.findtext(f"time-modification/{side}-notes"), 1), 1)
        for side in ("actual", "normal")
    )
    return float(plain * (2 - 0.5 ** len(note.findall("dot"))) * normal / actual)


def _figure(divisions: float) -> str:
    return f"{divisions:.10g}"
