"""Writes fingers into a MusicXML tree, and changes nothing else."""

from collections.abc import Mapping

from lxml import etree

from core.model.score import Hand, Score
from core.readers.musicxml.tree import musicxml_root
from core.support.markup import Element, parse_xml

_AFTER_NOTATIONS = ("lyric", "play", "listen")  # the order in a <note> is fixed by the schema


def unmended_root(data: bytes) -> Element:
    """The file's own tree, without the reader's repairs, wherever its notes count the same."""
    own, mended = parse_xml(data), musicxml_root(data)
    is_alike = own.tag == mended.tag and len(own.findall(".//note")) == len(
        mended.findall(".//note")
    )
    return own if is_alike else mended


def write_fingers(root: Element, score: Score, fingers: Mapping[int, int]) -> None:
    """`score` was read from `root`, and `fingers` maps rows of `score.played` to fingers.

    The right hand's go above the notes and the left hand's below. A finger that the file already
    prints stays as it is written, and one that differs is replaced. A tremolo takes its first.
    """
    elements, notes = list(root.iter("note")), score.played
    by_id = {int(notes.written_id[row]): row for row in sorted(fingers, reverse=True)}
    for written_id, row in by_id.items():
        note, finger = elements[written_id], fingers[row]
        if finger == notes.finger[row] or note.find("pitch") is None:
            continue
        marks = note.findall("notations/technical/fingering")
        if notes.finger[row] and len(marks) == 1 and len((marks[0].text or "").split()) == 1:
            marks[0].text = str(finger)
        else:
            side = "above" if notes.hand[row] == Hand.RIGHT else "below"
            mark = etree.Element("fingering", placement=side)
            mark.text = str(finger)
            _technical(note).insert(0, mark)


def _technical(note: Element) -> Element:
    notations = next((each for each in note.iterfind("notations") if _is_shown(each)), None)
    if notations is None:
        notations = etree.Element("notations")
        if (later := next(note.iterchildren(*_AFTER_NOTATIONS), None)) is None:
            note.append(notations)
        else:
            later.addprevious(notations)
    technical = notations.find("technical")
    return etree.SubElement(notations, "technical") if technical is None else technical


def _is_shown(element: Element) -> bool:
    return element.get("print-object") != "no"
