"""Mending a MusicXML tree's timing in place. No note is added or removed, so written ids hold."""

import math
from collections import Counter

from lxml import etree

from core.readers.guesses import Guess, Guesses
from core.readers.tempo.metronome import NOTE_QUARTERS
from core.support.errors import HardbarsError
from core.support.markup import Element, number

FEWEST_DIVISIONS = 1e-3
_MAY_LACK_A_BACKUP = etree.XPath("boolean(measure[not(backup[1])][note/staff != note[1]/staff])")


def mend_timing(root: Element, guesses: Guesses) -> None:
    """Supply the divisions and the moves back that some programs leave out. Quick on any file."""
    for part in root.iterfind("part"):
        _supply_divisions(part, guesses)
        if _MAY_LACK_A_BACKUP(part):
            _supply_backups(part, guesses)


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
    first.text = duration_text(divisions)


def _is_usable(divisions: Element) -> bool:
    return number(divisions.text, 0) >= FEWEST_DIVISIONS


def _divisions_by_shape(part: Element) -> float:
    """The divisions on which most notes agree, up to the first usable statement; else 0."""
    votes: Counter[float] = Counter()
    for element in part.iter("note", "divisions"):
        if element.tag == "divisions":
            if votes and _is_usable(element):
                break
        elif shape := shape_quarter(element):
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
                etree.SubElement(backup, "duration").text = duration_text(lengths[0])
            guesses.add(Guess.STAVES_TOGETHER, [bar])


def shape_quarter(note: Element) -> float:
    """The length that a note's head, dots and tuplet give it, or 0 if it names no shape."""
    plain = NOTE_QUARTERS.get((note.findtext("type") or "").strip(), 0.0)
    actual, normal = (
        max(number(note.findtext(f"time-modification/{side}-notes"), 1), 1)
        for side in ("actual", "normal")
    )
    return float(plain * (2 - 0.5 ** len(note.findall("dot"))) * normal / actual)


def duration_text(divisions: float) -> str:
    return f"{divisions:.10g}"
