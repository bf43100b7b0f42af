"""Prepares MusicXML for Verovio: ids that lead back to the Score, and repairs for its faults."""

from copy import deepcopy

from lxml import etree

from core.engraving.layers import NoteTimes
from core.engraving.mei import remove
from core.engraving.staves import close_octave_lines, declare_staves
from core.engraving.svg import Names
from core.engraving.voices import separate_overlaps, write_true_values
from core.notation.accidentals import add_accidentals_to
from core.notation.add_beams import add_beams
from core.notation.timeline import timed_bars

NAMES = Names(bar=lambda name: _number(name, "m"), note=lambda name: _number(name, "n"))


def label(root: etree._Element) -> None:
    for part in root.iterchildren("part"):
        name = part.get("id", "")
        etree.strip_attributes(part, "id")  # the file's own could clash with ours
        part.set("id", name)
    for position, note in enumerate(root.iter("note")):
        note.set("id", f"n{position}")
    for part in root.iterchildren("part"):
        for position, measure in enumerate(part.iterchildren("measure")):
            measure.set("id", f"m{position}")


def opening(root: etree._Element, bars: int) -> etree._Element | None:
    """A copy with the first bars only; None for a piece that is not twice as long."""
    if all(len(part) <= 2 * bars for part in root.iterchildren("part")):
        return None
    copy = etree.Element(root.tag)
    for child in root:
        if child.tag == "part":
            part = etree.SubElement(copy, "part", id=child.get("id", ""))
            part.extend(deepcopy(measure) for measure in child.findall("measure")[:bars])
        else:
            copy.append(deepcopy(child))
    return copy


def repair(root: etree._Element) -> NoteTimes:
    """Mend what a file leaves to its reader or gets wrong. Gives the times of its notes."""
    times: NoteTimes = {}
    # Verovio silently drops a chord's later notes if they carry a beam.
    for beam in root.findall("part/measure/note[chord]/beam"):
        remove(beam)
    has_beams = root.find(".//beam") is not None
    for part in root.iterchildren("part"):
        bars = timed_bars(part)
        declare_staves(bars)
        close_octave_lines(bars)
        add_accidentals_to(bars)
        for bar in bars:
            separate_overlaps(bar)
            write_true_values(bar)
            times |= {note.element.get("id", ""): (note.onset, note.length) for note in bar.notes}
        # Old vocal music flags each syllable on purpose.
        if not has_beams and part.find(".//lyric") is None:
            add_beams(part)
    for hidden in root.findall("part/measure/direction/direction-type/*[@print-object='no']"):
        remove(hidden)
    adapt(root)
    return times


def adapt(root: etree._Element) -> None:
    """Get round Verovio's faults in reading even sound MusicXML."""
    for clef in root.findall("part/measure/attributes/clef"):
        _keep_clef(clef)
    for change in root.findall("part/measure/direction/direction-type/pedal[@type='change']"):
        _spell_out_change(change)
    # A multi-measure rest swallows bars. Page layout is ours to make.
    etree.strip_elements(root, "multiple-rest", "print", "credit", with_tail=False)
    # Verovio joins the parts' measures by number, and numbers can repeat or differ by part.
    for part in root.iterchildren("part"):
        for position, measure in enumerate(part.iterchildren("measure")):
            measure.set("number", str(position + 1))
    # Naming a lone instrument only costs room.
    if len(root.findall("part")) == 1:
        for name in root.iter("part-name", "part-abbreviation"):
            name.text = ""
        etree.strip_elements(root, "part-name-display", "part-abbreviation-display")


def _spell_out_change(pedal: etree._Element) -> None:
    """As a release and a new press, since Verovio ends a pedal's line at its first change."""
    press = next(pedal.iterancestors("direction"))
    release = etree.Element("direction", placement=press.get("placement", "below"))
    sign = {"type": "stop", "line": pedal.get("line", "yes")}
    etree.SubElement(etree.SubElement(release, "direction-type"), "pedal", sign)
    release.extend(map(deepcopy, press.iterchildren("offset", "staff")))
    press.addprevious(release)
    pedal.set("type", "start")


def _keep_clef(clef: etree._Element) -> None:
    """Verovio moves a bar's new clef to the bar before, and loses it if its voice is absent.

    Among grace notes there, it can put it too early.
    """
    measure, staff = next(clef.iterancestors("measure")), clef.get("number", "1")
    before = next(measure.itersiblings("measure", preceding=True), None)
    if before is not None:
        here = _voices(measure, staff)
        graces = before.iterfind("note[grace]")
        has_graces = any(note.findtext("staff", "1") == staff for note in graces)
        if has_graces or not here or here[0] not in _voices(before, staff):
            clef.set("after-barline", "yes")


def _voices(measure: etree._Element, staff: str) -> list[str | None]:
    notes = measure.iterchildren("note")
    return [note.findtext("voice") for note in notes if note.findtext("staff", "1") == staff]


def _number(name: str, prefix: str) -> int | None:
    return int(name[1:]) if name.startswith(prefix) and name[1:].isdecimal() else None
