"""Moving a whole piece to another key."""

from dataclasses import replace
from typing import NamedTuple

from lxml import etree

from core.model.pitch import LETTER_FIFTHS, letter_and_alteration, spelled, staff_step
from core.model.score import Score
from core.support.markup import Element, number

_MOST_SHARPS = 7


class Transposition(NamedTuple):
    semitones: int = 0
    fifths: int = 0  # the sharps that each signature gains

    @classmethod
    def by_fifths(cls, fifths: int) -> "Transposition":
        """To the key that lies so many fifths away, by the shorter way up or down."""
        return cls((7 * fifths + 6) % 12 - 6, fifths)


SAME_KEY = Transposition()


def transposed(score: Score, by: Transposition) -> Score:
    """As the Score of a transposed tree would be, for rating."""
    notes, bars = score.notes, score.bars
    return replace(
        score,
        notes=replace(
            notes,
            pitch_midi=notes.pitch_midi + by.semitones,
            spelling_fifths=notes.spelling_fifths + by.fifths,
        ),
        bars=replace(bars, key_fifths=bars.key_fifths + by.fifths),
    )


def transpose(root: Element, by: Transposition) -> None:
    """Notes, signatures and chord symbols, in every part. Accidentals must be mended afterwards."""
    for part in root.iterchildren("part"):
        if next(part.iter("fifths"), None) is None:
            _give_signature(part)
        fifths = by.fifths
        for element in part.iter("fifths", "pitch", "root", "bass"):
            if element.tag == "fifths":
                old = int(number(element.text, 0))
                new = old + by.fifths
                new += 12 * ((new < -_MOST_SHARPS) - (new > _MOST_SHARPS))
                element.text, fifths = str(new), new - old
            else:
                _move(element, by.semitones, fifths)
    # They were placed, or chosen, for other keys.
    etree.strip_elements(root, "accidental", "accidental-mark", "cancel", "fingering")
    for note in root.iter("note"):
        note.attrib.pop("default-y", "")


def _give_signature(part: Element) -> None:
    attributes = part.find("measure/attributes")
    if attributes is not None and attributes.find("key") is None:
        key = etree.fromstring("<key><fifths>0</fifths></key>")
        attributes.insert(attributes.find("divisions") is not None, key)


def _move(element: Element, semitones: int, fifths: int) -> None:
    prefix = "" if element.tag == "pitch" else f"{element.tag}-"
    step, alter, octave = (element.find(prefix + tag) for tag in ("step", "alter", "octave"))
    if step is None or (letter := (step.text or "").strip().upper()) not in LETTER_FIFTHS:
        return
    sharps = 0 if alter is None else round(number(alter.text, 0))
    pitch, spelling = spelled(letter, sharps, int(number(element.findtext("octave"), 4)))
    spelling += fifths
    while abs(sharps := letter_and_alteration(spelling)[1]) > 2:
        spelling -= 12 if sharps > 0 else -12
    step.text = letter_and_alteration(spelling)[0]
    if alter is not None:
        element.remove(alter)
    if sharps:
        step.addnext(etree.fromstring(f"<{prefix}alter>{sharps}</{prefix}alter>"))
    if octave is not None:
        octave.text = str(max(staff_step(pitch + semitones, spelling) // 7, 0))
